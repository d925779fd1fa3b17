import os
import posixpath
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import unquote

from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.body.fences import pair_fences
from skills_ls.rules.body.repeats import also_at
from skills_ls.rules.bundle.paths import redirect, shown_path, without_link_text
from skills_ls.rules.bundle.roles import PathMention
from skills_ls.rules.examples import with_body
from skills_ls.rules.rule import Finding, Rule
from skills_ls.spec.limits import is_skill_file
from skills_ls.syntax.references import PathReference
from skills_ls.text.edits import Fix, Move
from skills_ls.text.words import composed

# A skill may bundle notes called `claude.md` and also speak of the project's `CLAUDE.md`.
_PROJECT_FILES = frozenset(
    {"README", "AGENTS", "CLAUDE", "GEMINI", "CONTRIBUTING", "CHANGELOG", "SECURITY", "LICENSE"}
)
_MOST_READ = 20


def check(skill: CheckedSkill) -> Iterator[Finding]:
    if not skill.bundle.files:
        return
    for (written, actual), references in _misspelt_paths(skill).items():
        fences = pair_fences(skill.document)
        references = without_link_text(skill.document, references)
        mentions = [PathMention(skill, found, fences) for found in references]
        certain = [each.reference for each in mentions if _is_certain(each)]
        doubtful = [each for each in mentions if not _is_certain(each)]
        if certain:
            yield _finding(skill, certain, written=written, actual=actual, safe=True)
        if doubtful and not _is_another_thing(skill, doubtful[:_MOST_READ]):
            references = [each.reference for each in doubtful]
            yield _finding(skill, references, written=written, actual=actual, safe=False)


def _misspelt_paths(skill: CheckedSkill) -> dict[tuple[str, str], list[PathReference]]:
    """By the spelling in the body and the one on disk."""
    bundle = skill.bundle
    misspelt = defaultdict[tuple[str, str], list[PathReference]](list)
    for found in skill.own_references:
        actual = bundle.find_any_case(found.path)
        if not actual or is_skill_file(found.path) or not bundle.knows(found.path):
            continue
        written = _as_written(skill.document.text, found)
        if written != actual and written not in bundle.files:
            misspelt[written, actual].append(found)
    return misspelt


def _as_written(text: str, found: PathReference) -> str:
    """`found.path`, but with the backslashes and the Unicode form that the author used."""
    written = unquote(found.span.of(text))
    is_same_path = posixpath.normpath(composed(written).replace("\\", "/")) == found.path
    # If not, Markdown's own escapes are at work.
    return posixpath.normpath(written) if is_same_path else found.path


def _is_certain(mention: PathMention) -> bool:
    """A link and a path after `{baseDir}/` start at the skill's folder. Another path may not."""
    return mention.role in ("linked", "prefixed") and not mention.context.is_in_project


def _is_another_thing(skill: CheckedSkill, mentions: list[PathMention]) -> bool:
    """Whether a path is a project's file, a product such as Chart.js, or an output."""
    path = mentions[0].reference.path
    if all(each.reference.is_prefixed for each in mentions):
        return False
    if any(each.role == "elsewhere" or each.context.is_in_project for each in mentions):
        return True
    if skill.project_has(path):
        return True
    if "/" in path:
        return False
    stem, extension = posixpath.splitext(path)
    if stem in _PROJECT_FILES or (extension == ".js" and stem.istitle()):
        return True
    return any(each.role == "output" for each in mentions)


def _finding(
    skill: CheckedSkill, references: list[PathReference], *, written: str, actual: str, safe: bool
) -> Finding:
    fixes = []
    is_composed = composed(actual) == actual
    if composed(written) == composed(actual):
        nfc, nfd = "composed (NFC)", "decomposed (NFD)"
        on_disk, here = (nfc, nfd) if is_composed else (nfd, nfc)
        fault = f"is {on_disk} on disk and {here} here, so it is not found on Linux"
        written = composed(written)
        if not is_composed:
            fixes.append(_compose_name(skill, actual))
    elif "\\" in written:
        fault = "has a backslash, so it is found only on Windows"
    else:
        fault = f"is spelt {shown_path(actual)} on disk, so it is not found on Linux"
    message = f"{shown_path(written)} {fault}"
    if edits := redirect(skill.document, references, actual):
        # Git on macOS commits a decomposed name composed, so that spelling may not last.
        fixes.append(Fix(f"Change to {shown_path(actual)}", edits, safe=safe and is_composed))
    spans = [found.span for found in references]
    return Finding(spans[0], message, tuple(fixes), related=also_at(skill.document, spans))


def _compose_name(skill: CheckedSkill, path: str) -> Fix:
    """Renames the first file or folder in `path` whose name is decomposed."""
    names = path.split("/")
    index = next(index for index, name in enumerate(names) if composed(name) != name)
    folder, name = os.path.join(skill.bundle.directory, *names[:index]), names[index]
    move = Move(os.path.join(folder, name), os.path.join(folder, composed(name)))
    return Fix(f"Rename {shown_path(composed(name))} to its composed form", files=(move,))


RULE = Rule(
    id="file-wrong-case",
    severity="warning",
    doc="""\
A path differs from a bundled file's only in letter case, Unicode form or slashes.

Another letter case works on the usual macOS and Windows file systems and fails on Linux, which most
sandboxes and CI runners use. So does, on macOS, an accent or a Korean syllable that is composed in
one spelling and decomposed in the other. A backslash in a link works only on Windows. Links, code
and prose are all checked. A bare name is left alone if it is a usual project file such as
`CLAUDE.md`, or a file that the skill says to create. So is a path in prose or code that the project
has, or is said to have.
""",
    check=check,
    bad=with_body("To fill in a form, read FORMS.md.", "forms.md"),
    good=with_body("To fill in a form, read forms.md.", "forms.md"),
    fix="Spells the path as it is on disk. Safe in a link or after `{baseDir}/`",
)
