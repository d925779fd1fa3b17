"""The `search` operation."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from skills_ls.index.snapshot import Snapshot
from skills_ls.operations.hosting import HostRequest
from skills_ls.operations.request import About
from skills_ls.operations.results import FoundSkill, SearchResult
from skills_ls.text.escape import well_formed
from skills_ls.workspace.state import Workspace
from skills_ls.workspace.views import search_index_of

_QUERY = About("a few keywords for the task, in English and in the user's language", for_model=True)


@dataclass(frozen=True)
class Search(HostRequest[SearchResult]):
    """The skills that suit a request, best first."""

    query: Annotated[str, _QUERY]
    _: KW_ONLY
    limit: Annotated[int, About("the most skills to give")] = 8
    all: Annotated[bool, About("also search those that the model does not get")] = False

    @property
    def needs_library(self) -> bool:
        return self.all

    def run(self, workspace: Workspace) -> SearchResult:
        snapshot = self.reach.served(workspace)
        unlisted = frozenset() if self.all else self.reach.unlisted(snapshot)
        return self.among(workspace, snapshot, unlisted)

    def among(
        self, workspace: Workspace, snapshot: Snapshot, unlisted: frozenset[str]
    ) -> SearchResult:
        index = search_index_of(workspace, snapshot, self.all)
        matches = index.best(self.query, self.limit + len(unlisted))
        found: list[FoundSkill] = [
            {
                "name": skill.name,
                "description": skill.summary.pitch,
                "location": well_formed(skill.placement.location),
                "score": round(score, 4),
                "scope": skill.placement.root.scope,
                "status": skill.status,
            }
            for skill, score in matches
            if skill.name not in unlisted
        ]
        return {"skills": found[: self.limit]}
