from collections.abc import Iterator

from skills_ls.assistants import Cause
from skills_ls.index.checked import CheckedSkill
from skills_ls.index.kinds import PROMPTS
from skills_ls.rules.entries import is_blank, parsed, renamed, shown, value_span
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.rules.targets import about, as_validated, blaming, effects, explaining, with_effects
from skills_ls.spec.fields import BOOLEANS, Field
from skills_ls.syntax.nodes import Scalar
from skills_ls.text.edits import Fix
from skills_ls.text.slips import is_within_slips
from skills_ls.text.words import series

_SHORTEST_MISSPELT = 4


def check(skill: CheckedSkill) -> Iterator[Finding]:
    if not (frontmatter := parsed(skill)):
        return
    text = skill.document.text
    for entry in frontmatter.entries:
        field = skill.fields.get(entry.name)
        if not (field and field.values and isinstance(entry.value, Scalar)) or is_blank(entry):
            continue
        value = entry.value.value.strip()
        if _is_accepted(field, value):
            continue
        near = [known for known in field.values if _is_near(value.lower(), known)][:1]
        if field.closed or field.shape == "boolean":
            allowed = series([f"`{known}`" for known in field.values], "or")
            cause = f"`{field.key}` takes {allowed}, not {shown(value)}"
        elif near and value.lower() != near[0]:
            cause = f"{shown(value)} is not a known {field.key}; did you mean `{near[0]}`?"
        else:
            continue
        fixes = tuple(Fix(f"Change to `{n}`", (renamed(text, entry, n, n),)) for n in near)
        # Other tools have a `mode` of their own.
        finding = Finding(
            value_span(text, entry), cause, fixes, "hint" if field.key == "mode" else None
        )
        if found := effects(skill, blaming(Cause.WRONG_TYPE, key=field.key)):
            finding = with_effects(skill, finding, found)
        finding = explaining(finding, effects(skill, about(field.key, Cause.QUIRK)))
        yield as_validated(skill, finding, field.key)


def _is_accepted(field: Field, value: str) -> bool:
    if field.shape == "boolean":
        return value.lower() in BOOLEANS
    if field.key == "effort" and value.isdecimal():
        return True
    # An author may name any agent, and `inline` asks for what happens anyway.
    return (
        value in field.values or field.key == "agent" or (field.key, value) == ("context", "inline")
    )


def _is_near(value: str, known: str) -> bool:
    if any(sign.isdigit() for sign in value):  # `opus4` is a model of its own
        return False
    return is_within_slips(value, known, 1 if len(known) >= _SHORTEST_MISSPELT else 0)


RULE = Rule(
    id="field-value",
    severity="warning",
    doc="""A field has a value that it does not take.

`effort`, `context`, `shell` and the booleans each have a fixed set of values, from Claude Code's
manual, so any other cannot do what was meant. The list of models is open: only a near miss of an
alias is reported. `effort` also takes a whole number.""",
    check=check,
    bad=Example(pdf_skill("effort: hihg")),
    good=Example(pdf_skill("effort: high")),
    by_target=True,
    fix="Changes a near miss to the known value",
    reads=PROMPTS,
)
