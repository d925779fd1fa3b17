from collections.abc import Iterator
from dataclasses import replace

from skills_ls.assistants import Reason
from skills_ls.index.subject import Subject
from skills_ls.rules.entries import heading_span, is_command, parsed
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.registry import all_rules
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.rules.targets import Effect, effects, with_effects
from skills_ls.rules.workspace.rewrites import rewrites
from skills_ls.spec.fields import FIELDS
from skills_ls.syntax.document import parse
from skills_ls.text.edits import Fix, Span, apply_edits
from skills_ls.text.escape import printable

_ID = "assistant-differs"
# These rules decide for themselves when there is something to say.
_NOT_OURS = ("field-ignored", "file-name-case")
# A loader names a symptom, whose cause may be reported by one of these.
_STAND_INS = {
    "name-missing": ("field-misspelt",),
    "name-mismatch": ("name-invalid",),
    "description-missing": ("field-misspelt", "value-cut-by-comment"),
    "field-unknown": ("field-misspelt",),
    "field-type": ("field-value", "name-invalid", "unquoted-value"),
}
_MOST_CAUSES = 10


def check(subject: Subject) -> Iterator[Finding]:
    if not parsed(subject) or subject.document.fault or is_command(subject):
        return
    causes: dict[tuple[str, Span | None], list[Effect]] = {}
    for effect in effects(subject, lambda reason: reason.rule not in _NOT_OURS):
        if not _is_intended(effect):
            causes.setdefault((effect.reason.message, effect.reason.span), []).append(effect)
    reported: dict[str, list[Finding]] = {}
    left = (found for found in causes.values() if not _is_told(subject, found[0].reason, reported))
    for found, _ in zip(left, range(_MOST_CAUSES), strict=False):
        reason = found[0].reason
        span = reason.span or heading_span(subject)
        finding = Finding(span, printable(reason.message), tuple(_fixes(subject, found)))
        yield with_effects(subject, finding, found)


def _is_intended(effect: Effect) -> bool:
    """Hiding a skill from the installer is what `metadata.internal` is for."""
    return effect.profile.id == "skills-cli" and "`metadata.internal" in effect.reason.message


def _is_told(subject: Subject, reason: Reason, reported: dict[str, list[Finding]]) -> bool:
    """Whether another rule has a finding for the cause, be that rule shown or not."""
    rules: tuple[str, ...] = (reason.rule, *_STAND_INS.get(reason.rule, ()))
    if reason.rule == _ID:
        field = FIELDS.get(reason.key or "")
        rules = ("field-type",) if field and field.shape == "boolean" else ("unquoted-value",)
    for rule in rules:
        if rule not in reported:
            reported[rule] = list(all_rules()[rule].check(subject))
        for finding in reported[rule]:
            if rule == "unquoted-value" and reason.rule == _ID:
                is_same = reason.span == finding.fixes[0].edits[0].span
            else:
                is_anywhere = reason.span is None or rule == reason.rule != "field-type"
                is_same = is_anywhere or _is_on(subject, finding, reason)
            if is_same:
                return True
    return False


def _is_on(subject: Subject, finding: Finding, reason: Reason) -> bool:
    line = subject.document.lines.line_of
    first, last = map(line, reason.span or finding.span)
    return first <= line(finding.span.start) <= last


def _fixes(subject: Subject, found: list[Effect]) -> Iterator[Fix]:
    """The rewrites after which none of these assistants has this complaint."""
    text, message = subject.document.text, found[0].reason.message
    for fix in rewrites(subject.document, found[0].reason):
        mended = replace(subject, document=parse(apply_edits(text, fix.edits)))
        profiles = (effect.profile for effect in found)
        if parsed(mended) and not effects(mended, lambda r: r.message == message, profiles):
            yield fix


RULE = Rule(
    _ID,
    "warning",
    """A target drops or misreads the skill, and no other rule says why.

Each assistant has a parser and limits of its own. Copilot deletes text in angle brackets from a
description, and the skills installer 1.7.4 skips a skill with a space after its opening `---`.
`skills-ls compat` shows what every assistant does, with a remedy for each cause.""",
    check,
    bad=Example(pdf_skill(description="Fills in the form <name> of a PDF.")),
    good=Example(pdf_skill(description="Fills in the named form of a PDF.")),
    by_target=True,
    fix="Safe, where only the layout is at fault: writes the same YAML so that all read it alike",
)
