"""The `authorize` operation."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from skills_ls.index.snapshot import Snapshot
from skills_ls.operations.request import About, Request
from skills_ls.operations.results import AuthorizeResult
from skills_ls.permissions.calls import decide
from skills_ls.permissions.files import Surroundings
from skills_ls.workspace.state import Workspace


@dataclass(frozen=True)
class Authorize(Request[AuthorizeResult]):
    """Whether the rules of a running skill allow one call of the host's own tools."""

    tool: Annotated[str, About("the tool, by Claude Code's name for it, such as Bash")]
    input: Annotated[Mapping[str, object], About("what the model passed")]
    _: KW_ONLY
    allowed_tools: Annotated[Sequence[str], About("a rule that allows", "RULE")] = ()
    disallowed_tools: Annotated[Sequence[str], About("a rule that denies", "RULE")] = ()

    needs_every_skill = False

    def run(self, workspace: Workspace) -> AuthorizeResult:
        around = surroundings_of(workspace, self.view(workspace.snapshot))
        ruling = decide(self.allowed_tools, self.disallowed_tools, self.tool, self.input, around)
        return {"decision": ruling.decision, "rule": ruling.rule}


def surroundings_of(workspace: Workspace, snapshot: Snapshot) -> Surroundings:
    folder = next(iter(snapshot.plan.folders), None) or os.getcwd()
    home = workspace.environment.home or folder
    return Surroundings(folder, home, os.path.realpath, os.path.isdir)
