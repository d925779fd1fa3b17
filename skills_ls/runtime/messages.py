"""Reads the text of a conversation, in whichever provider's shape it comes."""

import re
from collections.abc import Iterator, Mapping, Sequence

# A message in any shape that we know has one of these.
_KNOWN_KEYS = frozenset(
    {
        "content",
        "_content",  # VS Code's
        "c",  # VS Code's, as JSON
        "parts",
        "output",
        "text",
        "tool_calls",
        "function_call",
        "call_id",
        "summary",
        "action",
    }
)
# What a model wrote into a tool call is no copy that it was given.
_CALL_KEYS = frozenset({"input", "arguments", "args"})
_LINE_NUMBER = re.compile(r"(?m)^ *+L?\d++(?:\t|→|: ?|\| ?)")
_NAME_FIELD = re.compile(r"""(?m)^["']?name["']?:[ \t]++["']?([^\r\n"'#]{1,200})""")


def texts_of(message: object) -> Iterator[str]:
    """All the strings in a message, through blocks and tool results of any depth."""
    pending = [message]
    # An SDK's objects may hold each other. Each is kept, so that its id is not given to another.
    seen: dict[int, object] = {}
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            yield value
        elif id(value) not in seen:
            seen[id(value)] = value
            pending += reversed(_parts_of(value))


def is_readable(message: object) -> bool:
    """Whether it has a shape that we know, so that no text in it is missed."""
    return isinstance(message, str) or not _KNOWN_KEYS.isdisjoint(_fields_of(message))


def readings_of(text: str) -> set[str]:
    """`text` as it is, and without the line numbers that a tool for reading files adds."""
    return {text, _LINE_NUMBER.sub("", text)}


def names_in(text: str) -> set[str]:
    """The names of the skills whose frontmatter `text` may hold."""
    return {name.strip() for name in _NAME_FIELD.findall(text)}


def _parts_of(value: object) -> Sequence[object]:
    if isinstance(value, list | tuple):
        return value
    return [inner for key, inner in _fields_of(value).items() if key not in _CALL_KEYS]


def _fields_of(value: object) -> Mapping[str, object]:
    """A dictionary's items, or the attributes of an SDK's object."""
    if isinstance(value, Mapping):
        return value
    attributes = {} if isinstance(value, type) else getattr(value, "__dict__", {})
    return {key: inner for key, inner in attributes.items() if not str(key).startswith("_")}
