"""Findings that a team has accepted for now, recognised wherever their lines move."""

import json
import os
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from skills_ls.cli.arguments import UsageError
from skills_ls.disk.files import explain, read_text, write_atomically
from skills_ls.rules.registry import all_rules
from skills_ls.service.checking import Problem, Report
from skills_ls.text.paths import relative
from skills_ls.text.words import composed

FORMAT_VERSION = 2

_MOST_BYTES = 256 << 20


class Entry(NamedTuple):
    path: str
    """From the folder of the baseline."""
    rule: str
    mark: str
    approximate: bool = False
    """It covers a finding of its rule anywhere in the skill, if no finding has its mark."""


Baseline = Counter[Entry]


def read_baseline(file: str) -> Baseline:
    try:
        stored = json.loads(read_text(file, _MOST_BYTES))
        if stored["version"] not in (1, FORMAT_VERSION):
            raise UsageError(f"{file} is a baseline from another release of skills-ls")
        baseline = Baseline()
        for row in stored["findings"]:
            is_old = stored["version"] == 1 and _has_moved_since_version_1(row["rule"])
            approximate = is_old or row.get("approximate") is True
            baseline[Entry(row["path"], row["rule"], row["mark"], approximate)] = int(row["count"])
        return baseline
    except (KeyError, TypeError) as error:
        raise UsageError(f"{file} is not a baseline") from error
    except (OSError, ValueError, RecursionError) as error:
        raise UsageError(f"{file} cannot be read as a baseline ({explain(error)})") from error


def write_baseline(file: str, earlier: Baseline, reports: list[Report]) -> Baseline:
    """Record the reports' findings. Those of files that were not checked this time stay."""
    folder = _folder(file)
    checked = {_path(folder, report.path) for report in reports}
    baseline = Counter(
        _entry(folder, report, found) for report in reports for found in report.problems
    )
    for entry, number in earlier.items():
        if entry.path not in checked and os.path.lexists(os.path.join(folder, entry.path)):
            baseline[entry] = number
    findings = []
    for (path, rule, mark, approximate), number in sorted(baseline.items()):
        row = {"path": path, "rule": rule, "mark": mark, "count": number}
        findings.append(row | {"approximate": True} if approximate else row)
    stored = json.dumps({"version": FORMAT_VERSION, "findings": findings}, indent=2)
    write_atomically(file, f"{stored}\n".encode())
    return baseline


def without_known(file: str, baseline: Baseline, reports: list[Report]) -> list[Report]:
    folder, left = _folder(file), baseline.copy()

    def spend(entry: Entry) -> bool:
        if left[entry] <= 0:
            return False
        left[entry] -= 1
        return True

    def has_its_mark(report: Report, problem: Problem) -> bool:
        entry = _entry(folder, report, problem)
        return spend(entry) or spend(entry._replace(approximate=True))

    def is_in_its_skill(report: Report, problem: Problem) -> bool:
        return spend(Entry(_path(folder, report.owner or report.path), problem.rule, "", True))

    reports = _without(reports, has_its_mark)
    for entry, number in list(left.items()):
        if entry.approximate:
            left[entry._replace(mark="")] += number
    return _without(reports, is_in_its_skill)


def _without(reports: list[Report], is_known: Callable[[Report, Problem], bool]) -> list[Report]:
    return [
        report._replace(problems=[p for p in report.problems if not is_known(report, p)])
        for report in reports
    ]


def _has_moved_since_version_1(rule_id: str) -> bool:
    """These findings now lie on another span or file, or may have another severity."""
    rule = all_rules().get(rule_id)
    return rule is not None and (rule.by_target or "skill" not in rule.reads)


def _folder(file: str) -> str:
    return os.path.realpath(os.path.dirname(os.path.abspath(file)))


def _path(folder: str, path: str) -> str:
    return composed(relative(path, folder))


def _entry(folder: str, report: Report, problem: Problem) -> Entry:
    return Entry(_path(folder, report.path), problem.rule, problem.mark)
