from collections.abc import Iterator

from skills_ls.assistants import PROFILES, Cause
from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.entries import shown, text_field, value_span
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.name.fixes import replacements
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.rules.targets import blaming, by_target, effects, explaining, who, with_effects
from skills_ls.spec.names import is_portable, normal, slug
from skills_ls.syntax.nodes import Scalar


def check(skill: CheckedSkill) -> Iterator[Finding]:
    if not (field := text_field(skill, "name")) or is_portable(field[1]):
        return
    entry, name = field
    span = value_span(skill.document.text, entry)
    if slug(name) != normal(name):
        causes = [Cause.INVALID_NAME]
        if not isinstance(entry.value, Scalar):
            causes.append(Cause.WRONG_TYPE)
        finding = Finding(span, _fault(normal(name)), replacements(skill, entry, slug(name)))
        yield by_target(skill, finding, blaming(*causes, key=entry.name))
    elif not name.isascii():
        if found := effects(skill, blaming(Cause.INVALID_NAME), skill.explicit_targets):
            yield with_effects(skill, Finding(span, "the name holds letters beyond a-z"), found)
        elif not skill.settings.targets and (strict := _refusing(skill)):
            message = (
                f"The name is valid, but {who(strict, 'takes', 'take')} only a-z, 0-9 and hyphens"
            )
            found = effects(skill, blaming(Cause.INVALID_NAME))
            yield explaining(Finding(span, message, severity="hint"), found)


def _refusing(skill: CheckedSkill) -> list[str]:
    found = effects(skill, blaming(Cause.INVALID_NAME), PROFILES.values())
    return [profile.in_sentence for profile, reason in found if reason.effect == "dropped"]


def _fault(name: str) -> str:
    stray = next((sign for sign in name if sign != "-" and not slug(sign)), None)
    if name != name.lower():
        found = "capitals and spaces" if stray == " " else "capitals"
    elif stray == " ":
        found = "spaces"
    elif stray:
        found = shown(ascii(stray)[1:-1] if stray.isspace() else stray)
    else:
        found = "`--`" if "--" in name else "a hyphen at either end"
    return f"a name holds lower-case letters, digits and single hyphens, not {found}"


RULE = Rule(
    id="name-invalid",
    severity="warning",
    doc="""`name` holds more than lower-case letters, digits and single inner hyphens.

That breaches the specification. Zed drops the skill, the Claude API refuses it, and Gemini CLI
0.72.0 turns signs such as `:` and `/` into hyphens. A lower-case name in another script, such as
Korean, is valid: it gets a hint, unless `targets` names an assistant that drops it.""",
    check=check,
    bad=Example(pdf_skill(name="PDF")),
    good=Example(pdf_skill()),
    by_target=True,
    fix="Changes the name, and the folder's with it if need be",
)
