from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.lengths import over_limit
from skills_ls.rules.rule import Finding, Rule
from skills_ls.spec.limits import COMPATIBILITY_LENGTH


def check(skill: CheckedSkill) -> list[Finding]:
    return over_limit(skill, "compatibility", COMPATIBILITY_LENGTH)


RULE = Rule(
    id="compatibility-too-long",
    severity="error",
    doc=f"""`compatibility` is longer than {COMPATIBILITY_LENGTH} characters.

That is the specification's limit, counted in code points. The script that packages a skill for the
Claude API refuses it. The finding marks the excess. If `targets` is set, only their
limits count.""",
    check=check,
    bad=None,
    good=None,
    by_target=True,
)
