"""The operations that describe all skills: `list`, `catalog` and `tool`."""

from copy import deepcopy
from typing import get_args

from skills_ls.index.snapshot import Skill
from skills_ls.runtime.catalog import INSTRUCTIONS, Format, Via, entry_of, entry_text
from skills_ls.runtime.tool import Provider, Style
from skills_ls.service.params import Params
from skills_ls.service.results import CatalogResult, ListedSkill, ListResult, ToolResult
from skills_ls.service.views import catalog_of, revision_of, tool_of
from skills_ls.service.workspace import Workspace
from skills_ls.text.escape import well_formed
from skills_ls.text.tokens import estimate_tokens


def list_skills(workspace: Workspace, given: object) -> ListResult:
    snapshot = Params(given, ()).view(workspace.snapshot)
    return {
        "skills": [_listed(skill) for skill in snapshot.skills],
        "warnings": [well_formed(warning) for warning in snapshot.warnings],
    }


def catalog(workspace: Workspace, given: object) -> CatalogResult:
    params = Params(given, ("format", "via", "budget"))
    snapshot = params.view(workspace.snapshot)
    form: Format = params.choice("format", get_args(Format))
    via: Via = params.choice("via", get_args(Via))
    budget = params.number("budget", snapshot.plan.settings.catalog_budget)
    built = catalog_of(snapshot, form, via, budget, INSTRUCTIONS[via])
    return {
        "text": built.text,
        "skills": [
            {"name": name, "description": description, "location": well_formed(location)}
            for name, description, location in built.entries
        ],
        "shortened": list(built.shortened),
        "omitted": list(built.omitted),
        "revision": revision_of(snapshot),
        "budget": budget,
        "size": len(built.text or ""),
    }


def tool(workspace: Workspace, given: object) -> ToolResult:
    params = Params(given, ("style", "provider", "budget"))
    snapshot = params.view(workspace.snapshot)
    style: Style = params.choice("style", get_args(Style))
    provider: Provider = params.choice("provider", get_args(Provider))
    budget = params.number("budget", snapshot.plan.settings.catalog_budget)
    return {"tool": deepcopy(tool_of(snapshot, style, provider, budget))}


def _listed(skill: Skill) -> ListedSkill:
    summary, root = skill.summary, skill.placement.root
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
        "tokens": {
            "catalog": estimate_tokens(entry_text(entry_of(skill))) * summary.model_invocable,
            "body": summary.body_tokens,
        },
    }
