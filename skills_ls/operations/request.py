"""The base of every operation. Validation, flags and schemas derive from a request's fields."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import MISSING, dataclass, fields
from functools import cache, reduce
from operator import or_
from types import NoneType
from typing import Annotated, Any, Generic, Literal, NamedTuple, Self, TypeVar, get_args, get_origin

from skills_ls.index.snapshot import Snapshot
from skills_ls.text.escape import well_formed
from skills_ls.text.paths import path_from_uri
from skills_ls.text.words import series
from skills_ls.workspace.state import Workspace

Result_co = TypeVar("Result_co", bound=Mapping[str, object], covariant=True)
Path = str | os.PathLike[str]


class InvalidParams(ValueError):
    """A request is malformed. The message names the key."""


class About(NamedTuple):
    """What a field's type does not say. It stands beside the type, in `Annotated`."""

    help: str
    metavar: str | None = None
    flag: str | None = None
    """Its spelling on the command line, if not the usual one. Empty if it has none there."""
    for_model: bool = False
    """Whether a model's tool call may set it."""


# Each generated method costs start-up time, and a base class needs neither of these.
@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Request(ABC, Generic[Result_co]):
    """Making one validates it, so `run` can rely on its fields. `None` counts as absent."""

    folder: Annotated[Path | None, About("only this one of several workspaces", "DIR")] = None

    @abstractmethod
    def run(self, workspace: Workspace) -> Result_co: ...

    @property
    def needs_library(self) -> bool:
        """Whether it reads skills that are never served. That takes a walk of the workspace."""
        return False

    @property
    def needs_every_skill(self) -> bool:
        """False if it reads the few skills that it needs from the disk, and so needs no scan."""
        return True

    @property
    def changes_files(self) -> bool:
        """Such requests must run in the order in which they came."""
        return False

    def __post_init__(self) -> None:
        for key in keys_of(type(self)):
            object.__setattr__(self, key.attribute, key.checked(getattr(self, key.attribute)))

    @classmethod
    def from_json(cls, given: object) -> Self:
        if given is None or given == []:  # Lua sends an empty table as a list
            given = {}
        if not isinstance(given, Mapping):
            raise InvalidParams("the argument must be one JSON object")
        keys = {key.name: key for key in keys_of(cls)}
        for name, value in given.items():
            if value is not None and name not in keys:
                raise InvalidParams(f"unknown key `{name}`; use {series(list(keys), 'or')}")
            if value is not None and not keys[name].is_anchored(value):
                raise InvalidParams(f"`{name}` must be {keys[name].shape.words}")
        return cls(**{key.attribute: given.get(name) for name, key in keys.items()})

    def view(self, snapshot: Snapshot) -> Snapshot:
        """The snapshot, narrowed to `folder` if the request names one."""
        return narrowed(snapshot, self.folder)


def narrowed(snapshot: Snapshot, given: Path | None) -> Snapshot:
    if given is None:
        return snapshot
    if (folder := snapshot.plan.folder_of(os.path.realpath(given))) is None:
        raise InvalidParams(f"`folder` must be a workspace folder, which {given} is not")
    return snapshot.narrowed(folder)


def existing(location: Path) -> str:
    """For a request's `location`."""
    if not os.path.lexists(location):
        raise InvalidParams(f"`location` must exist, which {location} does not")
    return os.fspath(location)


class ParameterType(NamedTuple):
    """What a field of one type takes."""

    words: str
    schema: Mapping[str, Any]
    accepts: Callable[[Any], bool]
    tidy: Callable[[Any], object] = lambda value: value


