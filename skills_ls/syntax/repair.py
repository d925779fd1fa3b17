"""Finds values that are invalid YAML only for want of quotes, and what their author meant."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from skills_ls.spec.agents import AGENT_FIELDS
from skills_ls.spec.fields import FIELDS
from skills_ls.syntax.compose import YamlError, compose
from skills_ls.text.edits import Span
from skills_ls.text.lines import LINE_END, line_spans
from skills_ls.text.words import nearest

KEY_LINE = re.compile(r"(?P<indent> *+(?:- ++)*+)(?P<key>\w[\w.\-]*+) *+:(?:[ \t]++|$)")
_ITEM_LINE = re.compile(r"(?P<indent> *+)- ++(?=\S)")
_BARE_ITEM = re.compile(r"""[*@`%"']|\w++\(""")
_RECURSIVE = re.compile(r"&([\w-]++) ++[\[{].*\*\1")
_COLON = re.compile(r":(?=\s|$)")
_COMMENT = re.compile(r"[ \t]#(?:\s|$)")
_BLOCK_HEADER = re.compile(r"[|>][-+0-9]{0,2}(?:[ \t]++#.*)?[ \t]*+$")
_PROPERTIES_ONLY = re.compile(r"(?:[&!]\S++[ \t]*+)++$")
_QUOTED = r""""[^"]*+"|'[^']*+'"""
_ESCAPED_WORD = (
    r"(?!\W*+[A-Z]:\\[^\\])"  # not a Windows path
    r'(?:[^\\]|\\["\\n]|\\u(?i:d[89ab][0-9a-f]{2})\\u(?i:d[c-f][0-9a-f]{2})'
    r"|\\u(?i:(?!d[89a-f])[0-9a-f]{4}))++"
)
_FIELD_START = re.compile(r"\s*+(?P<key>[A-Za-z][\w-]*+)\s*+(?P<sign>[:=\uff1a](?!//))?")
_DELIMITERS = ("'", '"', "[", "{")
_MOST_LINES_TRIED = 50
_INDICATORS = "`@*%&![]{}\"'|>,-?"


class Repair(NamedTuple):
    """A value that we read as text although YAML does not."""

    key: str
    span: Span
    """The whole value as written."""
    value: str
    culprit: Span
    """The colon, or the first character, that YAML trips over."""


class _Value(NamedTuple):
    key: str
    is_item: bool
    lines: list[Span]


def find_repairs(text: str, block: Span) -> list[Repair]:
    """The repairs for the YAML in `block`, which failed to parse as a whole."""
    anchors = set(re.findall(r"\s&([\w-]+)", block.of(text)))
    repairs = []
    for key, is_item, lines in _inline_values(text, block):
        span = _without_comment(text, lines)
        written = span.of(text)
        is_recursive = _RECURSIVE.match(written)
        if is_recursive or (written.startswith("*") and written[1:] in anchors):
            continue
        is_broken = _item_wants_quotes(written) if is_item else _wants_quotes(key, written)
        if is_broken and (culprit := _culprit(text, span)):
            repairs.append(Repair(key, span, _meaning(key, written), culprit))
    return repairs


def prose_read_as_map(text: str, key: str, span: Span) -> Repair | None:
    """The repair for text that starts on the line below its key and holds a colon."""
    first_word = KEY_LINE.match(text, span.start, span.end)
    colon = _COLON.search(text, span.start, span.end)
    if not colon or (first_word and first_word["key"] in FIELDS):
        return None
    return Repair(key, span, fold(span.of(text)), Span(*colon.span()))


def fold(written: str) -> str:
    """Join lines as YAML joins those of an unquoted value."""
    lines = "\n".join(line.strip(" \t") for line in LINE_END.split(written))
    return re.sub(r"\n(\n*)", lambda breaks: breaks[1] or " ", lines)


def _inline_values(text: str, block: Span) -> Iterator[_Value]:
    """Each value or list item that is text, with that text's lines."""
    lines = [line for line in line_spans(text, *block) if line.of(text).strip()]
    index, key = 0, ""
    while index < len(lines):
        line = lines[index]
        index += 1
        if not (entry := KEY_LINE.match(text, *line)):
            if (item := _ITEM_LINE.match(text, *line)) and text[item.end()] not in "[{&!#":
                first, indent = index, len(item["indent"])
                while index < len(lines) and _indent(lines[index].of(text)) > indent:
                    index += 1
                if index == first:
                    yield _Value(key, is_item=True, lines=[Span(item.end(), line.end)])
            continue
        key, indent = entry["key"], len(entry["indent"])
        rest = text[entry.end() : line.end]
        is_text_field = not indent and key in FIELDS and FIELDS[key].shape == "text"
        if rest.startswith("#") or _PROPERTIES_ONLY.match(rest) or not (rest or is_text_field):
            continue
        value = [Span(entry.end(), line.end)] if rest else []
        is_closed = _is_closed(text, value)
        while index < len(lines) and _continues(lines[index].of(text), indent, rest, is_closed):
            value.append(lines[index])
            is_closed = _is_closed(text, value)
            index += 1
        while value and value[-1].of(text).lstrip().startswith("# "):
            value.pop()
        is_list = value and not rest and value[0].of(text).lstrip().startswith("- ")
        if value and not is_list and not _BLOCK_HEADER.match(rest):
            value[0] = Span(value[0].end - len(value[0].of(text).lstrip(" \t")), value[0].end)
            yield _Value(key, is_item=False, lines=value)


def looks_like_field(line: str) -> bool:
    """Whether the line was meant to set a field, however it is indented, spelt or punctuated."""
    start = _FIELD_START.match(line)
    if start is None:
        return False
    key = start["key"]
    if "-" in key or "_" in key:
        return bool(nearest(key, FIELDS, limit=1, cutoff=0.85))
    # One word may as well start a sentence: "Context: a long report", "name the file".
    return (key in FIELDS or key in AGENT_FIELDS) and start["sign"] is not None


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))


