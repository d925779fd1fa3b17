"""Findings that a team has accepted for now, recognised wherever their lines move."""

import json
import os
from argparse import Namespace
from collections import Counter
from functools import partial
from typing import NamedTuple

from skills_ls.checking.saved import Problem, Report
from skills_ls.cli.arguments import UsageError
from skills_ls.cli.paths import foreign_link
from skills_ls.cli.terminal import complain, shown_path
from skills_ls.disk.environment import Environment
from skills_ls.disk.files import explain, read_text, write_atomically
from skills_ls.disk.inputs import Inputs
from skills_ls.index.snapshot import Plan
from skills_ls.rules.file import file_too_large, limit_reached
from skills_ls.rules.registry import all_rules
from skills_ls.text.paths import relative
from skills_ls.text.words import composed, count

FORMAT_VERSION = 2

_MOST_BYTES = 256 << 20
# Any new fault could lie behind a limit.
_NEVER_ACCEPTED = (limit_reached.RULE.id, file_too_large.RULE.id)


class AcceptedFinding(NamedTuple):
    path: str
    """From the folder of the baseline."""
    rule: str
    mark: str
    approximate: bool = False
    """It covers a finding of its rule anywhere in the skill, if no finding has its mark."""


Baseline = Counter[AcceptedFinding]


class BaselineFile(NamedTuple):
    path: str
    entries: Baseline
    is_new: bool
    is_updating: bool

    def applied(self, reports: list[Report]) -> list[Report]:
        """Record the findings if that is due, and take away those that are accepted."""
        entries = self.entries
        if self.is_updating or self.is_new:
            recorded = write_baseline(self.path, entries, reports)
            found = sum(
                p.rule not in _NEVER_ACCEPTED for report in reports for p in report.problems
            )
            complain(f"recorded {count(found, 'finding')} in {self.path}", "info")
            # A misspelt path must not turn a failing run into a pass, so it counts next time.
            entries = recorded if self.is_updating else entries
        return without_known(_folder(self.path), _acceptable(entries), reports)


def open_baseline(args: Namespace, inputs: Inputs, plan: Plan) -> BaselineFile | None:
    """The flag's or else the setting's, which a reviewer does not take from a stranger."""
    settings = (each.baseline for each in plan.folders.values() if not args.no_inline_ignores)
    from_settings = next(filter(None, settings), None)
    if not (path := args.baseline or (from_settings and shown_path(from_settings))):
        if args.update_baseline:
            raise UsageError("--update-baseline needs --baseline FILE, or the `baseline` setting")
        return None
    if foreign_link(os.path.abspath(path), inputs, Environment.current()):
        raise UsageError(f"{path} is reached by a link that leaves its project")
    if os.path.lexists(path):
        return BaselineFile(path, read_baseline(path), False, args.update_baseline)
    if args.baseline or args.update_baseline:
        return BaselineFile(path, Baseline(), True, args.update_baseline)
    complain(f"the baseline {path} does not exist; --update-baseline makes it", "warning")
    return None


def read_baseline(file: str) -> Baseline:
    try:
        stored = json.loads(read_text(file, _MOST_BYTES))
        if stored["version"] not in (1, FORMAT_VERSION):
            raise UsageError(f"{file} is a baseline from another release of skills-ls")
        baseline = Baseline()
        for row in stored["findings"]:
            if not _is_sound(row):
                raise UsageError(f"{file} is not a baseline")
            is_old = stored["version"] == 1 and _has_moved_since_version_1(row["rule"])
            approximate = is_old or row.get("approximate") is True
            accepted = AcceptedFinding(row["path"], row["rule"], row["mark"], approximate)
            baseline[accepted] = row["count"]
        return baseline
    except (KeyError, TypeError) as error:
        raise UsageError(f"{file} is not a baseline") from error
    except (OSError, ValueError, RecursionError) as error:
        raise UsageError(f"{file} cannot be read as a baseline ({explain(error)})") from error


def _is_sound(row: object) -> bool:
    match row:
        case {"path": str(), "rule": str(), "mark": str(), "count": int()}:
            return True
    return False


def write_baseline(file: str, earlier: Baseline, reports: list[Report]) -> Baseline:
    """Record the reports' findings. Those of files that were not checked this time stay."""
    folder = _folder(file)
    checked = {_path(folder, report.path) for report in reports}
    baseline = _acceptable(accepting(folder, reports))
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


def accepting(folder: str, reports: list[Report]) -> Baseline:
    return Counter(_entry(folder, report, found) for report in reports for found in report.problems)


def without_known(folder: str, baseline: Baseline, reports: list[Report]) -> list[Report]:
    """The baseline's paths start at `folder`."""
    left = baseline.copy()

    def spend(entry: AcceptedFinding) -> bool:
        if left[entry] <= 0:
            return False
        left[entry] -= 1
        return True

    def lacks_its_mark(report: Report, problem: Problem) -> bool:
        entry = _entry(folder, report, problem)
        return not (spend(entry) or spend(entry._replace(approximate=True)))

    def is_new_to_its_skill(report: Report, problem: Problem) -> bool:
        skill = _path(folder, report.owner or report.path)
        return not spend(AcceptedFinding(skill, problem.rule, mark="", approximate=True))

    def has_not_roamed(problem: Problem) -> bool:
        if not all_rules()[problem.rule].roams:
            return True
        return not any(spend(entry) for entry in baseline if entry.rule == problem.rule)

    reports = [report.keeping(partial(lacks_its_mark, report)) for report in reports]
    reports = [report.keeping(has_not_roamed) for report in reports]
    for entry, number in list(left.items()):
        if entry.approximate:
            left[entry._replace(mark="")] += number
    return [report.keeping(partial(is_new_to_its_skill, report)) for report in reports]


def _acceptable(baseline: Baseline) -> Baseline:
    return Counter({entry: n for entry, n in baseline.items() if entry.rule not in _NEVER_ACCEPTED})


def _has_moved_since_version_1(rule_id: str) -> bool:
    """These findings now lie on another span or file, or may have another severity."""
    rule = all_rules().get(rule_id)
    return rule is not None and (rule.by_target or "skill" not in rule.reads)


def _folder(file: str) -> str:
    return os.path.realpath(os.path.dirname(os.path.abspath(file)))


def _path(folder: str, path: str) -> str:
    return composed(relative(path, folder))


def _entry(folder: str, report: Report, problem: Problem) -> AcceptedFinding:
    return AcceptedFinding(_path(folder, report.path), problem.rule, problem.mark)
