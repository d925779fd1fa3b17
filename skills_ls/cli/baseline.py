"""Findings that a team has accepted for now, recognised wherever their lines move."""

import json
import os
from collections import Counter

from skills_ls.cli.arguments import UsageError
from skills_ls.disk.files import explain, read_text, write_atomically
from skills_ls.service.checking import Problem, Report
from skills_ls.text.paths import relative
from skills_ls.text.words import composed

FORMAT_VERSION = 1

_MOST_BYTES = 256 << 20

Baseline = Counter[tuple[str, str, str]]
"""How many findings there are of each path, rule and mark. Paths start at the file's folder."""


def read_baseline(file: str) -> Baseline:
    try:
        stored = json.loads(read_text(file, _MOST_BYTES))
        if stored["version"] != FORMAT_VERSION:
            raise UsageError(f"{file} is a baseline from another release of skills-ls")
        rows = stored["findings"]
        return Counter({(r["path"], r["rule"], r["mark"]): int(r["count"]) for r in rows})
    except (KeyError, TypeError) as error:
        raise UsageError(f"{file} is not a baseline") from error
    except (OSError, ValueError, RecursionError) as error:
        raise UsageError(f"{file} cannot be read as a baseline ({explain(error)})") from error


def write_baseline(file: str, earlier: Baseline, reports: list[Report]) -> Baseline:
    """Record the reports' findings. Those of files that were not checked this time stay."""
    folder = _folder(file)
    checked = {_path(folder, report) for report in reports}
    baseline = Counter(
        _key(folder, report, found) for report in reports for found in report.problems
    )
    for key, number in earlier.items():
        if key[0] not in checked and os.path.lexists(os.path.join(folder, key[0])):
            baseline[key] = number
    findings = [
        {"path": path, "rule": rule, "mark": mark, "count": number}
        for (path, rule, mark), number in sorted(baseline.items())
    ]
    stored = json.dumps({"version": FORMAT_VERSION, "findings": findings}, indent=2)
    write_atomically(file, f"{stored}\n".encode())
    return baseline


def without_known(file: str, baseline: Baseline, reports: list[Report]) -> list[Report]:
    folder, left = _folder(file), baseline.copy()

    def is_new(report: Report, problem: Problem) -> bool:
        left[key := _key(folder, report, problem)] -= 1
        return left[key] < 0

    return [r._replace(problems=[p for p in r.problems if is_new(r, p)]) for r in reports]


def _folder(file: str) -> str:
    return os.path.realpath(os.path.dirname(os.path.abspath(file)))


def _path(folder: str, report: Report) -> str:
    return composed(relative(report.path, folder))


def _key(folder: str, report: Report, problem: Problem) -> tuple[str, str, str]:
    return _path(folder, report), problem.rule, problem.mark
