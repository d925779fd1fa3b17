import os
import posixpath
from collections.abc import Iterator
from itertools import islice

from skills_ls.index.subject import Subject
from skills_ls.rules.body.example import with_body
from skills_ls.rules.body.repeats import also_at
from skills_ls.rules.bundle.claims import STANDARD_FOLDERS, Claims
from skills_ls.rules.bundle.paths import quoted, redirect, unresolved
from skills_ls.rules.rule import Finding, Rule
from skills_ls.syntax.references import SKILL_FOLDER_PREFIXES, PathReference
from skills_ls.text.edits import Fix, NewFile
from skills_ls.text.words import composed, nearest

_SIGNS = ("](", "]:", *(f"{folder}/" for folder in STANDARD_FOLDERS), *SKILL_FOLDER_PREFIXES)
_TEXT_FILES = (".md", ".txt", ".py", ".sh", ".js", ".mjs", ".ts", ".json", ".yaml", ".yml", ".html")
_MOST_SEARCHES = 10
_MOST_COMPARED = 200


def check(subject: Subject) -> Iterator[Finding]:
    text, bundle = subject.document.text, subject.bundle
    if not (bundle.folders or any(sign in text for sign in _SIGNS)):
        return
    claims, searches = Claims(subject), 0
    for path, references in unresolved(subject).items():
        if bundle.find_any_case(path) or not (claim := claims.first(references)):
            continue
        searches += 1
        near = _nearest_file(subject, path) if searches <= _MOST_SEARCHES else None
        spans = [claim.span, *(found.span for found in references if found is not claim)]
        message = f"{quoted(path)} is not in the skill's folder"
        yield Finding(
            claim.span,
            f"{message}; did you mean {quoted(near)}?" if near else message,
            _fixes(subject, references, near),
            related=also_at(spans),
        )


def _nearest_file(subject: Subject, path: str) -> str | None:
    folder, name = posixpath.split(path.casefold())
    files = [composed(file) for file in subject.bundle.files]
    moved = [file for file in files if f"/{file}".casefold().endswith(f"/{name}")]
    if moved:
        return nearest(path, moved[:_MOST_COMPARED], limit=1, cutoff=0)[0]
    beside = (file for file in files if file.rpartition("/")[0].casefold() == folder)
    by_name = {posixpath.basename(file): file for file in islice(beside, _MOST_COMPARED)}
    return next((by_name[near] for near in nearest(name, by_name, limit=1, cutoff=0.8)), None)


def _fixes(subject: Subject, references: list[PathReference], near: str | None) -> tuple[Fix, ...]:
    path = references[0].path
    fixes = []
    if path.endswith(_TEXT_FILES) and path.isprintable() and ":" not in path:
        file = NewFile(os.path.join(subject.bundle.directory, *path.split("/")), "")
        fixes.append(Fix(f"Create {quoted(path)}", files=(file,)))
    if near:
        change = Fix(f"Change to {quoted(near)}", redirect(subject.document.text, references, near))
        # A file that the body names too, as `v1.md` beside a missing `v2.md`, is a poorer guess.
        is_taken = any(found.path == near for found in subject.references)
        is_namesake = posixpath.basename(near) == posixpath.basename(path)
        fixes.insert(len(fixes) if is_taken and not is_namesake else 0, change)
    return tuple(fixes)


RULE = Rule(
    id="file-not-found",
    severity="warning",
    doc="""\
The body points to a file that the skill does not have.

The model is told to read or run something that is not there. The
[specification](https://agentskills.io/specification) has paths start at the skill's folder.
Checked are links, paths after `{baseDir}/` or `${CLAUDE_SKILL_DIR}/`, and paths in code or prose
under `scripts/`, `references/`, `assets/` or a folder of the skill's own. Examples, outputs and
files said to be in the user's project or in another skill are left alone. To name a script of the
project, say that it runs from the project root, or start it with `${CLAUDE_PROJECT_DIR}/`.
""",
    check=check,
    bad=with_body("Run `python scripts/fil.py`.", "scripts/fill.py"),
    good=with_body("Run `python scripts/fill.py`.", "scripts/fill.py"),
    fix="Points to the nearest bundled file, or creates the file",
)
