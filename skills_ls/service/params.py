"""Validates an operation's JSON at the edge, so that nothing untyped goes further."""

import os
from collections.abc import Collection, Mapping
from typing import Any, TypeVar, cast

from skills_ls.index.snapshot import Snapshot
from skills_ls.text.escape import well_formed
from skills_ls.text.paths import path_from_uri
from skills_ls.text.words import series

Choice = TypeVar("Choice", bound=str)


class InvalidParams(ValueError):
    """A request is malformed. The message names the key."""


class Params:
    """One request's object. `null` counts as absent."""

    def __init__(self, given: object, keys: Collection[str]) -> None:
        if given is None or given == []:  # Lua sends an empty table as a list
            given = {}
        if not isinstance(given, Mapping):
            raise InvalidParams("the argument must be one JSON object")
        self._given: dict[str, Any] = {k: v for k, v in given.items() if v is not None}
        for key in self._given:
            if key not in keys and key != "folder":
                raise InvalidParams(f"unknown key `{key}`; use {series([*keys, 'folder'], 'or')}")

    def __contains__(self, key: str) -> bool:
        return key in self._given

    def text(self, key: str, default: str | None = None) -> str:
        """Required, unless it has a default."""
        value = self._given.get(key, default)
        if not isinstance(value, str):
            raise InvalidParams(f"`{key}` {'is required' if value is None else 'must be a string'}")
        return well_formed(value)

    def choice(self, key: str, choices: tuple[Choice, ...]) -> Choice:
        """The first choice is the default."""
        value = self._given.get(key, choices[0])
        if value not in choices:
            raise InvalidParams(f"`{key}` must be {series(choices, 'or')}")
        return cast("Choice", value)

    def number(self, key: str, default: int) -> int:
        value = self._given.get(key, default)
        if type(value) not in (int, float) or value < 0 or value % 1 != 0:
            raise InvalidParams(f"`{key}` must be a whole number, 0 or more")
        return int(value)

    def flag(self, key: str) -> bool:
        value = self._given.get(key, False)
        if not isinstance(value, bool):
            raise InvalidParams(f"`{key}` must be true or false")
        return value

    def items(self, key: str, kinds: tuple[type, ...], what: str) -> list[Any]:
        value = self._given.get(key, [])
        if value == {}:  # and some Lua encoders send an empty list as an object
            return []
        if not isinstance(value, list | tuple) or not all(isinstance(v, kinds) for v in value):
            raise InvalidParams(f"`{key}` must be a list of {what}")
        return list(value)

    def path(self, key: str) -> str | None:
        """An absolute path, given as such or as a `file:` URI."""
        if key not in self:
            return None
        path = path_from_uri(written := self.text(key)) or written
        if not os.path.isabs(path) or "\0" in path:
            raise InvalidParams(f"`{key}` must be an absolute path or a file URI")
        return os.path.normpath(path)

    def view(self, snapshot: Snapshot) -> Snapshot:
        """The snapshot, narrowed to `folder` if the request names one."""
        if (path := self.path("folder")) is None:
            return snapshot
        if (folder := snapshot.plan.folder_of(os.path.realpath(path))) is None:
            raise InvalidParams(f"`folder` must be a workspace folder, which {path} is not")
        return snapshot.narrowed(folder)
