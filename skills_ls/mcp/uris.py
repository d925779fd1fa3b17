"""`skill://<name>/<path>`, and `skill://plugin+<plugin>/<name>/<path>` for `<plugin>:<name>`.

A `+` in a name is percent-encoded, so no skill's subfolder can pass for a plugin's skill.
"""

import re
from urllib.parse import quote, unquote

from mcp import MCPError, types

_URI = re.compile(r"skill://(?:plugin\+([^/]*)/)?([^/]*)/?(.*)", re.DOTALL)


def uri_of(name: str, path: str = "") -> str:
    plugin, colon, own = name.rpartition(":")
    prefix = f"plugin+{quote(plugin, safe='')}/" if colon else ""
    below = f"/{quote(path, errors='replace')}" if path else ""
    return f"skill://{prefix}{quote(own, safe='')}{below}"


def parse_uri(uri: str) -> tuple[str, str]:
    """The skill's name and the path in it, neither of them checked yet."""
    if not (parts := _URI.fullmatch(uri)):
        raise MCPError(types.INVALID_PARAMS, "The URI must be skill://<name>/<path>.")
    plugin, own, path = parts.groups()
    return unquote(own if plugin is None else f"{plugin}:{own}"), unquote(path)
