import os
from collections.abc import Iterator

from skills_ls.assistants import PROJECT_ROOTS
from skills_ls.index.checked import CheckedFile
from skills_ls.rules.entries import shown
from skills_ls.rules.examples import as_file, pdf_skill
from skills_ls.rules.rule import Finding, Rule
from skills_ls.spec.file_names import is_markdown, is_nearly_skill_file
from skills_ls.spec.limits import SKILL_FILE
from skills_ls.spec.names import slug
from skills_ls.text.edits import Fix, Move
from skills_ls.text.paths import relative

_NOTES = ("readme.md", "index.md", "_index.md", "agents.md", "claude.md", "template.md")


def check(file: CheckedFile) -> Iterator[Finding]:
    folder, name = os.path.split(file.path)
    document = file.document
    is_near_miss = is_nearly_skill_file(name) and os.path.basename(folder) != "skills"
    if not document.field("description") or not (document.field("name") or _is_in_root(file)):
        return
    if is_near_miss:
        new = os.path.join(folder, SKILL_FILE)
        cause = f"its name is {shown(name)}, not `{SKILL_FILE}`"
    elif is_markdown(name) and name.lower() not in _NOTES:
        stem = name[: -len(".md")]
        new = os.path.join(folder, slug(document.field("name") or stem) or stem, SKILL_FILE)
        cause = f"a skill is a folder with a `{SKILL_FILE}`"
    else:
        return
    if not file.lookups.exists(new):
        fix = Fix(f"Move it to {shown(relative(new, folder), 80)}", files=(Move(file.path, new),))
        yield Finding(document.lines.span(0), f"This is not loaded as a skill: {cause}", (fix,))


def _is_in_root(file: CheckedFile) -> bool:
    """Whether it lies directly in a folder in which some assistant looks for skills."""
    folder = os.path.dirname(file.path)
    if folder.replace(os.sep, "/").endswith(PROJECT_ROOTS):
        return True
    return any(folder == os.path.join(plugin.root, "skills") for plugin in file.plugins)


RULE = Rule(
    id="skill-misplaced",
    severity="warning",
    doc="""A file has a skill's frontmatter, but is not a `SKILL.md` in a folder of its own.

Claude Code 2.1.358 passes over `skills/pdf.md` without a word. A file named `SKILL.md.txt` comes
from an editor that hides extensions.""",
    check=check,
    bad=as_file(".claude/skills/pdf.md", pdf_skill()),
    good=as_file(".claude/skills/pdf/SKILL.md", pdf_skill()),
    fix="Moves the file",
    reads=("misplaced",),
)
