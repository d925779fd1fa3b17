"""The `check` operation."""

from dataclasses import dataclass
from typing import Annotated

from skills_ls.service.checking import check_workspace
from skills_ls.service.request import About, Request
from skills_ls.service.results import CheckResult
from skills_ls.service.workspace import Workspace


@dataclass(frozen=True, kw_only=True)
class Check(Request[CheckResult]):
    """The problems in the workspace's saved files."""

    publish: Annotated[bool, About("have the editor show them for closed files too")] = False

    needs_library = True

    def run(self, workspace: Workspace) -> CheckResult:
        return check_workspace(self.view(workspace.snapshot))
