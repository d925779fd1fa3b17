from collections.abc import Iterator

from skills_ls.assistants.causes import MISSING, Cause
from skills_ls.index.checked import CheckedSkill
from skills_ls.index.kinds import PROMPTS
from skills_ls.rules.entries import shown
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.rules.spelling import misspelt_keys, run_on_field
from skills_ls.rules.targets import about, blaming, effects, explaining, with_effects
from skills_ls.text.edits import Edit, Fix, Span

_UNTIL_SPELT_RIGHT = (Cause.WRONG_TYPE, Cause.INVALID_NAME, Cause.QUIRK)
"""Complaints about the value, which can wait for the key."""


def check(skill: CheckedSkill) -> Iterator[Finding]:
    for entry, field in misspelt_keys(skill):
        span, key = entry.key.span, shown(entry.name)
        fix = Fix(f"Change to `{field}`", (Edit(span, field),))
        cause = f"{key} should be spelt `{field}`"
        question = f"{key} is not a field; did you mean `{field}`?"
        if run_on := run_on_field(entry.name, skill.fields):
            span = Span(span.start, span.start + run_on.end())
            fix = Fix("Write `: `", (Edit(span, f"{field}: "),))
            cause = question = f"`{field}` needs a colon and a space after it"
        found = effects(skill, blaming(Cause.MISSPELT_KEY, Cause.UNKNOWN_KEY, key=entry.name))
        if field in MISSING and skill.kind == "skill":
            found += effects(skill, blaming(MISSING[field]))
        if any(effect.reason.effect == "dropped" for effect in found):
            finding = with_effects(skill, Finding(span, cause, (fix,)), found)
        else:
            finding = explaining(Finding(span, question, (fix,)), found)
        yield explaining(finding, effects(skill, about(entry.name, *_UNTIL_SPELT_RIGHT)))


RULE = Rule(
    id="field-misspelt",
    severity="warning",
    doc="""A key is nearly that of a known field.

Assistants pass over keys that they do not know without a word (Claude Code's manual says so), so
the setting never applies. If the field is `name` or `description`, most drop the skill, and this is
an error. List a key of your own in `knownFields`.""",
    check=check,
    bad=Example(
        "---\nname: pdf\ndescription: Fills in PDF forms.\nallowed_tools: Read\n---\nRead it.\n"
    ),
    good=Example(
        "---\nname: pdf\ndescription: Fills in PDF forms.\nallowed-tools: Read\n---\nRead it.\n"
    ),
    by_target=True,
    fix="Corrects the key",
    reads=PROMPTS,
)
