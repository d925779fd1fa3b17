"""The `tools` and `call` operations, as MCP tools."""

import unicodedata
from collections.abc import Mapping
from typing import Any

from mcp import MCPError, types
from mcp.server import ServerRequestContext

from skills_ls.index.snapshot import Snapshot
from skills_ls.mcp.consent import NotApproved, with_consent
from skills_ls.mcp.cursors import require_no_cursor
from skills_ls.mcp.hosts import Habits, habits_of
from skills_ls.mcp.resources import contents_of
from skills_ls.mcp.session import Session
from skills_ls.mcp.uris import uri_of
from skills_ls.operations.results import CallResult
from skills_ls.operations.tools import MODEL_TOOLS, Tools
from skills_ls.text.escape import xml_attribute
from skills_ls.text.media import MODEL_IMAGES
from skills_ls.text.words import shorten

INSTRUCTIONS = (
    "Skills: instructions that the user installed for particular tasks. Before you start a task, "
    "look for one in activate_skill's description, or with search_skills if you have that tool, "
    "and load it with activate_skill."
)

# Some hosts show the model the structured content. These keys would repeat the body there, or
# flood it with a binary file, so they travel in `_meta`.
_FOR_THE_HOST = ("messages", "delegation", "base64")
_HOST_KEY = "skills-ls/host"

_HARMLESS = types.ToolAnnotations(read_only_hint=True, open_world_hint=False)
# Without this, Claude Code shows its model only a tool's name, and so no catalog.
_NOT_DEFERRED = {"anthropic/alwaysLoad": True}


def tools_of(snapshot: Snapshot, habits: Habits | None = None) -> list[types.Tool]:
    request, budget = Tools(provider="mcp"), snapshot.plan.settings.catalog_budget
    if habits and (longest := habits.longest_description):
        budget = min(budget or longest, longest)
        while True:
            request = Tools(provider="mcp", format="compact", budget=budget)
            sizes = [_length_in_host(tool["description"]) for tool in request.of(snapshot)["tools"]]
            if (excess := max(sizes, default=0) - longest) <= 0:
                break
            budget -= excess // 2 + 1
    tools = request.of(snapshot)["tools"]
    return [types.Tool(**tool, annotations=_HARMLESS, _meta=_NOT_DEFERRED) for tool in tools]


async def list_tools(
    session: Session, context: ServerRequestContext, params: types.PaginatedRequestParams | None
) -> types.ListToolsResult:
    require_no_cursor(params)
    habits = habits_of(context)
    return types.ListToolsResult(tools=await session.run(lambda ws: tools_of(ws.snapshot, habits)))


async def call_tool(
    session: Session, context: ServerRequestContext, params: types.CallToolRequestParams
) -> types.CallToolResult | types.InputRequiredResult:
    if params.name not in MODEL_TOOLS:
        raise MCPError(types.INVALID_PARAMS, f"There is no tool {params.name!r}.")
    given = params.arguments or {}
    try:
        answer = await with_consent(session, context, params, params.name, given)
    except NotApproved as error:
        refused = {"status": "needs-approval", "success": False, "commandName": error.name}
        answer = {"text": str(error), "isError": True, "result": {**refused, "message": str(error)}}
    if isinstance(answer, types.InputRequiredResult):
        return answer

    result = answer["result"] or {}
    # A host that takes the structured content in place of the content would lose an image.
    is_plain = session.content_only or habits_of(context).prefers_structured or "base64" in result
    withheld = {key: result[key] for key in result if is_plain or key in _FOR_THE_HOST}
    return types.CallToolResult(
        content=_content(answer, given),
        structured_content={key: result[key] for key in result if key not in withheld} or None,
        is_error=answer["isError"],
        _meta={_HOST_KEY: withheld} if withheld else None,
    )


def _content(answer: CallResult, given: Mapping[str, Any]) -> list[types.ContentBlock]:
    result = answer["result"] or {}
    if "base64" in result and result["mimeType"] in MODEL_IMAGES:
        return [types.ImageContent(data=result["base64"], mime_type=result["mimeType"])]
    if "base64" in result:
        uri = uri_of(result["commandName"], given["path"])
        return [types.EmbeddedResource(resource=contents_of(result, uri))]
    blocks: list[types.ContentBlock] = [types.TextContent(text=answer["text"])]
    if delegation := result.get("delegation"):
        wish = (
            f'This skill asks to be run by a subagent, of the kind "'
            f'{xml_attribute(shorten(delegation["agent"], 100))}". If you can start one, give it '
            "the skill's text as its task. If not, follow the skill yourself."
        )
        blocks.append(types.TextContent(text=wish))
    return blocks


def _length_in_host(text: str) -> int:
    """Claude Code spells `…` as three dots, and counts an emoji as two characters."""
    return len(unicodedata.normalize("NFKC", text).encode("utf-16-le", "replace")) // 2
