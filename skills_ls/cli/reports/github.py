"""Findings as GitHub Actions workflow commands."""

from collections.abc import Iterator

from skills_ls.checking.saved import Report
from skills_ls.cli.reports.places import path_in_repository
from skills_ls.text.escape import printable

_LEVELS = {"error": "error", "warning": "warning", "info": "notice", "hint": "notice"}


def annotations(reports: list[Report]) -> Iterator[str]:
    for report in reports:
        for problem in report.problems:
            path = path_in_repository(report.path)
            place = f"line={problem.line},endLine={problem.end_line}"
            if problem.line == problem.end_line:  # GitHub takes columns only within one line
                place += f",col={problem.column},endColumn={problem.end_column}"
            title = _property(f"skills-ls ({problem.rule})")
            yield (
                f"::{_LEVELS[problem.severity]} file={_property(path)},{place},"
                f"title={title}::{_data(problem.message)}"
            )


def _data(text: str) -> str:
    text = text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
    return printable(text)


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
