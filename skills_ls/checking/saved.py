"""Checks saved files. Its records are small and picklable, to cross between processes."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Literal, NamedTuple

from skills_ls.config.settings import SEVERITIES, Severity
from skills_ls.index.checked import CheckedFile
from skills_ls.index.kinds import FileKind
from skills_ls.index.lookups import Lookups
from skills_ls.index.releases import PluginChange
from skills_ls.index.snapshot import Snapshot
from skills_ls.index.summary import fingerprint
from skills_ls.rules.fix_all import fix_all
from skills_ls.rules.rule import Diagnostic
from skills_ls.rules.runner import check
from skills_ls.syntax.document import Document
from skills_ls.text.edits import Span
from skills_ls.text.escape import well_formed
from skills_ls.text.words import collapse, count
from skills_ls.workspace.checked_files import companions, new_lookups, open_file

Fixing = Literal["none", "safe", "unsafe"]

_EXCERPT_MARGIN = 160
# Look-ups keep all that they have read, so they are replaced now and then.
_FILES_PER_LOOKUPS = 200
_CATALOG_RULE = "catalog-overflow"


class Checking(NamedTuple):
    """How to check."""

    fixing: Fixing = "none"
    obeys_comments: bool = True
    severities: tuple[Severity, ...] = SEVERITIES
    """Of the findings to fix."""
    plugin_changes: tuple[PluginChange, ...] = ()
    """Since the revision that the files are compared with."""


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
    kind: FileKind = "skill"
    owner: str | None = None
    """The path of the skill whose folder holds the file."""
    fixes: int = 0
    change: tuple[str, str] | None = None
    """The text before and after the fixes. The problems are those of the text after."""
    is_excluded: bool = False
    rules_off: tuple[str, ...] = ()
    """Those that the settings turn off for this file."""

    def keeping(self, is_wanted: Callable[[Problem], bool]) -> "Report":
        return self._replace(problems=list(filter(is_wanted, self.problems)))


def without_excluded(snapshot: Snapshot, paths: Iterable[str]) -> list[str]:
    plan = snapshot.plan
    return [
        path
        for path in paths
        if not plan.folders.get(plan.folder_of(path) or "", plan.settings).exclude.match(path)
    ]


def with_one_catalog_note(reports: list[Report]) -> list[Report]:
    """A full catalog is one cause, however many skills it cuts."""
    notes = [each for report in reports for each in report.problems if each.rule == _CATALOG_RULE]
    if len(notes) < 2:
        return reports
    first, others = notes[0], count(len(notes) - 1, "other skill")
    message = f"{first.message}. It cuts {others} too, which `skills-ls catalog --json` names"

    def folded(problems: list[Problem]) -> list[Problem]:
        kept = (each for each in problems if each.rule != _CATALOG_RULE or each is first)
        return [each._replace(message=message) if each is first else each for each in kept]

    return [report._replace(problems=folded(report.problems)) for report in reports]


class Checker:
    """Checks one path after another. Neighbours ask much the same, so they share look-ups."""

    def __init__(self, snapshot: Snapshot, how: Checking) -> None:
        self._snapshot, self._how = snapshot, how
        self._lookups: Lookups | None = None  # made where they are used, as they cannot travel
        self._files_checked = 0

    def reports(self, path: str) -> list[Report]:
        """A report on the file and then, on each file that belongs to it."""
        if self._lookups is None or self._files_checked > _FILES_PER_LOOKUPS:
            self._lookups, self._files_checked = new_lookups(self._snapshot), 0
        if (file := open_file(path, self._lookups)) is None:
            return []
        reports = [report_on(file, self._how)._replace(path=path)]
        for other_path in companions(file):
            # A plugin's files may lie in a skill's folder, and are checked in their own right.
            if (other := open_file(other_path, self._lookups)) and other.owner:
                # It is shown by the route that its skill was named by, which may be a link.
                shown = os.path.normpath(os.path.join(os.path.dirname(path), other.own_path))
                reports.append(report_on(other, self._how)._replace(path=shown, owner=path))
        self._files_checked += len(reports)
        return reports


def report_on(file: CheckedFile, how: Checking) -> Report:
    if not how.obeys_comments:
        file = replace(file, obeys_comments=False)
    if changes := tuple(each for each in how.plugin_changes if each.manifest == file.path):
        file = replace(file, plugin_changes=changes)
    paths = (file.path, file.owner) if file.owner else (file.path,)
    levels = file.settings.levels_for(*paths)
    report = Report(
        file.path,
        [],
        file.kind,
        is_excluded=any(map(file.settings.exclude.match, paths)),
        rules_off=tuple(rule for rule, level in levels.items() if level == "off"),
    )
    if how.fixing == "none":
        return report._replace(problems=_problems(file, check(file)))
    fixed, remaining, applied = fix_all(file, how.fixing == "unsafe", how.severities)
    change = (file.document.text, fixed.document.text) if applied else None
    return report._replace(problems=_problems(fixed, remaining), fixes=applied, change=change)


def _problems(file: CheckedFile, diagnostics: list[Diagnostic]) -> list[Problem]:
    if not diagnostics:
        return []
    text, lines = file.document.text, file.document.lines
    secrets = [secret.span for secret in file.document.secrets]
    problems = []
    for diagnostic in diagnostics:
        rule, severity, finding, _ = diagnostic
        (line, column), (end_line, end_column) = map(lines.position, finding.span)
        whole = lines.span(line)
        is_secret = any(start <= whole.end and whole.start < end for start, end in secrets)
        excerpt = None if is_secret or not text else _excerpt(text, whole, finding.span)
        fixes = sorted(finding.fixes, key=lambda fix: not fix.safe)
        related = tuple(
            (message, path or file.path, lines.line_of(span.start) + 1 if span else 1)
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
                _mark(file.document, diagnostic),
            )
        )
    return problems


def _mark(document: Document, diagnostic: Diagnostic) -> str:
    """A hash of the underlined text, the field that holds it, and whether it is an error."""
    start, end = diagnostic.finding.span
    entries = document.frontmatter.entries if document.frontmatter else ()
    field = next((entry.name for entry in entries if entry.span.touches(start)), "")
    marked = document.text[start : min(end, start + _EXCERPT_MARGIN)].splitlines()[:1]
    parts = [field, *marked, "error" if diagnostic.severity == "error" else ""]
    return fingerprint(collapse(" ".join(parts)).encode())[:12]


def _excerpt(text: str, line: Span, span: Span) -> Excerpt:
    start = min(max(span.start, line.start), line.end)
    end = max(start, min(span.end, line.end, start + _EXCERPT_MARGIN))
    before = text[max(line.start, start - _EXCERPT_MARGIN) : start]
    return Excerpt(before, text[start:end], text[end : min(line.end, end + _EXCERPT_MARGIN)])
