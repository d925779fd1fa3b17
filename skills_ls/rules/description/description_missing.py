from collections.abc import Iterator

from skills_ls.assistants import Cause
from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.entries import is_blank, parsed
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.rules.spelling import is_misspelt
from skills_ls.rules.targets import about, blaming, effects, explaining, unloadable
from skills_ls.syntax.comments import cut_text


def check(skill: CheckedSkill) -> Iterator[Finding]:
    if not (frontmatter := parsed(skill)):
        return
    if entry := frontmatter.get("description"):
        if not is_blank(entry) or cut_text(frontmatter, entry):
            return
        finding = Finding(entry.key.span, "`description` is empty")
    elif is_misspelt(skill, "description"):
        return
    else:
        finding = Finding(frontmatter.fences.opening, "the frontmatter has no `description`")
    finding = explaining(finding, effects(skill, about("description", Cause.QUIRK)))
    yield unloadable(skill, finding, blaming(Cause.NO_DESCRIPTION))


RULE = Rule(
    id="description-missing",
    severity="error",
    doc="""The frontmatter has no `description`, or an empty one.

A model picks skills by their descriptions alone. Codex 0.177.3, Gemini CLI 0.72.0 and the skills
installer 1.7.4 drop a skill without one. OpenCode 1.19.5 and Copilot never show it to the model,
and Claude Code shows the body's first line instead.""",
    check=check,
    bad=Example("---\nname: pdf\n---\nRead the form first.\n"),
    good=Example("---\nname: pdf\ndescription: Fills in PDF forms.\n---\nRead the form first.\n"),
    by_target=True,
)