def _continues(line: str, indent: int, opening: str, is_closed: bool) -> bool:
    """Whether `line` goes on with a value that starts with `opening`, after a key at `indent`."""
    stripped = line.lstrip(" \t")
    if is_closed:  # only an indented sentence can have been meant as more of it
        is_sentence = " " in stripped.rstrip() and not looks_like_field(line)
        return _indent(line) > indent and is_sentence
    if _indent(line) > indent:
        return True
    # libyaml lets a quoted or bracketed value go on in any column.
    is_new_entry = (
        KEY_LINE.match(line) or looks_like_field(line) or stripped.startswith(("#", "- "))
    )
    return opening.startswith(_DELIMITERS) and not is_new_entry


def _is_closed(text: str, value: list[Span]) -> bool:
    """Whether these lines are a whole, valid value in quotes or brackets."""
    if not value or len(value) > _MOST_LINES_TRIED:
        return False
    written = text[value[0].start : value[-1].end]
    return written.startswith(_DELIMITERS) and not _is_invalid(f"key: {written}\n")


def _without_comment(text: str, lines: list[Span]) -> Span:
    """` # note` on the last line is a comment, but ` #12` is part of the author's sentence."""
    start, last = lines[0].start, lines[-1]
    end = last.end
    is_quoted = text[start] in "'\"" and last.of(text).rstrip().endswith(text[start])
    if not is_quoted and (comment := _COMMENT.search(text, *last)):
        end = comment.start()
    return Span(start, start + len(text[start:end].rstrip(" \t\r\n")))


def _wants_quotes(key: str, written: str) -> bool:
    if not written or (written[0] not in _INDICATORS and not _COLON.search(written)):
        return False
    field = FIELDS.get(key)
    first, *others = LINE_END.split(written)
    if field and field.shape == "map":
        return False
    # Quotes would bury a misplaced key, or the items of a half-typed list, in a string.
    for line in others:
        entry = KEY_LINE.match(line.lstrip())
        if looks_like_field(line) or (entry and (not field or key == "name")):
            return False
    if first[0] in "[{" and not (field and field.shape == "text"):
        is_closed = first.count(first[0]) == first.count("]" if first[0] == "[" else "}")
        if others or not is_closed or first[0] == "{" or (field and first.endswith("]")):
            return False
    if others and first.startswith("- "):
        return False
    return _is_invalid(f"key: {written}\n")


def _item_wants_quotes(written: str) -> bool:
    """A glob, a package or a tool rule: `- **/*.ts`, `- @scope/name`, `- Bash(npm test: *)`.

    Or text that goes on after a quotation: `- "a" or "b"`.
    """
    return _BARE_ITEM.match(written) is not None and _is_invalid(f"- {written}\n")


def _is_invalid(yaml: str) -> bool:
    error = compose(yaml)
    return isinstance(error, YamlError) and not error.past_limit and "control" not in error.problem


def _culprit(text: str, span: Span) -> Span | None:
    first, second = text[span.start], text[span.start + 1 : span.start + 2]
    if first in _INDICATORS and (first not in "-?" or not second.strip()):
        return Span(span.start, span.start + 1)
    colon = _COLON.search(text, *span)
    return Span(*colon.span()) if colon else None


def _meaning(key: str, written: str) -> str:
    """The text meant: `"Use "it" now"` was meant to be quoted, and `"It" is "new"` was not."""
    text = fold(written)
    quote, inner = text[0], text[1:]
    if quote not in "'\"":
        return text
    is_list = key in FIELDS and FIELDS[key].shape == "list"
    if is_list and re.fullmatch(rf"(?:(?:{_QUOTED})[\s,]*+){{2,}}", text):
        return ", ".join(item[1:-1] for item in re.findall(_QUOTED, text))
    if quote not in inner:
        return inner
    if not inner.endswith(quote):
        return text
    inner = inner[:-1]
    closes_first_word = re.match(rf"[^{quote}]*[^\s(=\[{quote}]{quote}(?!\w)", inner)
    if closes_first_word and inner.count(quote) % 2 == 0 and f"\\{quote}" not in inner:
        return text
    return re.sub(r"\S++", _unescaped, inner) if quote == '"' else inner.replace("''", "'")


def _unescaped(word: re.Match[str]) -> str:
    """Escapes as JSON writes them were meant. In a word with any other, backslashes were."""
    if not re.fullmatch(_ESCAPED_WORD, word[0]):
        return word[0].replace('\\"', '"')
    return re.sub(r"(?:\\u....|\\.)++", lambda run: str(json.loads(f'"{run[0]}"')), word[0])
