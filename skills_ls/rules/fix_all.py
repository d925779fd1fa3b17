"""Applies every fix that can be applied, again and again until none is left."""

from collections.abc import Container, Iterable
from dataclasses import replace
from typing import Generic, NamedTuple

from skills_ls.assistants import PROFILES
from skills_ls.config.settings import SEVERITIES, Severity
from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.rule import Diagnostic, File
from skills_ls.rules.runner import check
from skills_ls.syntax.document import parse
from skills_ls.text.edits import Edit, apply_edits

_PASSES = 20


class Fixed(NamedTuple, Generic[File]):
    file: File
    remaining: list[Diagnostic]
    applied: int


def fix_all(
    file: File, unsafe: bool = False, severities: Container[Severity] = SEVERITIES
) -> Fixed[File]:
    """`unsafe` also takes each finding's first quick fix, unless that moves or creates a file."""
    fixed = _fix(file, unsafe, severities, careful=False)
    # Mending a fence can show a loader a worse fault behind it. Such a fix waits for the author.
    if fixed.applied and not unsafe and _is_loss(file, fixed.file):
        return _fix(file, unsafe, severities, careful=True)
    return fixed


def _fix(file: File, unsafe: bool, severities: Container[Severity], careful: bool) -> Fixed[File]:
    diagnostics, applied = check(file), 0
    if file.document.fault:  # what stands in for bytes we could not decode is never written back
        return Fixed(file, diagnostics, applied)
    for _ in range(_PASSES):
        if careful:
            diagnostics = [_without_losing_fixes(file, found) for found in diagnostics]
        taken = [found for found in diagnostics if found.severity in severities]
        if careful:  # two fixes that are harmless alone may not be so together
            taken = [found for found in taken if found.fixable][:1]
        edits, count = _compatible_edits(taken, unsafe)
        if not edits:
            break
        file = _edited(file, edits)
        diagnostics, applied = check(file), applied + count
    return Fixed(file, diagnostics, applied)


def _edited(file: File, edits: Iterable[Edit]) -> File:
    return replace(file, document=parse(apply_edits(file.document.text, edits)))


def _without_losing_fixes(file: File, found: Diagnostic) -> Diagnostic:
    fixes = found.finding.fixes
    kept = (f for f in fixes if not (f.safe and _is_loss(file, _edited(file, f.edits))))
    return found._replace(finding=found.finding._replace(fixes=tuple(kept)))


def _is_loss(before: File, after: File) -> bool:
    """Whether a measured assistant would newly drop the skill."""
    if not isinstance(before, CheckedSkill) or not isinstance(after, CheckedSkill):
        return False
    measured = (profile for profile in PROFILES.values() if profile.evidence == "measured")
    return before.kind == "skill" and any(
        after.prediction(each).verdict == "dropped" and before.prediction(each).verdict != "dropped"
        for each in measured
    )


def _compatible_edits(diagnostics: list[Diagnostic], unsafe: bool) -> tuple[list[Edit], int]:
    """Safe fixes go before any other. One that overlaps an earlier one waits for the next pass."""
    findings = (found.finding for found in diagnostics)
    offers = [finding.fixes for finding in findings if finding.fixes and not finding.is_doubtful]
    fixes = [safe for offer in offers if (safe := next((f for f in offer if f.safe), None))]
    if unsafe and not fixes:
        fixes = [offer[0] for offer in offers if offer[0].edits and not offer[0].files]
    edits: list[Edit] = []
    count, reached = 0, -1
    for fix in sorted(fixes, key=lambda fix: min(fix.edits)):
        if min(fix.edits).span.start > reached:
            edits += fix.edits
            count, reached = count + 1, max(edit.span.end for edit in fix.edits)
    return edits, count
