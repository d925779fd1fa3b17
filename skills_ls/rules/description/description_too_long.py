from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.lengths import over_limit
from skills_ls.rules.rule import Finding, Rule
from skills_ls.spec.limits import DESCRIPTION_LENGTH


def check(skill: CheckedSkill) -> list[Finding]:
    return over_limit(skill, "description", DESCRIPTION_LENGTH)


RULE = Rule(
    id="description-too-long",
    severity="error",
    doc=f"""`description` is longer than {DESCRIPTION_LENGTH:,} characters.

That is the specification's limit, counted in code points: a Korean syllable is one. The Claude API
refuses the upload. Copilot CLI 1.0.102 drops the skill, and counts an emoji as two. Codex 0.177.3
and Copilot load it, and hide the excess from the model. Claude Code 2.1.358 shows the model 1,536
characters, `when_to_use` included. The finding marks the excess. If `targets` is set, only
their limits count.""",
    check=check,
    bad=None,
    good=None,
    by_target=True,
)
