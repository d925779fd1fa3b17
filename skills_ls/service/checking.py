"""Checks saved skill files. Its records are small and picklable, to cross between processes."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from skills_ls.config.settings import Severity
from skills_ls.index.snapshot import Snapshot
from skills_ls.index.subject import Subject
from skills_ls.index.summary import fingerprint
from skills_ls.rules.fix_all import fix_all
from skills_ls.rules.rule import Diagnostic
from skills_ls.rules.runner import check
from skills_ls.service.results import CheckResult
from skills_ls.service.selection import workspace_skills
from skills_ls.service.subjects import saved_subject
from skills_ls.syntax.document import Document
from skills_ls.text.edits import Span
from skills_ls.text.escape import well_formed
from skills_ls.text.words import collapse

Fixing = Literal["none", "safe", "unsafe"]

_EXCERPT_MARGIN = 160


class Excerpt(NamedTuple):
    """The line on which a problem starts, or as much of it as is worth showing."""

    before: str
    marked: str
    after: str


class Problem(NamedTuple):
    """Lines and columns count from 1, in code points."""

    rule: str
    severity: Severity
    message: str
    line: int
    column: int
    end_line: int
    end_column: int
    fixable: bool
    remedy: str | None
    excerpt: Excerpt | None
    """None where the line holds something that must not be echoed."""
    related: tuple[tuple[str, str, int], ...]
    """Each a message, a path and a line."""
    mark: str
    """Tells it from the rule's other findings, and stays the same when lines move."""


class Report(NamedTuple):
    path: str
    problems: list[Problem]
    fixes: int = 0
    change: tuple[str, str] | None = None
    """The text before and after the fixes. The problems are those of the text after."""


def check_workspace(snapshot: Snapshot) -> CheckResult:
    paths = without_excluded(snapshot, workspace_skills(snapshot))
    return as_json([check_file(snapshot, path) for path in paths])


def without_excluded(snapshot: Snapshot, paths: Iterable[str]) -> list[str]:
    plan = snapshot.plan
    return [
        path
        for path in paths
        if not plan.folders.get(plan.folder_of(path) or "", plan.settings).exclude.match(path)
    ]


def check_file(
    snapshot: Snapshot, path: str, fixing: Fixing = "none", parsed: Document | None = None
) -> Report:
    subject = saved_subject(snapshot, path, parsed)
    if fixing == "none":
        return Report(path, _problems(subject, check(subject)))
    fixed, remaining, applied = fix_all(subject, unsafe=fixing == "unsafe")
    change = (subject.document.text, fixed.document.text) if applied else None
    return Report(path, _problems(fixed, remaining), applied, change)


def as_json(reports: list[Report]) -> CheckResult:
    return {
        "files": len(reports),
        "diagnostics": [
            {
                "path": well_formed(report.path),
                "rule": problem.rule,
                "severity": problem.severity,
                "message": problem.message,
                "line": problem.line,
                "column": problem.column,
                "endLine": problem.end_line,
                "endColumn": problem.end_column,
                "fixable": problem.fixable,
            }
            for report in reports
            for problem in report.problems
        ],
    }


def _problems(subject: Subject, diagnostics: list[Diagnostic]) -> list[Problem]:
    if not diagnostics:
        return []
    text, lines = subject.document.text, subject.document.lines
    secrets = [found.finding.span for found in diagnostics if found.finding.sensitive]
    problems = []
    for diagnostic in diagnostics:
        rule, severity, finding = diagnostic
        (line, column), (end_line, end_column) = map(lines.position, finding.span)
        whole = lines.span(line)
        is_secret = any(start <= whole.end and whole.start < end for start, end in secrets)
        excerpt = None if is_secret or not text else _excerpt(text, whole, finding.span)
        fixes = sorted(finding.fixes, key=lambda fix: not fix.safe)
        related = tuple(
            (message, path or subject.placement.path, lines.line_of(span.start) + 1 if span else 1)
            for message, span, path in finding.related
        )
        problems.append(
            Problem(
                rule,
                severity,
                well_formed(finding.message),
                line + 1,
                column + 1,
                end_line + 1,
                end_column + 1,
                diagnostic.fixable,
                fixes[0].title if fixes else None,
                excerpt,
                related,
                _mark(subject, diagnostic),
            )
        )
    return problems


def _mark(subject: Subject, diagnostic: Diagnostic) -> str:
    """A hash of the underlined text, the field that holds it, and whether it is an error."""
    document, (start, end) = subject.document, diagnostic.finding.span
    entries = document.frontmatter.entries if document.frontmatter else ()
    field = next((entry.name for entry in entries if entry.span.touches(start)), "")
    marked = document.text[start : min(end, start + _EXCERPT_MARGIN)].splitlines()[:1]
    parts = [field, *marked, "error" * (diagnostic.severity == "error")]
    return fingerprint(collapse(" ".join(parts)).encode())[:12]


def _excerpt(text: str, line: Span, span: Span) -> Excerpt:
    start = min(max(span.start, line.start), line.end)
    end = max(start, min(span.end, line.end, start + _EXCERPT_MARGIN))
    before = text[max(line.start, start - _EXCERPT_MARGIN) : start]
    return Excerpt(before, text[start:end], text[end : min(line.end, end + _EXCERPT_MARGIN)])
