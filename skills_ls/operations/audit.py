"""The `audit` operation: what each saved skill can do, and where it says so."""

from dataclasses import dataclass
from typing import Annotated

from skills_ls.audit.auditor import Auditor
from skills_ls.audit.results import AuditResult, as_result, is_worth_listing
from skills_ls.operations.request import About, Path, Request, existing
from skills_ls.workspace.selection import audited_under, beside_skills
from skills_ls.workspace.state import Workspace


@dataclass(frozen=True)
class Audit(Request[AuditResult]):
    """What the skills at `location`, or all, can do. It gives no verdict."""

    location: Annotated[Path | None, About("a skill, or a folder of them", flag="")] = None

    needs_library = True

    def run(self, workspace: Workspace) -> AuditResult:
        snapshot = self.view(workspace.snapshot)
        if self.location is None:
            paths = [skill.placement.path for skill in snapshot.skills]
            paths = list({*paths, *beside_skills(snapshot, snapshot.plan.folders, paths)})
        else:
            paths = audited_under(snapshot, [existing(self.location)])
        return as_result(filter(is_worth_listing, map(Auditor(snapshot).audit, sorted(paths))))
