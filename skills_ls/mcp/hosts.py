"""What particular MCP hosts do with our answers. `python -m tests.oracle.mcp_hosts` checks it."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from mcp.server import ServerRequestContext


class Habits(NamedTuple):
    longest_description: int | None = None
    """It cuts a tool's description there."""
    prefers_structured: bool = False
    """It gives its model a result's `structuredContent`, as JSON, in place of the `content`."""
    fills: Literal["any argument", "one word each", "required arguments"] = "any argument"
    """How it passes what the user types after a prompt's name."""


# By the name that each gives in `clientInfo`.
_KNOWN: Mapping[str, Habits] = {
    "claude-code": Habits(4096, prefers_structured=True, fills="one word each"),  # 2.1.358
    "codex-mcp-client": Habits(prefers_structured=True),  # 0.177.3
    "fastmcp": Habits(prefers_structured=True),  # the client in Pydantic AI 2.85.0
    "gemini-cli-mcp-client": Habits(fills="required arguments"),  # 0.72.0
}


def habits_of(context: ServerRequestContext) -> Habits:
    params = context.session.client_params
    return _KNOWN.get(params.client_info.name if params else "", Habits())
