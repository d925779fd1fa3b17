import posixpath
import re
from collections.abc import Iterator

from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.body.opening import opening_line
from skills_ls.rules.bundle.paths import STANDARD_FOLDERS, shown_path, unresolved
from skills_ls.rules.examples import with_body
from skills_ls.rules.rule import Finding, Rule
from skills_ls.text.words import composed, series

_NO_RESOURCE = re.compile(r"(?i)[._]|(?:readme|license|requirements|package|test[_-])|.*[._]test\.")
_OVERVIEWS = ("/readme.md", "/index.md", "/overview.md", "/details.md")
_NAMES_LISTED = 3
_MOST_FILES = 100


def check(skill: CheckedSkill) -> Iterator[Finding]:
    bundle = skill.bundle
    if not bundle.folders:
        return
    files = [composed(file) for file in bundle.files if _is_resource(file)]
    if not files or len(files) > _MOST_FILES:
        return
    text = skill.document.text
    if not (unnamed := [file for file in files if posixpath.basename(file) not in text]):
        return
    text = composed(text + (skill.sidecar or "")).lower()
    unnamed = [file for file in unnamed if not _is_named(file, text)]
    if not unnamed or _hands_over(skill, text):
        return
    # A script may import its neighbours and load the assets.
    runs_script = any(file.startswith("scripts/") for file in set(files).difference(unnamed))
    unused = [
        file
        for file in unnamed
        if (file.startswith("reference") and file.endswith(".md")) or not runs_script
    ]
    unused = _outside_named_folders(skill, unused, text)
    if unused and (span := opening_line(skill.document)):
        names = list(map(shown_path, unused[:_NAMES_LISTED]))
        if rest := len(unused) - len(names):
            names.append(f"{rest} more")
        yield Finding(span, f"The body never mentions {series(names, 'or')}")


def _is_resource(file: str) -> bool:
    folder, _, name = file.rpartition("/")
    return folder in STANDARD_FOLDERS and not _NO_RESOURCE.match(name)


def _is_named(file: str, text: str) -> bool:
    name = posixpath.basename(file).lower()
    stem = posixpath.splitext(name)[0]
    is_distinct = not stem.isalpha()
    return (
        name in text
        or name.replace(" ", "%20") in text
        or f"`{stem}`" in text
        or (is_distinct and stem in text)
    )


def _hands_over(skill: CheckedSkill, text: str) -> bool:
    """Whether the body hands over to instructions that may name the files in its stead."""
    guides = (file.lower() for file in skill.bundle.files if file.endswith(".md"))
    return any(
        posixpath.basename(guide) in text
        for guide in list(guides)[:_MOST_FILES]
        if not guide.startswith("reference") or guide.endswith(_OVERVIEWS)
    )


def _outside_named_folders(skill: CheckedSkill, files: list[str], text: str) -> list[str]:
    """Leaves out folders named as a whole or by a pattern, or where a path is mistyped."""
    mistyped = {posixpath.dirname(path) for path in unresolved(skill)} if files else set()
    named = {
        folder
        for folder in {posixpath.dirname(file) for file in files}
        if folder in mistyped or re.search(rf"{folder}(?:/(?![\w.-]++(?![*<{{\[$]))|`)", text)
    }
    return [file for file in files if posixpath.dirname(file) not in named]


RULE = Rule(
    id="resource-unused",
    severity="hint",
    doc="""\
A bundled file is never mentioned in the body.

The model has no reason to open it, and some assistants do not even list it. The
[specification](https://agentskills.io/specification) advises keeping every file one hop from
`SKILL.md`. Only files directly in `scripts/`, `references/` and `assets/` count. Naming the folder
covers all of it, and scripts and assets are spared once the body names a script that may use them.
Bundled files are not read, so a body that hands over to an overview or a guide is spared too.
""",
    check=check,
    bad=with_body("Fill in the form.", "references/fields.md"),
    good=with_body("Fill in the form as references/fields.md says.", "references/fields.md"),
)
