from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from skills_ls.assistants import Reason
from skills_ls.assistants.causes import MISSING, Cause
from skills_ls.index.checked import CheckedSkill
from skills_ls.index.kinds import PROMPTS
from skills_ls.rules.causes import RULES_FOR
from skills_ls.rules.entries import parsed, skill_span
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.registry import all_rules
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.rules.targets import Effect, effects, with_effects
from skills_ls.rules.workspace.rewrites import rewrites
from skills_ls.spec.fields import FIELDS
from skills_ls.syntax.document import parse
from skills_ls.text.edits import Fix, Span, apply_edits
from skills_ls.text.escape import printable

# The first is no fault, and the others' rules decide for themselves when there is something to say.
_NOT_OURS = (
    Cause.HIDDEN_ON_PURPOSE,
    Cause.IGNORED_KEY,
    Cause.FILE_NAME_CASE,
    Cause.NAME_UNLIKE_FOLDER,
    Cause.NO_BODY,
)
_MOST_CAUSES = 10
_MOST_FINDINGS = 100


def check(skill: CheckedSkill) -> Iterator[Finding]:
    if skill.document.fault or not parsed(skill):
        return
    for found in islice(_unreported(skill), _MOST_CAUSES):
        reason = found[0].reason
        span = reason.span or skill_span(skill)
        finding = Finding(span, printable(reason.message), tuple(_fixes(skill, found)))
        yield with_effects(skill, finding, found)


def _unreported(skill: CheckedSkill) -> Iterator[list[Effect]]:
    """Each cause's effects, unless another rule has a finding for it, shown or not."""
    causes: dict[tuple[object, Span | None], list[Effect]] = {}
    for effect in effects(skill, partial(_is_ours, skill)):
        causes.setdefault((_kind(effect.reason), effect.reason.span), []).append(effect)
    findings: dict[str, list[Finding]] = {}

    def is_reported_by(rule: str, reason: Reason) -> bool:
        if rule not in findings:
            findings[rule] = list(islice(all_rules()[rule].check(skill), _MOST_FINDINGS))
        return any(_reports(skill, rule, finding, reason) for finding in findings[rule])

    for found in causes.values():
        reason = found[0].reason
        if not any(is_reported_by(rule, reason) for rule in _other_rules(reason)):
            yield found


def _is_ours(skill: CheckedSkill, reason: Reason) -> bool:
    """A command or an agent shares only its YAML with a skill, and not the limits on its fields."""
    is_loss = reason.loses_every_field or reason.loses_restriction
    return reason.cause not in _NOT_OURS and (skill.kind == "skill" or is_loss)


def _kind(reason: Reason) -> Cause | str:
    """Parsers word one fault in several ways, but a quirk is known only by its words."""
    return reason.message if reason.cause is Cause.QUIRK else reason.cause


def _other_rules(reason: Reason) -> tuple[str, ...]:
    """The rules that may have reported it already."""
    if reason.cause is not Cause.QUIRK:
        return tuple(rule for rule in RULES_FOR[reason.cause] if rule != RULE.id)
    field = FIELDS.get((reason.key or "").lower().replace("_", "-"))
    if field and field.shape == "boolean":
        return "field-type", "field-misspelt"
    if field and field.key in MISSING:
        return "unquoted-value", RULES_FOR[MISSING[field.key]][0]
    return ("unquoted-value",)


def _reports(skill: CheckedSkill, rule: str, finding: Finding, reason: Reason) -> bool:
    if rule == "unquoted-value" and reason.cause is Cause.QUIRK:
        return reason.span == finding.fixes[0].edits[0].span
    # Any finding of a cause's own rule reports it, but a type can be wrong in several keys.
    is_own_rule = rule == RULES_FOR[reason.cause][0] and reason.cause is not Cause.WRONG_TYPE
    if reason.span is None or is_own_rule:
        return True
    first, last = map(skill.document.lines.line_of, reason.span)
    return first <= skill.document.lines.line_of(finding.span.start) <= last


def _fixes(skill: CheckedSkill, found: list[Effect]) -> Iterator[Fix]:
    """The rewrites after which none of these assistants has this complaint."""
    reason, profiles = found[0].reason, [effect.profile for effect in found]
    for fix in rewrites(skill.document, reason):
        mended = replace(skill, document=parse(apply_edits(skill.document.text, fix.edits)))
        if parsed(mended) and not effects(mended, lambda r: _kind(r) == _kind(reason), profiles):
            yield fix


RULE = Rule(
    id="assistant-differs",
    severity="warning",
    doc="""A target drops or misreads the skill, and no other rule says why.

Each assistant has a parser and limits of its own. Copilot deletes text in angle brackets from a
description, and the skills installer 1.7.4 skips a skill with a space after its opening `---`.
Claude Code 2.1.358 ends the frontmatter at a `---` inside a value or a comment; that is an error if
it loses a restriction by it.
`skills-ls compat` shows what every assistant does, with a remedy for each cause.""",
    check=check,
    bad=Example(pdf_skill(description="Fills in the form <name> of a PDF.")),
    good=Example(pdf_skill(description="Fills in the named form of a PDF.")),
    by_target=True,
    fix="Safe, where only the layout is at fault: writes the same YAML so that all read it alike",
    reads=PROMPTS,
)
