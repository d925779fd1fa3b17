from collections.abc import Iterator

from skills_ls.assistants import Cause
from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.entries import first_entry, is_blank, parsed, renamed
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.rules.spelling import is_misspelt
from skills_ls.rules.targets import blaming, by_target, effects, explaining
from skills_ls.spec.names import is_portable, slug
from skills_ls.syntax.comments import cut_text
from skills_ls.syntax.quoting import as_scalar
from skills_ls.text.edits import Fix


def check(skill: CheckedSkill) -> Iterator[Finding]:
    if not (frontmatter := parsed(skill)):
        return
    entry = frontmatter.get("name")
    is_missing = is_blank(entry) if entry else not is_misspelt(skill, "name")
    if not is_missing:
        return
    folder = skill.placement.folder_name
    name = slug(folder)
    edit = (
        renamed(frontmatter.source, entry, name, as_scalar(name))
        if entry
        else first_entry(frontmatter, f"name: {as_scalar(name)}")
    )
    is_safe = is_portable(folder) and not (entry and cut_text(frontmatter, entry))
    fixes = (Fix(f"Name the skill `{name}`", (edit,), is_safe),) if edit and name else ()
    span = entry.key.span if entry else frontmatter.fences.opening
    cause = "`name` is empty" if entry else "the frontmatter has no `name`"
    # Whatever an assistant then takes for the name may be no valid one.
    finding = explaining(Finding(span, cause, fixes), effects(skill, blaming(Cause.INVALID_NAME)))
    yield by_target(skill, finding, blaming(Cause.NO_NAME))


RULE = Rule(
    id="name-missing",
    severity="warning",
    doc="""The frontmatter has no `name`, or an empty one.

The specification requires it. Claude Code, Codex and Copilot fall back on the folder's name.
Gemini CLI 0.72.0, OpenCode 1.19.5 and the skills installer 1.7.4 drop the skill.""",
    check=check,
    bad=Example("---\ndescription: Fills in PDF forms.\n---\nRead the form first.\n"),
    good=Example("---\nname: pdf\ndescription: Fills in PDF forms.\n---\nRead the form first.\n"),
    by_target=True,
    fix="Safe: takes the folder's name, if every assistant accepts that as a name",
)
