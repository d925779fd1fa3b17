"""The `tools` and `call` operations, with which a host's loop needs to know nothing of skills."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any, Literal, NamedTuple

from skills_ls.index.snapshot import Snapshot
from skills_ls.operations.activation import Activate, ReadResource, ShellOutputs, bare_name
from skills_ls.operations.hosting import HostRequest
from skills_ls.operations.listing import Budget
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
    CatalogEntry,
    Format,
    Wording,
    offered,
    render_entries,
)
from skills_ls.runtime.tool import LOADS_A_SKILL, OPENING, Provider, shaped
from skills_ls.runtime.wrapper import defuse
from skills_ls.spec.limits import DESCRIPTION_LENGTH
from skills_ls.text.words import series, shorten
from skills_ls.workspace.state import Workspace
from skills_ls.workspace.views import catalog_of

CatalogIn = Literal["tool", "system"]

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
        return self.of(self.served(workspace))

    def of(self, snapshot: Snapshot) -> ToolsResult:
        budget = snapshot.plan.settings.catalog_budget if self.budget is None else self.budget
        room = budget
        while True:  # escapes and the list of names take room too
            result = self._within(snapshot, room)
            size = len(json.dumps(result["tools"], ensure_ascii=False))
            excess = size - budget - _ROOM_BEYOND_BUDGET
            if not budget or excess <= 0 or room == 1:
                return result
            room = max(room - max(excess // 2, 100), 1)

    def _within(self, snapshot: Snapshot, budget: int) -> ToolsResult:
        in_system = self.catalog_in == "system"
        opening = INSTRUCTIONS["tool"] if in_system else OPENING
        wording = Wording(self.format, "tool", opening, _HOW_TO_SEARCH)
        catalog = catalog_of(snapshot, wording, budget, self.unlisted(snapshot))
        is_offered = {
            "activate_skill": bool(catalog.entries or catalog.omitted),
            "read_skill_resource": bool(offered(snapshot)) or _has_files(snapshot),
            "search_skills": catalog.needs_search,
        }
        definitions = []
        for name, tool in MODEL_TOOLS.items():
            description, schema = tool.description, tool.schema()
            if name == "activate_skill":
                description = LOADS_A_SKILL if in_system else catalog.text or OPENING
                if not catalog.omitted:
                    schema["properties"]["name"]["enum"] = [e.name for e in catalog.entries]
            if is_offered.get(name, True):
                definitions.append(shaped(self.provider, name, description, schema))
        if self.provider == "gemini" and definitions:
            definitions = [{"functionDeclarations": definitions}]
        if in_system:
            return {"tools": definitions, "system": catalog.text}
        return {"tools": definitions}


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
        text = _search_text(result) if isinstance(request, Search) else _text(result)
        return {"text": text, "isError": not result.get("success", True), "result": result}

    def _request(self) -> HostRequest[Any]:
        name, given = self.tool, _as_object(self.input)
        if name == "Skill":
            name, given = "activate_skill", _from_command(given)
        if name not in MODEL_TOOLS:
            known = series(list(MODEL_TOOLS), "or")
            raise InvalidParams(f'There is no tool "{shorten(name, 100)}"; use {known}')
        skill = given.get("name")
        is_users = isinstance(skill, str) and bare_name(skill) in self.user_invoked
        hosts = {
            **vars(self),
            "invoked_by": "user" if is_users and name == "read_skill_resource" else None,
        }
        request = MODEL_TOOLS[name].request
        # Providers do not enforce a schema, so the model's other keys must not get through.
        values: dict[str, Any] = {
            key.attribute: given.get(key.name) if key.about.for_model else hosts.get(key.attribute)
            for key in keys_of(request)
            if key.name != "input"  # in `activate`, that is a line that the user typed
        }
        return request(**values)


def error_text(error: Error) -> str:
    near = ", ".join(f'"{name}"' for name in error["suggestions"])
    return f"{error['message']} Near names: {near}." if near else error["message"]


def _sentence(phrase: str) -> str:
    return f"{phrase[0].upper()}{phrase[1:]}."


def _has_files(snapshot: Snapshot) -> bool:
    """A skill that only the user may invoke has files to read too."""
    return any(s.status == "active" and s.placement.root.kind == "skill" for s in snapshot.skills)


def _as_object(given: object) -> Mapping[str, object]:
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


def _text(result: ActivateResult | ResourceResult) -> str:
    if "error" in result:
        return error_text(result["error"])
    if result["status"] == "needs-approval":
        return f'The skill "{result["commandName"]}" needs the user\'s approval, and lacks it.'
    if "base64" in result:
        return f"This is a binary file ({result.get('mimeType')}), which cannot be shown as text."
    # A bundled file must not pose as a skill that was activated.
    return str(result.get("content") or defuse(str(result.get("text") or "The file is empty.")))


def _search_text(result: SearchResult) -> str:
    if not result["skills"]:
        return "No skill has those words. Try others, or go on without a skill."
    entries = [
        CatalogEntry(skill["name"], shorten(skill["description"], DESCRIPTION_LENGTH), "")
        for skill in result["skills"]
    ]
    listed = render_entries(entries, "xml", located=False)
    return f"The nearest skills, best first. If one suits, load it with activate_skill.\n\n{listed}"
