"""The shapes that a JSON or YAML value may have. Rules, completion and hover all read them."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal


@dataclass(frozen=True, eq=False)
class Shape:
    """On its own, any value."""

    meaning: str = ""
    """Markdown, for the key that holds it."""
    _: KW_ONLY
    is_optional_data: bool = False
    """A value of another type is passed over, and the rest of the file is used."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Text(Shape):
    values: tuple[str, ...] = ()
    """The only ones allowed, if there are any."""
    pattern: str = ""
    needs: str = ""
    """The pattern in words, to follow "takes". With a pattern, `values` are only suggestions."""
    may_grow: bool = False
    """New releases add to `values`, so a word that is near none of them may be right."""
    most_characters: int | None = None
    takes_any_scalar: bool = False
    """A number or a boolean is read as text."""


class Command(Text):
    """A command line or an argument, in which the host replaces its variables."""


class ToolMatcher(Text):
    """The names of tools, as in `Edit|Write`, or a regular expression for them."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Path(Text):
    """A path from the plugin's root, or in a marketplace's `source` from the marketplace's."""

    to: Literal["file", "folder", "plugin", "any"] = "any"
    suffixes: tuple[str, ...] = ()
    needs_dot: bool = True
    """It must start with `./`."""
    may_be_dot: bool = False
    may_be_url: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class Number(Shape):
    is_positive: bool = False


class Boolean(Shape):
    pass


class Events(Shape):
    """A map from Claude Code's hook events to handlers. A rule of its own checks it by `HOOKS`."""


@dataclass(frozen=True, eq=False, kw_only=True)
class ListOf(Shape):
    item: Shape


@dataclass(frozen=True, eq=False, kw_only=True)
class Object(Shape):
    keys: Mapping[str, Shape] = field(default_factory=dict)
    required: tuple[str, ...] = ()
    one_of: tuple[str, ...] = ()
    """Exactly one of these keys must be there."""
    others: Shape | None = None
    """The shape of any other key's value. None where other keys mean nothing."""
    other_keys: Text | None = None
    """What those keys must look like."""
    is_closed: bool = False
    """An unknown key makes it invalid, unless a newer release knows it."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Either(Shape):
    options: tuple[Shape, ...]
    """The value's type picks one."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Tagged(Shape):
    """An object whose other keys depend on the value of one."""

    tag: str
    variants: Mapping[str, Object]
    default: str | None = None


def one_or_more(meaning: str, *shapes: Shape, or_else: Shape | None = None) -> Either:
    """One of the shapes, or a list of them."""
    listed = ListOf(item=Either(options=shapes) if len(shapes) > 1 else shapes[0])
    return Either(meaning, options=(*shapes, listed, *filter(None, [or_else])))


def texts(meaning: str = "") -> ListOf:
    return ListOf(meaning, item=Text())


def free_object(meaning: str = "") -> Object:
    return Object(meaning, others=Shape())
