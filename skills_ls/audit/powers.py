"""The kinds of power, and the words that present them."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

Kind = Literal[
    "tools",
    "hook",
    "mcp-server",
    "shell-on-load",
    "download-and-run",
    "credentials",
    "outside-write",
    "hidden-text",
    "network",
    "install",
    "binary",
    "script",
]

# In the order of a report: first what happens without a question.
TITLES: Mapping[Kind, str] = {
    "tools": "Pre-approves tools",
    "hook": "Starts hooks",
    "mcp-server": "Starts MCP servers",
    "shell-on-load": "Runs as it loads",
    "download-and-run": "Runs what it fetches or decodes",
    "credentials": "Reads credentials",
    "outside-write": "Writes outside the project",
    "hidden-text": "Holds hidden text",
    "network": "Contacts hosts",
    "install": "Installs or runs packages",
    "binary": "Ships binaries",
    "script": "Ships scripts",
}

NOTHING_LISTED = "Nothing was recognised. That does not make it safe."
LIMITS = (
    "This list is no verdict. It cannot see what plain words ask of the model, what a package or "
    "another program does, or what code puts together as it runs."
)
UNKNOWN_HOST = "(a host chosen at run time)"

Fact = tuple[Kind, str]
"""A kind and its detail."""


class Power(NamedTuple):
    kind: Kind
    detail: str
    line: int = 1
    path: str = ""
    """From the skill's folder, with forward slashes."""
    is_unrestricted: bool = False
    is_comment: bool = False


def in_order(powers: Iterable[Power]) -> list[Power]:
    """By kind, each with only its first line in a file."""
    first: dict[tuple[Kind, str, str], Power] = {}
    for power in powers:
        first.setdefault((power.kind, power.detail, power.path), power)
    ranks = {kind: rank for rank, kind in enumerate(TITLES)}
    return sorted(first.values(), key=lambda power: ranks[power.kind])
