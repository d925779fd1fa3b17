"""The `tools` and `call` operations, with which a host's loop needs to know nothing of skills."""

import json
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import KW_ONLY, dataclass, replace
from typing import Annotated, Any, NamedTuple

from skills_ls.index.snapshot import Snapshot
from skills_ls.operations.activation import Activate, ReadResource, ShellOutputs
from skills_ls.operations.hosting import HostRequest
from skills_ls.operations.listing import Budget
from skills_ls.operations.opening import bare_name
from skills_ls.operations.request import About, InvalidParams, keys_of
from skills_ls.operations.results import (
    ActivateResult,
    CallResult,
    Error,
    ResourceResult,
    SearchResult,
    ToolsResult,
)
from skills_ls.operations.search import Search
from skills_ls.runtime.catalog import (
    INSTRUCTIONS,
    Catalog,
    CatalogEntry,
    Format,
    Wording,
    offered,
    render_entries,
)
from skills_ls.runtime.tool import LOADS_A_SKILL, OPENING, CatalogIn, Definition, Provider, shaped
from skills_ls.runtime.wrapper import defuse
from skills_ls.spec.limits import DESCRIPTION_LENGTH
from skills_ls.text.words import series, shorten
from skills_ls.workspace.state import Workspace
from skills_ls.workspace.views import catalog_of

_ROOM_BEYOND_BUDGET = 3000
_HOW_TO_SEARCH = "Unless a listed skill suits the task, look for one with the search_skills tool."


class ModelTool(NamedTuple):
    """Its parameters are the fields of `request` that are marked `for_model`."""

    request: type[HostRequest[Any]]
    description: str
    required: tuple[str, ...]

    def schema(self) -> dict[str, Any]:
        properties = {
            key.name: {**key.shape.schema, "description": _sentence(key.about.help)}
            for key in keys_of(self.request)
            if key.about.for_model
        }
        return {
            "type": "object",
            "properties": properties,
            "required": list(self.required),
            "additionalProperties": False,
        }


MODEL_TOOLS: Mapping[str, ModelTool] = {
    "activate_skill": ModelTool(Activate, OPENING, ("name",)),
    "read_skill_resource": ModelTool(
        ReadResource,
        "Reads a file that belongs to a skill, when the skill's instructions call for it.",
        ("name", "path"),
    ),
    "search_skills": ModelTool(
        Search,
        "Finds skills for a task among all that are installed, also those that the catalog leaves "
        "out. It matches words and does not translate, so give it keywords and not the user's "
        "sentence. Load the one that suits with activate_skill.",
        ("query",),
    ),
}