class Key(NamedTuple):
    """One field of a request, as the doors see it."""

    name: str
    """In JSON, such as `invokedBy`."""
    attribute: str
    """In Python, such as `invoked_by`."""
    shape: ParameterType
    about: About
    default: object
    is_positional: bool

    @property
    def is_required(self) -> bool:
        return self.default is MISSING

    def checked(self, value: object) -> object:
        if value is None and self.is_required:
            raise InvalidParams(f"`{self.name}` is required")
        if value is None or value is self.default:
            return self.default
        if not self.shape.accepts(value):
            raise InvalidParams(f"`{self.name}` must be {self.shape.words}")
        return self.shape.tidy(value)

    def is_anchored(self, value: object) -> bool:
        """False for a relative path, which means nothing to a server in another folder."""
        if self.shape is not _PATH or not isinstance(value, str):
            return True
        return os.path.isabs(path_from_uri(value) or value)


@cache
def keys_of(request: type[Request[Any]]) -> tuple[Key, ...]:
    """In the order of the fields, but with `folder` last."""
    keys = []
    for field in sorted(fields(request), key=lambda field: field.name == "folder"):
        annotation, about = get_args(field.type)
        name = re.sub(r"_(.)", lambda found: found[1].upper(), field.name)
        shape = _shape_of(annotation)
        keys.append(Key(name, field.name, shape, about, field.default, not field.kw_only))
    return tuple(keys)


def _shape_of(annotation: Any) -> ParameterType:
    if NoneType in get_args(annotation):
        annotation = reduce(or_, [each for each in get_args(annotation) if each is not NoneType])
    if get_origin(annotation) is not Literal:
        return _SHAPES[annotation]
    choices = get_args(annotation)
    schema = {"type": "string", "enum": list(choices)}
    return ParameterType(series(choices, "or"), schema, lambda value: value in choices)


def _is_text(value: object) -> bool:
    return isinstance(value, str)


def _is_count(value: Any) -> bool:
    return type(value) in (int, float) and value >= 0 and value % 1 == 0


def _is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike) and "\0" not in _written(value)


def _written(path: Path) -> str:
    return path_from_uri(os.fspath(path)) or os.fspath(path)


def _absolute(path: Path) -> str:
    return os.path.abspath(_written(path))


def _list_of(words: str, item: ParameterType) -> ParameterType:
    def accepts(value: object) -> bool:
        # Some Lua encoders send an empty list as an object.
        return value == {} or (isinstance(value, list | tuple) and all(map(item.accepts, value)))

    schema = {"type": "array", "items": item.schema}
    return ParameterType(
        f"a list of {words}", schema, accepts, lambda value: tuple(map(item.tidy, value))
    )


def _object_of(words: str, item: ParameterType) -> ParameterType:
    def accepts(value: object) -> bool:
        return value == [] or (
            isinstance(value, Mapping) and all(map(item.accepts, value.values()))
        )

    def tidy(value: Any) -> object:
        return {key: item.tidy(inner) for key, inner in dict(value).items()}

    return ParameterType(words, {"type": "object"}, accepts, tidy)


_TEXT = ParameterType("a string", {"type": "string"}, _is_text, well_formed)
_PATH = ParameterType("an absolute path or a file URI", {"type": "string"}, _is_path, _absolute)
_ANY = ParameterType("a JSON value", {}, lambda _: True)
_MESSAGE = ParameterType("", {}, lambda value: not isinstance(value, int | float | list | NoneType))

# The types that a field may have, besides a `Literal` of strings. Each may be `| None`.
_SHAPES: Mapping[object, ParameterType] = {
    str: _TEXT,
    int: ParameterType("a whole number, 0 or more", {"type": "integer"}, _is_count, int),
    bool: ParameterType(
        "true or false", {"type": "boolean"}, lambda value: isinstance(value, bool)
    ),
    object: _ANY,
    Path: _PATH,
    Sequence[str]: _list_of("strings", _TEXT),
    Sequence[Path]: _list_of("paths or file URIs", _PATH._replace(tidy=_written)),
    Sequence[object]: _list_of("strings or objects", _MESSAGE),
    Mapping[str, str]: _object_of("an object whose values are strings", _TEXT),
    Mapping[str, object]: _object_of("an object", _ANY),
}
