from collections.abc import Iterator

from skills_ls.assistants import PROFILES, Cause
from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.entries import parsed, skill_span
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.rules.targets import blaming, effects, with_effects
from skills_ls.text.words import series

_COMMANDS = frozenset(name for profile in PROFILES.values() for name in profile.reserved_names)


def check(skill: CheckedSkill) -> Iterator[Finding]:
    if not parsed(skill):
        return
    if found := effects(skill, blaming(Cause.RESERVED_NAME)):
        yield with_effects(skill, Finding(skill_span(skill), found[0].reason.message), found)
        return
    name = skill.document.field("name") or skill.placement.folder_name
    if name not in _COMMANDS:
        return
    owners = [profile.in_sentence for profile in skill.targets if name in profile.reserved_names]
    if owners and not skill.placement.root.plugin:  # a plugin's skills get its name as a prefix
        message = f"`/{name}` is also built into {series(owners)}, so one of the two is hidden"
        yield Finding(
            skill_span(skill), message, severity="warning" if skill.settings.targets else None
        )


RULE = Rule(
    id="name-reserved",
    severity="info",
    doc="""The name is one that a target keeps for itself.

A skill named like a built-in command replaces that command in Claude Code, and gets no `/name` in
OpenCode 1.19.5. This is a warning if `targets` names the assistant. Claude Code drops a skill in a
folder named `synced`, and the Claude API refuses a name that holds `claude` or `anthropic`.""",
    check=check,
    bad=Example(pdf_skill(name="review"), folder="review"),
    good=Example(pdf_skill(name="review-pdf"), folder="review-pdf"),
    by_target=True,
)
