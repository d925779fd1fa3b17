"""The `check` operation."""

import os
from dataclasses import dataclass
from typing import Annotated, TypedDict

from skills_ls.service.checking import Checking, Report, as_json, check_path, without_excluded
from skills_ls.service.request import About, Request
from skills_ls.service.results import CheckResult
from skills_ls.service.selection import other_files, own_skills, workspace_skills
from skills_ls.service.workspace import Workspace
from skills_ls.text.escape import well_formed


class Tally(TypedDict):
    """A checked skill, with the findings in all of its files."""

    location: str
    errors: int
    warnings: int


class TalliedResult(CheckResult):
    skills: list[Tally]


@dataclass(frozen=True, kw_only=True)
class Check(Request[CheckResult]):
    """The problems in the workspace's saved files."""

    publish: Annotated[bool, About("have the editor show them for closed files too")] = False
    own: Annotated[bool, About("add your skills outside the workspace, and count by skill")] = False

    needs_library = True

    def run(self, workspace: Workspace) -> CheckResult:
        snapshot = self.view(workspace.snapshot)
        paths = workspace_skills(snapshot) + (own_skills(snapshot) if self.own else [])
        by_skill = {os.path.realpath(path): path for path in without_excluded(snapshot, paths)}
        reports = {real: check_path(snapshot, path, Checking()) for real, path in by_skill.items()}
        others = without_excluded(snapshot, other_files(snapshot, snapshot.plan.folders))
        more = (check_path(snapshot, path, Checking()) for path in others)
        result = as_json([report for each in (*reports.values(), *more) for report in each])
        if not self.own:
            return result
        return TalliedResult(**result, skills=[_tally(*each) for each in reports.items()])


def _tally(location: str, reports: list[Report]) -> Tally:
    severities = [problem.severity for report in reports for problem in report.problems]
    errors, warnings = severities.count("error"), severities.count("warning")
    return {"location": well_formed(location), "errors": errors, "warnings": warnings}
