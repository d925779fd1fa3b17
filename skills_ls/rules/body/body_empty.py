import re
from collections.abc import Iterator

from skills_ls.assistants import Cause
from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.entries import parsed
from skills_ls.rules.examples import with_body
from skills_ls.rules.rule import Finding, Rule
from skills_ls.rules.targets import blaming, effects, with_effects

_TEXT = re.compile(r"\S")


def check(skill: CheckedSkill) -> Iterator[Finding]:
    document, frontmatter = skill.document, parsed(skill)
    if not frontmatter or not (closing := frontmatter.fences.closing):
        return
    # Text above the frontmatter is a misplaced body.
    preamble = frontmatter.fences.preamble.of(document.text)
    if preamble.strip() or _TEXT.search(document.text, *document.body_span):
        return
    has_hooks = frontmatter.get("hooks")  # Such a skill does something without a body.
    drops = effects(skill, blaming(Cause.NO_BODY)) if skill.settings.targets else []
    if drops:
        yield with_effects(skill, Finding(closing, "nothing follows the frontmatter"), drops)
    elif not has_hooks:
        message = "Nothing follows the frontmatter, so the skill gives no instructions"
        yield Finding(closing, message)


RULE = Rule(
    id="body-empty",
    severity="warning",
    doc="""\
The skill has no body.

The description only decides when a skill is picked. The body is what the model gets on activation,
as the [specification](https://agentskills.io/specification) lays out, so this skill activates and
says nothing. Cline 3.0.76 drops it. Elsewhere a skill that registers `hooks` needs no body.
""",
    check=check,
    bad=with_body(""),
    good=with_body("List the form's fields, then ask for each value."),
    by_target=True,
)
