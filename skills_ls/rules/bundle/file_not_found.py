import posixpath
from collections.abc import Callable, Iterator
from functools import cache

from skills_ls.index.checked import CheckedFile, CheckedSkill
from skills_ls.rules.body.repeats import also_at
from skills_ls.rules.bundle import project_path_dead
from skills_ls.rules.bundle.dead_links import dead_links, missing_icons
from skills_ls.rules.bundle.expected import USUAL_FOLDERS, ExpectedFiles
from skills_ls.rules.bundle.in_plugin import in_plugin
from skills_ls.rules.bundle.near_files import file_meant
from skills_ls.rules.bundle.paths import (
    SCRIPTS,
    STANDARD_FOLDERS,
    creating,
    redirect,
    shown_path,
    unresolved,
)
from skills_ls.rules.bundle.script_not_executable import runs_directly
from skills_ls.rules.examples import with_body
from skills_ls.rules.rule import Finding, Rule
from skills_ls.syntax.references import PathReference
from skills_ls.text.edits import Fix, Span
from skills_ls.text.words import composed

_FOLDER_SIGNS = (f"{folder}/" for folder in (*STANDARD_FOLDERS, *USUAL_FOLDERS))
_SIGNS = ("](", "]:", *_FOLDER_SIGNS, "{baseDir}", "CLAUDE_SKILL_DIR")


def check(file: CheckedFile) -> Iterator[Finding]:
    if isinstance(file, CheckedSkill):
        return _in_body(file)
    return missing_icons(file) if file.kind == "sidecar" else dead_links(file)


def _in_body(skill: CheckedSkill) -> Iterator[Finding]:
    text, bundle = skill.document.text, skill.bundle
    if not (bundle.folders or any(sign in text for sign in _SIGNS)):
        return
    expected = ExpectedFiles(skill)
    dead_in_project = cache(lambda: {found.span for found in project_path_dead.check(skill)})
    for path, references in unresolved(skill).items():
        if bundle.find_any_case(path) or not (mentions := expected.mentions(references)):
            continue
        if _is_the_projects(skill, mentions, dead_in_project):
            continue
        if finding := in_plugin(skill, mentions):
            yield finding
            continue
        near = file_meant(path, bundle)
        message = f"{shown_path(path)} is not in the skill's folder"
        yield Finding(
            mentions[0].span,
            f"{message}; did you mean {shown_path(near)}?" if near else message,
            _fixes(skill, mentions, near),
            related=also_at(skill.document, [found.span for found in mentions]),
        )


def _is_the_projects(
    skill: CheckedSkill, references: list[PathReference], dead_in_project: Callable[[], set[Span]]
) -> bool:
    """Whether its own project has the file, or `project-path-dead` says where that went."""
    if not skill.home_project or any(found.is_prefixed for found in references):
        return False
    is_dead_there = (found.span in dead_in_project() for found in references)
    return skill.project_has(references[0].path) or any(is_dead_there)


def _fixes(
    skill: CheckedSkill, references: list[PathReference], near: str | None
) -> tuple[Fix, ...]:
    path = references[0].path
    is_program = path.endswith(SCRIPTS) and runs_directly(skill, path)
    fixes = list(creating(skill.bundle, path, is_program))
    if near and (edits := redirect(skill.document, references, near)):
        # A file that the body names too, as `form.md` beside `forms.md`, is a poorer guess.
        is_taken = any(found.path == composed(near) for found in skill.own_references)
        is_namesake = posixpath.basename(near) == posixpath.basename(path)
        position = len(fixes) if is_taken and not is_namesake else 0
        fixes.insert(position, Fix(f"Change to {shown_path(near)}", edits))
    return tuple(fixes)


RULE = Rule(
    id="file-not-found",
    severity="warning",
    doc="""\
The body points to a file that the skill does not have.

The model is told to read or run something that is not there. The
[specification](https://agentskills.io/specification) has paths start at the skill's folder.
Checked are links, paths after `{baseDir}/` or `${CLAUDE_SKILL_DIR}/`, and paths in code or prose
under `scripts/`, `references/`, `assets/` or a folder of the skill's own. Examples, the text of
links, files that the skill says to create, and files said to be in the user's project or in another
skill are left alone. To name a script of the project,
say that it runs from the project root, or start it with `${CLAUDE_PROJECT_DIR}/`.

In bundled Markdown that the skill leads to, links and paths after those variables are checked.
Templates, examples and pages that were copied from a site are left alone. In `agents/openai.yaml`,
the icons are checked.
""",
    check=check,
    bad=with_body("Run `python scripts/fil.py`.", "scripts/fill.py"),
    good=with_body("Run `python scripts/fill.py`.", "scripts/fill.py"),
    fix="Points to the file that was moved, mistyped or lies in the plugin, or creates the file",
    reads=("skill", "bundled", "sidecar"),
)