@dataclass(frozen=True, kw_only=True)
class Tools(HostRequest[ToolsResult]):
    """All the tools that a model needs to use skills. Pass its calls of them to `call`."""

    provider: Annotated[Provider, About("whose shape they have")] = "anthropic"
    budget: Budget = None
    catalog_in: Annotated[CatalogIn, About("where the catalog goes")] = "tool"
    format: Annotated[Format, About("how to write the catalog's entries")] = "xml"

    def run(self, workspace: Workspace) -> ToolsResult:
        return self.of(self.reach.served(workspace))

    def of(self, snapshot: Snapshot) -> ToolsResult:
        def define(catalog: Catalog) -> list[Definition]:
            tools = self._definitions(snapshot, catalog, can_activate=bool(catalog.text))
            if catalog.entries and not catalog.omitted:
                tools[0].schema["properties"]["name"]["enum"] = [e.name for e in catalog.entries]
            return tools

        return self._within_budget(snapshot, self.reach.unlisted(snapshot), define)

    def lasting(
        self, snapshot: Snapshot, unlisted: frozenset[str], more: Sequence[Definition]
    ) -> ToolsResult:
        """For a whole conversation. No enum binds the model, as skills come within its reach later:
        those for files that are opened, and those that the user has invoked.
        """
        has_skills = any(skill.status == "active" for skill in snapshot.skills)

        def define(catalog: Catalog) -> list[Definition]:
            tools = self._definitions(snapshot, catalog, can_activate=has_skills)
            return [*tools, *more] if _has_files(snapshot) else tools

        return self._within_budget(snapshot, unlisted, define)

    def _within_budget(
        self,
        snapshot: Snapshot,
        unlisted: frozenset[str],
        define: Callable[[Catalog], list[Definition]],
    ) -> ToolsResult:
        in_system = self.catalog_in == "system"
        opening = INSTRUCTIONS["tool"] if in_system else OPENING
        wording = Wording(self.format, "tool", opening, _HOW_TO_SEARCH)
        budget = snapshot.plan.settings.catalog_budget if self.budget is None else self.budget
        room = budget
        while True:  # escapes and the list of names take room too
            catalog = catalog_of(snapshot, wording, room, unlisted)
            tools = [shaped(self.provider, *deepcopy(each)) for each in define(catalog)]
            if self.provider == "gemini" and tools:
                tools = [{"functionDeclarations": tools}]
            excess = len(json.dumps(tools, ensure_ascii=False)) - budget - _ROOM_BEYOND_BUDGET
            if not budget or excess <= 0 or room == 1:
                return {"tools": tools, "system": catalog.text} if in_system else {"tools": tools}
            room = max(room - max(excess // 2, 100), 1)

    def _definitions(
        self, snapshot: Snapshot, catalog: Catalog, can_activate: bool
    ) -> list[Definition]:
        is_offered = {
            "activate_skill": can_activate or bool(catalog.omitted),
            "read_skill_resource": bool(offered(snapshot)) or _has_files(snapshot),
            "search_skills": catalog.needs_search,
        }
        descriptions = {name: tool.description for name, tool in MODEL_TOOLS.items()}
        in_system = self.catalog_in == "system"
        descriptions["activate_skill"] = LOADS_A_SKILL if in_system else catalog.text or OPENING
        return [
            Definition(name, descriptions[name], tool.schema())
            for name, tool in MODEL_TOOLS.items()
            if is_offered[name]
        ]


@dataclass(frozen=True)
class Call(HostRequest[CallResult]):
    """Carries out a model's call of one of the `tools`. Its mistakes are results, not errors."""

    tool: Annotated[str, About("the tool's name")]
    input: Annotated[object, About("what the model passed")] = None
    _: KW_ONLY
    loaded: Annotated[Sequence[str], About("a copy in the conversation", "DIGEST")] = ()
    approved: Annotated[str | None, About("the digest that the user approved", "DIGEST")] = None
    user_invoked: Annotated[
        Sequence[str], About("a skill that the user invoked, whose files may be read", "NAME")
    ] = ()
    shell_outputs: ShellOutputs = None

    def run(self, workspace: Workspace) -> CallResult:
        self.view(workspace.snapshot)  # a bad `folder` is the host's mistake
        try:
            request = self._request()
            result = request.run(workspace)
        except InvalidParams as error:
            return {"text": f"{error}.", "isError": True, "result": None}
        text = search_text(result) if isinstance(request, Search) else result_text(result)
        return {"text": text, "isError": not result.get("success", True), "result": result}

    def _request(self) -> HostRequest[Any]:
        request = replace(
            model_request(self.tool, self.input), folder=self.folder, files=self.files
        )
        if isinstance(request, Activate):
            return replace(
                request,
                loaded=self.loaded,
                approved=self.approved,
                shell_outputs=self.shell_outputs,
            )
        if isinstance(request, ReadResource):
            is_users = bare_name(request.name) in self.user_invoked
            return replace(
                request, approved=self.approved, invoked_by="user" if is_users else "model"
            )
        return request


def model_request(tool: str, written: object) -> HostRequest[Any]:
    """Providers do not enforce a schema, so the model's other keys must not get through."""
    given = as_object(written)
    if tool == "Skill":
        tool, given = "activate_skill", _from_command(given)
    if tool not in MODEL_TOOLS:
        known = series(list(MODEL_TOOLS), "or")
        raise InvalidParams(f'There is no tool "{shorten(tool, 100)}"; use {known}')
    request = MODEL_TOOLS[tool].request
    keys = (key for key in keys_of(request) if key.about.for_model)
    values: dict[str, Any] = {key.attribute: given.get(key.name) for key in keys}
    return request(**values)


def error_text(error: Error) -> str:
    near = ", ".join(f'"{name}"' for name in error["suggestions"])
    return f"{error['message']} Near names: {near}." if near else error["message"]


def _sentence(phrase: str) -> str:
    return f"{phrase[0].upper()}{phrase[1:]}."


def _has_files(snapshot: Snapshot) -> bool:
    """A skill that only the user may invoke has files to read too."""
    return any(s.status == "active" and s.placement.root.kind == "skill" for s in snapshot.skills)


def as_object(given: object) -> Mapping[str, object]:
    if isinstance(given, str):  # as OpenAI sends it
        try:
            given = json.loads(given or "{}")
        except (ValueError, RecursionError):
            raise InvalidParams("The tool's input is not valid JSON") from None
    if given and not isinstance(given, Mapping):
        raise InvalidParams("The tool's input must be a JSON object")
    return given if isinstance(given, Mapping) else {}


def _from_command(given: Mapping[str, object]) -> Mapping[str, object]:
    """The input of a tool in the `Skill` style, where arguments may follow the name."""
    if not isinstance(command := given.get("command") or given.get("skill"), str):
        raise InvalidParams("`command` must be a skill's name")
    name, _, arguments = command.strip().partition(" ")
    return {"name": name, "arguments": arguments or given.get("args")}


def result_text(result: ActivateResult | ResourceResult) -> str:
    if "error" in result:
        return error_text(result["error"])
    if result["status"] == "needs-approval":
        return f'The skill "{result["commandName"]}" needs the user\'s approval, and lacks it.'
    if "base64" in result:
        return f"This is a binary file ({result.get('mimeType')}), which cannot be shown as text."
    # A bundled file must not pose as a skill that was activated.
    return str(result.get("content") or defuse(str(result.get("text") or "The file is empty.")))


def search_text(result: SearchResult) -> str:
    if not result["skills"]:
        return "No skill has those words. Try others, or go on without a skill."
    entries = [
        CatalogEntry(skill["name"], shorten(skill["description"], DESCRIPTION_LENGTH), "")
        for skill in result["skills"]
    ]
    listed = render_entries(entries, "xml", located=False)
    return f"The nearest skills, best first. If one suits, load it with activate_skill.\n\n{listed}"
