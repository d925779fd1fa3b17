from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import islice

from skills_ls.assistants import Reason
from skills_ls.index.subject import Subject
from skills_ls.rules.entries import heading_span, is_command, parsed
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.registry import all_rules
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.rules.targets import Effect, effects, with_effects
from skills_ls.rules.workspace.plainness import is_plain
from skills_ls.rules.workspace.rewrites import rewrites
from skills_ls.spec.fields import FIELDS
from skills_ls.syntax.document import parse
from skills_ls.text.edits import Fix, Span, apply_edits
from skills_ls.text.escape import printable

_ID = "assistant-differs"
# These rules decide for themselves when there is something to say.
_NOT_OURS = ("field-ignored", "file-name-case", "name-mismatch")
# A loader names a symptom, whose cause may be reported by one of these.
_STAND_INS = {
    "name-missing": ("field-misspelt",),
    "name-invalid": ("name-missing",),
    "description-missing": ("field-misspelt", "value-cut-by-comment"),
    "field-unknown": ("field-misspelt",),
    "field-type": ("field-value", "name-invalid", "unquoted-value"),
}
_MOST_CAUSES = 10
_MOST_FINDINGS = 100


def check(subject: Subject) -> Iterator[Finding]:
    frontmatter = None if subject.document.fault or is_command(subject) else parsed(subject)
    if frontmatter is None or is_plain(subject, frontmatter):
        return
    for found in islice(untold_causes(subject), _MOST_CAUSES):
        reason = found[0].reason
        span = reason.span or heading_span(subject)
        finding = Finding(span, printable(reason.message), tuple(_fixes(subject, found)))
        yield with_effects(subject, finding, found)


def untold_causes(subject: Subject) -> Iterator[list[Effect]]:
    """Each cause's effects, unless another rule has a finding for it, shown or not."""
    causes: dict[tuple[str, Span | None], list[Effect]] = {}
    for effect in effects(subject, lambda reason: reason.rule not in _NOT_OURS):
        if not _is_intended(effect):
            causes.setdefault((_kind(effect.reason), effect.reason.span), []).append(effect)

    @cache
    def findings(rule: str) -> list[Finding]:
        return list(islice(all_rules()[rule].check(subject), _MOST_FINDINGS))

    for found in causes.values():
        reason = found[0].reason
        told = ((rule, finding) for rule in _tellers(reason) for finding in findings(rule))
        if not any(_tells(subject, rule, finding, reason) for rule, finding in told):
            yield found


def _kind(reason: Reason) -> str:
    """Parsers word one fault in several ways."""
    return reason.message if reason.rule == _ID else reason.rule


def _is_intended(effect: Effect) -> bool:
    """Hiding a skill from the installer is what `metadata.internal` is for."""
    return effect.profile.id == "skills-cli" and "`metadata.internal" in effect.reason.message


def _tellers(reason: Reason) -> tuple[str, ...]:
    if reason.rule != _ID:
        return (reason.rule, *_STAND_INS.get(reason.rule, ()))
    field = FIELDS.get((reason.key or "").lower().replace("_", "-"))
    if field and field.shape == "boolean":
        return "field-type", "field-misspelt"
    return (
        ("unquoted-value", f"{field.key}-missing")
        if field and field.required
        else ("unquoted-value",)
    )


def _tells(subject: Subject, rule: str, finding: Finding, reason: Reason) -> bool:
    if rule == "unquoted-value" and reason.rule == _ID:
        return reason.span == finding.fixes[0].edits[0].span
    # A rule's own reason is told by any of its findings, but `field-type` judges many keys.
    if reason.span is None or rule == reason.rule != "field-type":
        return True
    first, last = map(subject.document.lines.line_of, reason.span)
    return first <= subject.document.lines.line_of(finding.span.start) <= last


def _fixes(subject: Subject, found: list[Effect]) -> Iterator[Fix]:
    """The rewrites after which none of these assistants has this complaint."""
    reason, profiles = found[0].reason, [effect.profile for effect in found]
    for fix in rewrites(subject.document, reason):
        mended = replace(subject, document=parse(apply_edits(subject.document.text, fix.edits)))
        if parsed(mended) and not effects(mended, lambda r: _kind(r) == _kind(reason), profiles):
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
