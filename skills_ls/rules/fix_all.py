"""Applies every fix that can be applied, again and again until none is left."""

from dataclasses import replace
from typing import Generic, NamedTuple

from skills_ls.rules.rule import Diagnostic, File
from skills_ls.rules.runner import check
from skills_ls.syntax.document import parse
from skills_ls.text.edits import Edit, apply_edits

_PASSES = 20


class Fixed(NamedTuple, Generic[File]):
    subject: File
    remaining: list[Diagnostic]
    applied: int


def fix_all(subject: File, unsafe: bool = False) -> Fixed[File]:
    """`unsafe` also takes each finding's first quick fix, unless that moves or creates a file."""
    diagnostics, applied = check(subject), 0
    # Text that stands in for bytes we could not decode must never be written back.
    for _ in range(0 if subject.document.fault else _PASSES):
        edits, count = _compatible_edits(diagnostics, unsafe)
        if not edits:
            break
        subject = replace(subject, document=parse(apply_edits(subject.document.text, edits)))
        diagnostics, applied = check(subject), applied + count
    return Fixed(subject, diagnostics, applied)


def _compatible_edits(diagnostics: list[Diagnostic], unsafe: bool) -> tuple[list[Edit], int]:
    """Safe fixes go before any other. One that overlaps an earlier one waits for the next pass."""
    offers = [found.finding.fixes for found in diagnostics if found.finding.fixes]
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
