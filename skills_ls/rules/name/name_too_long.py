from collections.abc import Iterator

from skills_ls.assistants import Cause
from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.entries import text_field
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.lengths import too_long
from skills_ls.rules.name.fixes import replacements
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.rules.targets import blaming, by_target
from skills_ls.spec.limits import NAME_LENGTH
from skills_ls.spec.names import normal, slug


def check(skill: CheckedSkill) -> Iterator[Finding]:
    if not (field := text_field(skill, "name")):
        return
    entry, name = field
    if finding := too_long(skill, entry, normal(name), NAME_LENGTH):
        whole_words = slug(name)[: NAME_LENGTH + 1].rpartition("-")[0]
        fixes = replacements(skill, entry, whole_words or slug(name)[:NAME_LENGTH])
        yield by_target(skill, finding._replace(fixes=fixes), blaming(Cause.LONG_NAME))


_LONG = "fill-in-sign-and-send-back-pdf-forms-for-the-whole-accounts-department"

RULE = Rule(
    id="name-too-long",
    severity="warning",
    doc=f"""`name` is longer than {NAME_LENGTH} characters.

That is the specification's limit. Codex 0.177.3, Copilot CLI 1.0.102 and Zed drop the skill, and
the Claude API refuses it.""",
    check=check,
    bad=Example(pdf_skill(name=_LONG), folder=_LONG),
    good=Example(pdf_skill()),
    by_target=True,
    fix="Shortens the name, and the folder's with it if need be",
)
