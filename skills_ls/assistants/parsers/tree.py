"""What every modelled parser returns, or raises."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from skills_ls.assistants.causes import Cause
from skills_ls.assistants.model import DroppedError, Reason
from skills_ls.text.words import shorten


class Scalar(NamedTuple):
    """Text that a parser may yet take for a number, a date, a boolean or null if it is `plain`."""

    text: str
    plain: bool


class Table(dict[str, "Value"]):
    """A mapping by the text of its keys. The last of a repeated key stands."""

    repeated: tuple[str, ...] = ()
    has_collection_key = False


Value: TypeAlias = Scalar | Table | list["Value"]
NOTHING = Scalar("", plain=True)
Parser: TypeAlias = Callable[[str], Value]
"""Raises DroppedError for text that the real parser refuses."""


class PastLimitError(Exception):
    """The text is larger or deeper than we are willing to follow."""


def invalid(
    message: str, remedy: str, key: str | None = None, line: int | None = None
) -> DroppedError:
    return DroppedError(Reason(Cause.INVALID_YAML, "dropped", message, remedy, key), line=line)


def repeated(name: str, key: str | None) -> Reason:
    message = f"the key `{shorten(name, 40)}` appears twice"
    return Reason(Cause.DUPLICATE_KEY, "dropped", message, "Keep one of them.", key)
