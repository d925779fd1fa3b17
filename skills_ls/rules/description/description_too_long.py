from skills_ls.index.subject import Subject
from skills_ls.rules.lengths import refused_upload
from skills_ls.rules.rule import Finding, Rule
from skills_ls.spec.limits import DESCRIPTION_LENGTH


def check(subject: Subject) -> list[Finding]:
    return refused_upload(subject, "description", DESCRIPTION_LENGTH)


RULE = Rule(
    "description-too-long",
    "error",
    f"""`description` is longer than {DESCRIPTION_LENGTH:,} characters.

That is the specification's limit, counted in code points: a Korean syllable is one. The Claude API
refuses the upload. Codex 0.177.3 and Copilot load the skill, and hide the excess from the model.
The finding marks the excess.""",
    check,
    bad=None,
    good=None,
)
