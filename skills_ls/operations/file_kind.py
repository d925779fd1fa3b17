"""What an editor asks before it attaches to a file that is no `SKILL.md`."""

import os
from dataclasses import dataclass
from typing import Annotated, TypedDict

from skills_ls.index.kinds import FileKind, classify
from skills_ls.operations.request import About, Path, Request
from skills_ls.rules.runner import check
from skills_ls.workspace.checked_files import new_lookups, open_file
from skills_ls.workspace.state import Workspace


class KindOfFile(TypedDict):
    kind: FileKind | None


@dataclass(frozen=True, kw_only=True)
class KindOf(Request[KindOfFile]):
    """The kind of a file, or null if it has nothing to do with skills."""

    location: Annotated[Path, About("the file")]

    needs_library = True

    def run(self, workspace: Workspace) -> KindOfFile:
        folder, name = os.path.split(self.location)
        path = os.path.join(os.path.realpath(folder), name)
        lookups = new_lookups(workspace.snapshot)
        kind = found.kind if (found := classify(path, lookups)) else None
        # Its name alone makes a file look misplaced. Only a finding says that it is.
        if kind == "misplaced" and not ((file := open_file(path, lookups)) and check(file)):
            kind = None
        return {"kind": kind}
