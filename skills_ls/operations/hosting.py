"""What the requests of an assistant's host share: the files that are being worked on."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, NamedTuple

from skills_ls.disk.cache import DiskCache
from skills_ls.disk.plan import make_plan
from skills_ls.disk.scan import scan
from skills_ls.index.snapshot import Snapshot
from skills_ls.operations.request import About, Path, Request, Result_co, narrowed
from skills_ls.runtime.path_gates import gated_out
from skills_ls.workspace.state import Workspace
from skills_ls.workspace.views import with_nested


class Reach(NamedTuple):
    """What a host says of where it works, which decides the skills that it gets."""

    folder: Path | None = None
    files: Sequence[Path] | None = None

    def view(self, snapshot: Snapshot) -> Snapshot:
        return narrowed(snapshot, self.folder)

    def served(self, workspace: Workspace) -> Snapshot:
        """The snapshot, with the skills in the roots between the workspace and each file."""
        snapshot = self.view(workspace.snapshot)
        if not self.files:
            return snapshot
        files = self._real_files(snapshot)
        plan = make_plan(workspace.inputs._replace(files=files), workspace.environment)
        nested = [r for r in plan.roots if r.level < 0 and r.folder in snapshot.plan.folders]
        if not nested:
            return snapshot
        found = scan(replace(plan, roots=tuple(nested)), DiskCache()).found
        return with_nested(snapshot, tuple(nested), found)

    def unlisted(self, snapshot: Snapshot) -> frozenset[str]:
        """The skills that are for other files."""
        if self.files is None:
            return frozenset()
        return gated_out(snapshot, self._real_files(snapshot))

    def _real_files(self, snapshot: Snapshot) -> tuple[str, ...]:
        base = next(iter(snapshot.plan.folders), "")
        return tuple(os.path.realpath(os.path.join(base, file)) for file in self.files or ())


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class HostRequest(Request[Result_co]):
    files: Annotated[Sequence[Path] | None, About("a path being worked on", "PATH")] = None

    @property
    def reach(self) -> Reach:
        return Reach(self.folder, self.files)
