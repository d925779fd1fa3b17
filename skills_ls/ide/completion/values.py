"""Completion inside a value: the tools of a matcher, and the variables of a command."""

import re
from collections.abc import Iterator, Sequence

from skills_ls.ide.completion.items import Completion
from skills_ls.spec.hooks import COMMAND_VARIABLES
from skills_ls.spec.shapes import Command, Shape, ToolMatcher
from skills_ls.spec.tools import TOOLS
from skills_ls.text.edits import Span

_LAST_TOOL = re.compile(r"(?:\w*+[|, ])*+(\w*+)")
_LAST_VARIABLE = re.compile(r"\$\{?\w*+\Z")
_REST_OF_WORD = re.compile(r"\w*+")


def words_within(shapes: Sequence[Shape], text: str, typed: Span) -> Iterator[Completion]:
    """`typed` is the value up to the cursor, and `shapes` are those that it may have."""
    rest = _REST_OF_WORD.match(text, typed.end)
    end = rest.end() if rest else typed.end
    kinds = set(map(type, shapes))
    if ToolMatcher in kinds and (tool := _LAST_TOOL.fullmatch(text, *typed)):
        span = Span(tool.start(1), end)
        yield from (Completion(name, "tool", span, name, "", TOOLS[name]) for name in TOOLS)
    elif Command in kinds and (variable := _LAST_VARIABLE.search(text, *typed)):
        # Editors close a brace as it is typed.
        is_closed = "{" in variable[0] and text.startswith("}", end)
        span = Span(variable.start(), end + 1 if is_closed else end)
        for name, meaning in COMMAND_VARIABLES.items():
            yield Completion(name, "variable", span, name, "", meaning)
