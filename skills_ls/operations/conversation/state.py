"""What a host keeps for a conversation. It is a stored format: a change needs a new version."""

import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, is_dataclass
from types import UnionType
from typing import Any, Literal, Union, cast, get_args, get_origin

from skills_ls.index.summary import fingerprint
from skills_ls.operations.request import InvalidParams
from skills_ls.runtime.catalog import Format
from skills_ls.runtime.tool import CatalogIn, Provider

VERSION = 1

Need = Literal["approval", "shell", "fork", "script"]


@dataclass
class Options:
    """What the host said at `start`."""

    provider: Provider = "anthropic"
    catalog_in: CatalogIn = "tool"
    format: Format = "xml"
    budget: int | None = None
    folder: str | None = None
    can: list[str] = field(default_factory=list)
    tool_names: dict[str, str] = field(default_factory=dict)


@dataclass
class Loaded:
    """A skill that the model has been given."""

    version: str
    digest: str
    """Of the copy in the conversation. Empty once compaction has dropped that."""
    arguments: str
    is_users: bool
    """The user invoked it, so the model may read it again even if it may not invoke it."""


@dataclass
class Pending:
    """What the host was asked for, so that its answer counts for nothing else."""

    kind: Need
    event: str
    about: str


@dataclass
class Turn:
    """All that ends with the next `user` event."""

    granted: dict[str, str] = field(default_factory=dict)
    """The version of each skill whose `allowed-tools` hold, by name."""
    denied: list[str] = field(default_factory=list)
    """The rules themselves, since they must outlast an edit or the removal of their skill."""
    declined: list[str] = field(default_factory=list)


@dataclass
class State:
    options: Options = field(default_factory=Options)
    tools: str = ""
    """A hash of the tools that the host has."""
    roots: list[str] = field(default_factory=list)
    """The skill roots between the workspace and the files that were worked on."""
    called_for: list[str] | None = None
    """The skills whose `paths` those files matched. None if the host never names files."""
    unannounced: list[str] = field(default_factory=list)
    """The skills that files have brought within reach, of which the model has yet to hear."""
    loaded: dict[str, Loaded] = field(default_factory=dict)
    """By name, the oldest first."""
    approved: list[str] = field(default_factory=list)
    """Versions of skills."""
    turn: Turn = field(default_factory=Turn)
    pending: Pending | None = None
    depth: int = 0
    """How many forks lie between this conversation and the user's."""
    task: str = ""
    """A hash of a fork's prompt."""


def dump(state: State) -> dict[str, object]:
    """One string inside, which no host's JSON library reorders, or turns from `[]` into `{}`."""
    data = json.dumps(asdict(state), separators=(",", ":"))
    return {"version": VERSION, "data": data, "checksum": short_hash(data)}


def load(given: Mapping[str, object]) -> State:
    version, data = given.get("version"), given.get("data")
    if isinstance(version, int | float) and version != VERSION:
        raise InvalidParams(f"`state` has version {version}, and this release reads {VERSION}")
    damaged = InvalidParams("`state` is damaged; start a new conversation without it")
    if version != VERSION or not isinstance(data, str) or given.get("checksum") != short_hash(data):
        raise damaged
    try:
        state = cast("State", _as_a(State, json.loads(data)))
        paths = os.fsencode("".join([state.options.folder or "", *state.roots]))
    except (RecursionError, ValueError):
        raise damaged from None
    if b"\0" in paths:
        raise damaged
    return state


def _as_a(kind: Any, value: object) -> object:
    """The JSON value as one of the types above. Raises ValueError if it has another shape."""
    origin, inner = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):  # each union here is with None
        return None if value is None else _as_a(inner[0], value)
    if origin is list and isinstance(value, list):
        return [_as_a(inner[0], item) for item in value]
    if origin is dict and isinstance(value, dict):
        return {key: _as_a(inner[1], item) for key, item in value.items()}
    if isinstance(kind, type) and is_dataclass(kind):
        kinds = {each.name: each.type for each in fields(kind)}
        if isinstance(value, dict) and value.keys() == kinds.keys():
            return kind(**{name: _as_a(kinds[name], item) for name, item in value.items()})
    elif type(value) is kind or (origin is Literal and value in inner):
        return value
    raise ValueError(f"not a {kind}")


def short_hash(text: str) -> str:
    return fingerprint(text.encode(errors="surrogatepass"))[:24]
