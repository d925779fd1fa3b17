"""The base of the operations that can show a person their unsaved edits."""

import os
from dataclasses import dataclass
from typing import Annotated

from skills_ls.disk.reader import DiskReader
from skills_ls.index.lookups import Lookups
from skills_ls.index.summary import summarize
from skills_ls.operations.request import About, Request, Result_co
from skills_ls.workspace.checked_files import new_lookups
from skills_ls.workspace.state import Workspace


@dataclass(frozen=True, kw_only=True)
class EditedRequest(Request[Result_co]):
    unsaved: Annotated[bool, About("read open skills as the editor holds them", flag="")] = False

    def lookups(self, workspace: Workspace) -> Lookups:
        snapshot = self.view(workspace.snapshot)
        documents = workspace.open_documents() if self.unsaved else {}
        summaries = {
            skill.identity: summarize(
                documents[path], skill.summary.source, skill.placement.root.kind
            )
            for path in documents
            if (skill := snapshot.at(path))
        }
        snapshot = snapshot.with_summaries(summaries)
        reader = DiskReader(
            snapshot.plan.boundary,
            lambda path: documents.get(os.path.realpath(path)) if documents else None,
        )
        return new_lookups(snapshot, reader)
