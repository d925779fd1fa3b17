"""Under which keys a cursor stands in JSON or YAML that may be half typed."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from skills_ls.syntax.document import Document
from skills_ls.text.edits import Span

YAML_KEY = re.compile(r"(?P<indent>[ \t]*+(?:- ++)?)(?P<key>[\w-]++):(?P<value>[ \t].*|$)")
_JSON_TOKEN = re.compile(r'"(?:[^"\\\r\n]|\\.)*+"?|[\w.-]++|[\[\]{}:,]')


class Cursor(NamedTuple):
    keys: tuple[str, ...]
    """Those that it is nested under, outermost first. Lists add none."""
    is_on_key: bool
    span: Span
    """The word or string that it stands in, with any quotes; empty between two."""
    siblings: set[str]
    """The other keys of its object."""


@dataclass
class _Open:
    """An object or a list whose end has not come yet."""

    is_object: bool
    key: str | None = None
    """The key whose value is being read."""
    keys: set[str] = field(default_factory=set)


def json_cursor(text: str, offset: int) -> Cursor | None:
    """None outside all brackets."""
    stack: list[_Open] = []
    cursor, last_word = None, ""

    def here(span: Span) -> Cursor | None:
        keys = tuple(each.key for each in stack if each.key is not None)
        is_on_key = bool(stack) and stack[-1].is_object and stack[-1].key is None
        return Cursor(keys, is_on_key, span, stack[-1].keys) if stack else None

    for token in _JSON_TOKEN.finditer(text):
        is_word = token[0] not in "[]{}:,"
        is_own = is_word and token.start() <= offset <= token.end()
        if cursor is None and (is_own or token.start() >= offset):
            cursor = here(Span(*token.span()) if is_own else Span(offset, offset))
        if is_word:
            last_word = "" if is_own else token[0].strip('"')
        elif token[0] in "[{":
            stack.append(_Open(is_object=token[0] == "{"))
        elif token[0] in "]}":
            del stack[-1:]
        elif stack and stack[-1].is_object:
            stack[-1].key = last_word if token[0] == ":" else None
            if token[0] == ":":
                stack[-1].keys.add(last_word)
    return cursor or (here(Span(offset, offset)) if offset >= len(text.rstrip()) else None)


def yaml_cursor(document: Document, offset: int) -> Cursor:
    line = document.lines.span_at(offset)
    before, after = document.text[line.start : offset], document.text[offset : line.end]
    keys = yaml_parents(document, line, before)
    entry = YAML_KEY.match(before)
    word = word_around(before, after, offset)
    others = document.text[: word.start] + document.text[word.end :]
    # Every item of a list has the same keys.
    siblings = set() if len(keys) > 1 else set(re.findall(r"(\w++):", others))
    return Cursor((*keys, entry["key"]) if entry else tuple(keys), not entry, word, siblings)


def word_around(before: str, after: str, offset: int) -> Span:
    head, tail = re.match(r"[\w-]*\w|", before[::-1]), re.match(r"[\w-]*", after)
    return Span(offset - (head.end() if head else 0), offset + (tail.end() if tail else 0))


def yaml_parents(document: Document, line: Span, before: str) -> list[str]:
    """The keys that this line is nested under, outermost first."""
    depth = len(before) - len(before.lstrip(" \t-"))
    parents: list[str] = []
    for number in reversed(range(document.lines.line_of(line.start))):
        if not depth:
            break
        entry = YAML_KEY.match(document.lines.span(number).of(document.text))
        if entry and len(entry["indent"]) < depth:
            parents.insert(0, entry["key"])
            depth = len(entry["indent"])
    return parents
