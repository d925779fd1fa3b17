"""Only `skills/list` comes in pages, so any other cursor is not one of ours."""

from mcp import MCPError, types

_MARK = "after:"


def cursor_after(name: str) -> str:
    return _MARK + name


def name_before(cursor: str | None) -> str:
    """Empty for the first page."""
    if cursor and not cursor.startswith(_MARK):
        raise _unknown()
    return (cursor or "").removeprefix(_MARK)


def require_no_cursor(params: types.PaginatedRequestParams | None) -> None:
    if params and params.cursor:
        raise _unknown()


def _unknown() -> MCPError:
    return MCPError(types.INVALID_PARAMS, "This server did not give out that cursor.")
