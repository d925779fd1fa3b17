"""The `check` operation."""

import os
from dataclasses import dataclass
from typing import Annotated, TypedDict

from skills_ls.checking.saved import (
    Checker,
    Checking,
    Report,
    with_one_catalog_note,
    without_excluded,
)
from skills_ls.operations.request import About, Request
from skills_ls.operations.results import CheckResult
from skills_ls.text.escape import well_formed
from skills_ls.workspace.selection import other_files, skills_outside_workspace, workspace_skills
from skills_ls.workspace.state import Workspace


class Tally(TypedDict):
    """A checked skill, with the findings in all of its files."""

    location: str
    errors: int
    warnings: int


class TalliedResult(CheckResult):
    skills: list[Tally]
    others: list[Tally]
    """The files of no skill, such as manifests, that have an error or a warning."""


@dataclass(frozen=True, kw_only=True)
class Check(Request[CheckResult]):
    """The problems in the workspace's saved files."""

    publish: Annotated[bool, About("have the editor show them for closed files too")] = False
    own: Annotated[bool, About("add your skills outside the workspace, and count by skill")] = False

    needs_library = True

    def run(self, workspace: Workspace) -> CheckResult:
        snapshot = self.view(workspace.snapshot)
        paths = workspace_skills(snapshot)
        if self.own:
            paths += skills_outside_workspace(snapshot)
        by_skill = {os.path.realpath(path): path for path in without_excluded(snapshot, paths)}
        checker = Checker(snapshot, Checking())
        reports = {real: checker.reports(path) for real, path in by_skill.items()}
        others = without_excluded(snapshot, other_files(snapshot, snapshot.plan.folders))
        more = [report for path in others for report in checker.reports(path)]
        every = [report for each in (*reports.values(), more) for report in each]
        result = as_json(with_one_catalog_note(every))
        if not self.own:
            return result
        tallies = (_tally(report.path, [report]) for report in more)
        return TalliedResult(
            **result,
            skills=[_tally(*each) for each in reports.items()],
            others=[tally for tally in tallies if tally["errors"] or tally["warnings"]],
        )


def _tally(location: str, reports: list[Report]) -> Tally:
    severities = [problem.severity for report in reports for problem in report.problems]
    errors, warnings = severities.count("error"), severities.count("warning")
    return {"location": well_formed(location), "errors": errors, "warnings": warnings}


def as_json(reports: list[Report]) -> CheckResult:
    skills = sum(report.kind == "skill" for report in reports)
    return {
        "files": skills,
        "otherFiles": len(reports) - skills,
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
