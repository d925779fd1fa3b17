"""The operations that describe all skills: `list`, `catalog` and `tool`."""

import json
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass
from typing import Annotated

from skills_ls.disk.sources import describe, folder_of
from skills_ls.index.plugins import plugin_name
from skills_ls.index.snapshot import Skill, Snapshot
from skills_ls.managing.kinship import kinship_of
from skills_ls.operations.edited import EditedRequest
from skills_ls.operations.hosting import HostRequest
from skills_ls.operations.request import About, Request
from skills_ls.operations.results import CatalogResult, ListedSkill, ListResult, ToolResult
from skills_ls.runtime.catalog import (
    INSTRUCTIONS,
    Format,
    Via,
    Wording,
    build_catalog,
    entry_of,
    entry_text,
)
from skills_ls.runtime.tool import Provider, Style
from skills_ls.text.escape import well_formed
from skills_ls.text.paths import is_within
from skills_ls.text.tokens import estimate_tokens
from skills_ls.workspace.state import Workspace
from skills_ls.workspace.views import (
    catalog_cut,
    catalog_of,
    entries_of,
    revision_of,
    search_index_of,
    tool_of,
)

Budget = Annotated[int | None, About("most characters; 0 for no limit")]


@dataclass(frozen=True, kw_only=True)
class List(EditedRequest[ListResult]):
    """Every skill, with its status."""

    copies: Annotated[bool, About("compare each shadowed skill with the served one")] = False

    needs_library = True

    def run(self, workspace: Workspace) -> ListResult:
        lookups = self.lookups(workspace)
        snapshot = lookups.unrecorded
        sources = {
            folder_of(source, workspace.environment): describe(source)
            for source in snapshot.plan.settings.sources
        }
        skills = [_listed(skill, snapshot, sources) for skill in snapshot.skills]
        for listed, skill in zip(skills, snapshot.skills, strict=True):
            if self.copies and (kinship := kinship_of(skill, lookups)):
                listed["kin"] = {
                    "relation": kinship.relation,
                    "location": well_formed(kinship.served.placement.location),
                    "differs": list(map(well_formed, kinship.differs)),
                }
        return {
            "skills": skills,
            "warnings": [well_formed(warning) for warning in snapshot.warnings],
        }


@dataclass(frozen=True, kw_only=True)
class Catalog(HostRequest[CatalogResult]):
    """The section for the system prompt."""

    format: Annotated[Format, About("how to write the entries")] = "xml"
    via: Annotated[Via, About("how the model loads a skill")] = "tool"
    budget: Budget = None
    query: Annotated[str, About("a request, whose best matches are cut last", "TEXT")] = ""

    def run(self, workspace: Workspace) -> CatalogResult:
        snapshot = self.reach.served(workspace)
        budget = snapshot.plan.settings.catalog_budget if self.budget is None else self.budget
        wording = Wording(self.format, self.via, INSTRUCTIONS[self.via])
        unlisted = self.reach.unlisted(snapshot)
        built = catalog_of(snapshot, wording, budget, unlisted)
        if self.query and (built.shortened or built.omitted):
            index = search_index_of(workspace, snapshot, of_all=False)
            best = index.best(self.query, len(snapshot.skills))
            matches = [match.skill.name for match in best if match.skill.name not in unlisted]
            built = build_catalog(snapshot, wording, budget, unlisted, matches)
        return {
            "text": built.text,
            "skills": [
                {"name": name, "description": description, "location": well_formed(location)}
                for name, description, location, _ in built.entries
            ],
            "shortened": list(built.shortened),
            "omitted": list(built.omitted),
            "revision": revision_of(snapshot, built),
            "budget": budget,
            "size": len(built.text or ""),
        }


@dataclass(frozen=True, kw_only=True)
class Tool(Request[ToolResult]):
    """The activation tool, with the catalog in its description."""

    style: Annotated[Style, About("the tool's name")] = "activate_skill"
    provider: Annotated[Provider, About("whose shape it has")] = "anthropic"
    budget: Budget = None

    def run(self, workspace: Workspace) -> ToolResult:
        snapshot = self.view(workspace.snapshot)
        budget = snapshot.plan.settings.catalog_budget if self.budget is None else self.budget
        return {"tool": deepcopy(tool_of(snapshot, self.style, self.provider, budget))}


def _listed(skill: Skill, snapshot: Snapshot, sources: Mapping[str, str]) -> ListedSkill:
    """`sources` names each synced source by the folder of its copies."""
    summary, root, folder = skill.summary, skill.placement.root, skill.placement.directory
    whole = entry_of(skill) if summary.model_invocable else None
    listed = entries_of(snapshot).get(skill.placement.location)
    return {
        "name": skill.name,
        "description": summary.description,
        "location": well_formed(skill.placement.location),
        "scope": root.scope,
        "kind": root.kind,
        "status": skill.status,
        "reason": skill.reason and well_formed(skill.reason),
        "modelInvocable": summary.model_invocable,
        "userInvocable": summary.user_invocable,
        "argumentHint": summary.argument_hint,
        "metadata": json.loads(summary.metadata),
        "source": next((sources[each] for each in sources if is_within(root.path, each)), None),
        "plugin": root.plugin or plugin_name(snapshot.plugins_around(folder), folder),
        "cut": catalog_cut(snapshot, skill.name) if skill.status == "active" else None,
        "tokens": {
            "catalog": estimate_tokens(entry_text(whole)) if whole else 0,
            "listed": estimate_tokens(entry_text(listed)) if listed else 0,
            "body": summary.body_tokens,
        },
    }
