"""The two tools that a model gets: one activates a skill, the other reads its files."""

from collections.abc import Mapping

from mcp import MCPError, types
from mcp.server import ServerRequestContext

from skills_ls.index.snapshot import Snapshot
from skills_ls.mcp.consent import NotApproved, explain, with_consent
from skills_ls.mcp.cursors import require_no_cursor
from skills_ls.mcp.resources import contents_of
from skills_ls.mcp.session import Session
from skills_ls.mcp.uris import uri_of
from skills_ls.service import activation
from skills_ls.service.request import InvalidParams
from skills_ls.service.results import ActivateResult, ResourceResult
from skills_ls.service.views import tool_of

# Some hosts show the model the structured content. These keys would repeat the body there, or
# flood it with a binary file, so they travel in `_meta`.
_FOR_THE_HOST = ("messages", "delegation", "base64")
_HOST_KEY = "skills-ls/host"
_IMAGES = ("image/png", "image/jpeg", "image/gif", "image/webp")

_HARMLESS = types.ToolAnnotations(read_only_hint=True, open_world_hint=False)
_READER = types.Tool(
    name="read_skill_resource",
    description="Reads a file that belongs to a skill, when the skill's instructions call for it.",
    input_schema={
        "type": "object",
        "properties": {
            "name": {"type": "string", "description": "The skill's name."},
            "path": {"type": "string", "description": "Relative to the skill's directory."},
        },
        "required": ["name", "path"],
        "additionalProperties": False,
    },
    annotations=_HARMLESS,
)


def tools_of(snapshot: Snapshot) -> list[types.Tool]:
    tool = tool_of(snapshot, "activate_skill", "mcp", snapshot.plan.settings.catalog_budget)
    if tool:
        return [types.Tool(**tool, annotations=_HARMLESS), _READER]
    # A skill that only the user may invoke has files too.
    active = (skill for skill in snapshot.skills if skill.status == "active")
    return [_READER] if any(skill.placement.root.kind == "skill" for skill in active) else []


async def list_tools(
    session: Session, _: object, params: types.PaginatedRequestParams | None
) -> types.ListToolsResult:
    require_no_cursor(params)
    return types.ListToolsResult(tools=await session.run(lambda ws: tools_of(ws.snapshot)))


async def call_tool(
    session: Session, context: ServerRequestContext, params: types.CallToolRequestParams
) -> types.CallToolResult | types.InputRequiredResult:
    def only(*keys: str) -> dict[str, object]:
        """Hosts do not enforce the schema, and a model must not set `approved` or `invokedBy`."""
        return {key: (params.arguments or {}).get(key) for key in keys}

    try:
        if params.name == "activate_skill":
            request = only("name", "arguments")
            loaded = await with_consent(session, context, params, activation.Activate, request)
            return loaded if isinstance(loaded, types.InputRequiredResult) else _activated(loaded)
        if params.name == _READER.name:
            request = only("name", "path")
            request["invokedBy"] = session.reader_of(request["name"])
            read = await with_consent(session, context, params, activation.ReadResource, request)
            if isinstance(read, types.InputRequiredResult):
                return read
            return _read(read, str(request["path"]))
    except InvalidParams as error:
        return types.CallToolResult(content=[types.TextContent(text=str(error))], is_error=True)
    except NotApproved as error:
        answer = {"status": "needs-approval", "success": False, "commandName": error.name}
        return _result({**answer, "message": str(error)}, types.TextContent(text=str(error)))
    raise MCPError(types.INVALID_PARAMS, f"There is no tool {params.name!r}.")


def _activated(answer: ActivateResult) -> types.CallToolResult:
    text = answer["content"] if answer["success"] else explain(answer["error"])
    return _result(answer, types.TextContent(text=text))


def _read(answer: ResourceResult, path: str) -> types.CallToolResult:
    if "base64" not in answer:
        text = answer["text"] if answer["success"] else explain(answer["error"])
        return _result(answer, types.TextContent(text=text))
    if (kind := answer["mimeType"]) in _IMAGES:
        return _result(answer, types.ImageContent(data=answer["base64"], mime_type=kind))
    contents = contents_of(answer, uri_of(answer["commandName"], path))
    return _result(answer, types.EmbeddedResource(resource=contents))


def _result(answer: Mapping[str, object], block: types.ContentBlock) -> types.CallToolResult:
    withheld = {key: answer[key] for key in _FOR_THE_HOST if key in answer}
    return types.CallToolResult(
        content=[block],
        structured_content={key: value for key, value in answer.items() if key not in withheld},
        is_error=not answer["success"],
        _meta={_HOST_KEY: withheld} if withheld else None,
    )
