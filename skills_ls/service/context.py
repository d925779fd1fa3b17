"""The `inspectContext` operation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from skills_ls.runtime.access import is_withheld
from skills_ls.runtime.conversation import newest_copies
from skills_ls.service.request import About, Request
from skills_ls.service.results import InspectResult
from skills_ls.service.workspace import Workspace


@dataclass(frozen=True)
class InspectContext(Request[InspectResult]):
    """Which messages hold skills, for a host about to compact them."""

    messages: Annotated[Sequence[object], About("the conversation")]

    def run(self, workspace: Workspace) -> InspectResult:
        copies = newest_copies(self.messages)
        named = (skill for name in copies for skill in workspace.snapshot.named(name))
        snapshot = self.view(workspace.refresh([skill.identity for skill in named]))
        loaded, stale = [], []
        for name, (_, copy) in copies.items():
            active = (skill for skill in snapshot.named(name) if skill.status == "active")
            if any(skill.summary.source == copy.source for skill in active):
                loaded.append(copy.digest)
            else:
                stale.append(name)
        protect = sorted(
            {index for name, (index, _) in copies.items() if not is_withheld(snapshot, name)}
        )
        return {"protect": protect, "loaded": loaded, "stale": stale}
