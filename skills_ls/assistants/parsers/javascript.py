"""The YAML parsers of the JavaScript loaders, as one grammar with their differences named.

libyaml cannot stand in for them: they differ from it, and from each other, on tabs, on the
indentation of wrapped values, on what breaks a line and on what may follow a closing quote.
"""

import re
from dataclasses import dataclass
from typing import NoReturn

from skills_ls.assistants.model import DroppedError
from skills_ls.assistants.parsers import scalars, schemas
from skills_ls.assistants.parsers.tree import (
    NOTHING,
    PastLimitError,
    Scalar,
    Table,
    Value,
    invalid,
    repeated,
)
from skills_ls.spec.limits import FRONTMATTER_DEPTH, FRONTMATTER_NODES


@dataclass(frozen=True, slots=True, eq=False)
class Dialect:
    schema: schemas.Schema
    by_the_book: bool = False
    """Wrapped values must be indented and comments spaced, while any character or tag will do."""
    careless: bool = False
    """Tabs may precede a key, a key may follow a value on its line, and commas may repeat."""
    relaxed: bool = False
    """By the book, but keys may repeat or merge, and commas and closing brackets stand anywhere."""

    @property
    def is_yaml_package(self) -> bool:
        return self.by_the_book and not self.relaxed

    def __call__(self, text: str) -> Value:
        return _Reader(text, self).document()


JS_YAML_3 = Dialect(schemas.JS_YAML_3, careless=True)
JS_YAML_4 = Dialect(schemas.JS_YAML_4)
YAML_PACKAGE = Dialect(schemas.CORE, by_the_book=True)
CLAUDE_CODE_YAML = Dialect(schemas.CORE, by_the_book=True, relaxed=True)

_WHITESPACE = " \t\n\v\f\r\xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(
    map(chr, range(0x2000, 0x200B))
)


def trimmed(text: str) -> str:
    """`text` without the blanks that JavaScript trims, which are not Python's."""
    return text.strip(_WHITESPACE)


def _plain_line(stops: str) -> re.Pattern[str]:
    word = rf"(?:[^ \t\n:{stops}]++|:(?![ \t\r\n{stops}]))++"
    return re.compile(rf"(?!#){word}(?:[ \t]++(?!#){word})*+")


_PLAIN_LINE = {False: _plain_line(""), True: _plain_line(r",\[\]{}")}
_GAP = re.compile(r"(?:[ \t\n]++|#.*+)*+")
_BLANKS = re.compile(r"[ \t]*+")
_SPACES = re.compile(" *+")
_WRAP = re.compile(r"[ \t]*+\n(?:[ \t]*+\n)*+( *+)[ \t]*+")
_MARKER = re.compile(r"(?:---|\.\.\.)[ \t\n]")
_MARKER_LINE = re.compile("\n" + _MARKER.pattern)
_QUOTED = {
    "'": re.compile(r"'((?:[^']++|'')*+)'"),
    '"': re.compile(r'"((?:[^"\\]++|\\.)*+)"', re.DOTALL),
}
_BLOCK_HEADER = re.compile(r"([|>](?:[-+][1-9]?|[1-9][-+]?)?)(?:[ \t]++(?:#.*+)?)?\n")
_ANCHOR_NAME = re.compile(r"[^ \t\n,\[\]{}]*+")
_TAG = re.compile(r"!(?:<[^ \t\n>]++>|(?:!(?![ \t\n]))?[-\w#;/?:@&=+$.~*'()%]*+)", re.ASCII)
_TAG_KINDS = {
    "!!int": "number",
    "!!float": "number",
    "!!bool": "boolean",
    "!!null": "null",
    "!!timestamp": "date",
    "!!seq": "list",
    "!!map": "mapping",
}
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f]")

_QUOTE = "Put the whole value in quotes."
_INDENT = "Indent it with spaces, further than its key."


class _Reader:
    """Reads one document. `parent` is always the column of the enclosing block collection."""

    def __init__(self, text: str, dialect: Dialect) -> None:
        text = text.removeprefix("\ufeff").replace("\r\n", "\n")
        self.text = (text if dialect.is_yaml_package else text.replace("\r", "\n")) + "\n"
        self.dialect = dialect
        self.at = self.line_start = self.depth = self.merged_keys = 0
        self.indent = self.end_of(_SPACES, 0)
        self.key: str | None = None
        self.anchors: dict[str, Value] = {}

    def document(self) -> Value:
        if not self.dialect.by_the_book and "\0" in self.text:
            self.refuse_character()
        self.skip()
        if self.at_marker() and self.next == "-":
            self.at += len("---")
        value = self.block_node(-1, may_nest=True)
        self.skip()
        while self.at_marker() and self.next == ".":
            self.at += len("...")
            self.skip()
        if self.next:
            self.refuse_rest()
        return value

    # Block collections

    def block_node(self, parent: int, *, may_nest: bool, under_key: bool = False) -> Value:
        """The node after a key's colon or a dash; `may_nest` lets a collection start right here."""
        may_nest |= self.skip()
        start, line = self.at, self.line_start
        anchor, tag = self.properties() if self.is_inside(parent) else (None, None)
        if self.line_start != line:
            may_nest, start = True, self.at
        has_properties = self.at != start
        value: Value
        if not self.is_inside(parent):
            flush = under_key and self.indent == parent and self.at_indicator("-")
            value = self.sequence(flush=True) if flush else NOTHING
        elif self.next in "|>":
            value = self.block_scalar(parent)
        elif may_nest and not has_properties and self.at_indicator("-"):
            value = self.sequence(flush=False)
        elif may_nest and not has_properties and self.at_indicator("?"):
            value = self.mapping()
        else:
            line, indent = self.line_start, self.indent
            value = self.content(parent, in_flow=False)
            may_nest |= has_properties and self.dialect is JS_YAML_4
            if may_nest and self.line_start == line and self.at_colon():
                self.at, self.indent = start, indent
                if has_properties:  # They were the first key's.
                    return self.mapping()
                value = self.mapping()
        return self.marked(value, anchor, tag)

    def mapping(self) -> Table:
        column = self.enter()
        table, merged = Table(), Table()
        while True:
            self.refuse_tab()
            line = self.line_start
            key, value = self.entry(column)
            if key == Scalar("<<", plain=True) and not self.dialect.is_yaml_package:
                merged.update(self.merge(value))
            else:
                self.store(table, key, value)
            if not self.has_sibling(column, line) or self.at_indicator("-"):
                break
        self.depth -= 1
        return Table(merged | table)

    def entry(self, column: int) -> tuple[Value, Value]:
        if self.at_indicator("?"):
            self.at += 1
            key = self.block_node(column, may_nest=True, under_key=True)
            self.skip()
            if not (self.indent == column and self.at_indicator(":")):
                return key, NOTHING
            self.at += 1
            return key, self.block_node(column, may_nest=True, under_key=True)
        line, start = self.line_start, self.at
        key = self.flow_node(column, in_flow=False)
        is_missing = self.at == start and not self.dialect.by_the_book
        if is_missing or self.line_start != line or not self.at_colon():
            self.refuse("a line is neither `key: value` nor part of the value above it", _INDENT)
        if self.depth == 1 and isinstance(key, Scalar):
            self.key = key.text
        self.at = self.end_of(_BLANKS, self.at) + 1
        return key, self.block_node(column, may_nest=False, under_key=True)

    def sequence(self, *, flush: bool) -> list[Value]:
        column = self.enter()
        items = []
        while True:
            self.refuse_tab()
            line = self.line_start
            self.at += 1
            items.append(self.block_node(column, may_nest=True))
            if not self.has_sibling(column, line, same_line=False) or not self.at_indicator("-"):
                break
        if not flush and self.next and self.indent >= column and not self.at_marker():
            self.refuse_rest()
        self.depth -= 1
        return items

    def has_sibling(self, column: int, line: int, *, same_line: bool = True) -> bool:
        """Move to what follows an entry that began on `line`; is it at that entry's column?"""
        self.skip()
        if not self.next or self.at_marker():
            return False
        if self.dialect.by_the_book:
            crowded = not self.starts_line()
        else:
            crowded = self.line_start == line and not (same_line and self.dialect.careless)
        if crowded or self.indent > column:
            self.refuse_rest()
        return self.indent == column

    def merge(self, value: Value) -> Table:
        merged = Table()
        for source in reversed(value if isinstance(value, list) else [value]):
            if not isinstance(source, Table):
                self.refuse("`<<` can only merge mappings", "Remove the `<<` key.")
            self.merged_keys += len(source)
            if self.merged_keys > FRONTMATTER_NODES:
                raise PastLimitError
            merged.update(source)
        return merged

    def store(self, table: Table, key: Value, value: Value) -> None:
        if isinstance(key, Scalar):
            name = key.text
        elif self.dialect.by_the_book:
            return
        elif isinstance(key, list):  # js-yaml turns every key into a string.
            name = ",".join(item.text if isinstance(item, Scalar) else "{}" for item in key)
        else:
            name = "{}"
        if name in table and not self.dialect.relaxed:
            raise DroppedError(repeated(name, self.key))
        table[name] = value

    # Flow collections

    def flow_node(self, parent: int, *, in_flow: bool) -> Value:
        anchor, tag = self.properties()
        return self.marked(self.content(parent, in_flow=in_flow), anchor, tag)

    def content(self, parent: int, *, in_flow: bool) -> Value:
        first = self.next
        if first in ("[", "{"):
            return self.flow_collection(parent, outermost=not in_flow)
        if first in _QUOTED:
            return self.quoted(parent)
        if first == "*":
            name = self.anchor_name()
            if name not in self.anchors:
                self.refuse("an unquoted value cannot start with `*`", _QUOTE)
            return self.anchors[name]
        return self.plain(parent, in_flow=in_flow)

    def flow_collection(self, parent: int, *, outermost: bool) -> Value:
        closer = "]" if self.next == "[" else "}"
        self.enter()
        self.at += 1
        table = Table()
        items: list[Value] = []
        while self.flow_skip(parent, outermost) != closer:
            if self.next == "," and not self.dialect.careless:
                self.refuse("a list in brackets has an empty item", _QUOTE)
            key, value = self.flow_entry(parent, closer, outermost)
            if closer == "}":
                self.store(table, key, NOTHING if value is None else value)
            else:
                items.append(key if value is None else Table({"": value}))
            if self.flow_skip(parent, outermost) == ",":
                self.at += 1
            elif self.next != closer:
                self.refuse(f"a value in brackets lacks a comma or its `{closer}`", _QUOTE)
        self.at += 1
        self.depth -= 1
        return table if closer == "}" else items

    def flow_entry(self, parent: int, closer: str, outermost: bool) -> tuple[Value, Value | None]:
        by_the_book = self.dialect.by_the_book
        explicit = self.at_indicator("?", in_flow=by_the_book)
        if explicit:
            self.at += 1
            self.flow_skip(parent, outermost)
        line = self.line_start
        key = self.flow_node(parent, in_flow=True)
        following = self.flow_skip(parent, outermost)
        may_wrap = explicit or (by_the_book and closer == "}")
        if following != ":" or (self.line_start != line and not may_wrap):
            return key, None
        self.at += 1
        self.flow_skip(parent, outermost)
        return key, self.flow_node(parent, in_flow=True)

    def flow_skip(self, parent: int, outermost: bool) -> str:
        if self.skip() and self.next and self.dialect.by_the_book:
            closes = outermost and self.next in "]}"
            is_free = self.dialect.relaxed and self.next in ",]}"
            if self.indent + closes <= parent and not is_free:
                self.refuse("a line inside brackets is not indented", _INDENT)
        return self.next

    # Scalars

    def plain(self, parent: int, *, in_flow: bool) -> Scalar:
        pattern = _PLAIN_LINE[in_flow]
        if self.next in ",[]{}&!|>%@`" or self.at_indicator("-?", in_flow=in_flow):
            return NOTHING
        start = end = self.at
        while not _MARKER.match(self.text, end) or self.text[end - 1] != "\n":
            if not (line := pattern.match(self.text, end)):
                break
            self.move(line.end())
            wrap = _WRAP.match(self.text, self.at)
            if not wrap or len(wrap[1]) <= parent or self.unindented_line(wrap[0], parent):
                break
            end = wrap.end()
        return Scalar(scalars.folded(self.printable(self.text[start : self.at])), plain=True)

    def quoted(self, parent: int) -> Scalar:
        quote = self.next
        match = _QUOTED[quote].match(self.text, self.at)
        written = match[0] if match else self.text[self.at : -1]
        if match and (cut := self.unindented_line(written, parent)):
            written = written[: cut.start()]
        # The `yaml` package takes a last quote for the closing one, even if it is escaped.
        is_closed = self.dialect.is_yaml_package and len(written) > 1 and written[-1] == quote
        if match and written != match[0] and not is_closed:
            self.refuse("a quoted value goes on in a line that is not indented", _INDENT)
        if not (match or is_closed) or _MARKER_LINE.search(written):
            self.refuse("a quote is never closed", "Close the quote.")
        source = self.printable(written[1:-1], _CONTROL)
        self.move(self.at + len(written))
        if quote == "'":
            return Scalar(scalars.folded(source).replace("''", "'"), plain=False)
        try:
            return Scalar(scalars.unescaped(source), plain=False)
        except ValueError as escape:
            remedy = "Double the backslash, or use single quotes."
            self.refuse(f"`{escape}` is not an escape that double quotes allow", remedy)

    def block_scalar(self, parent: int) -> Scalar:
        header = _BLOCK_HEADER.match(self.text, self.at)
        if not header:
            self.refuse(f"text follows `{self.next}` on the same line", _QUOTE)
        digit = header[1].strip("|>+-")
        margin = parent + int(digit or 1)
        known = bool(digit)
        lines = []
        at = header.end()
        while at < len(self.text):
            line = self.text[at : self.text.index("\n", at)]
            spaces = len(line) - len(line.lstrip(" "))
            margin = margin if known else max(margin, spaces)
            if spaces < len(line):
                known = True
                if spaces < margin:
                    if line[spaces] == "\t" and self.dialect.by_the_book:
                        self.refuse("a line is indented with a tab", "Indent with spaces.")
                    break
            lines.append(self.printable(line[margin:]))
            at += len(line) + 1
        self.move(at - 1)
        return Scalar(scalars.block_text(header[1], lines), plain=False)

    def unindented_line(self, source: str, parent: int) -> re.Match[str] | None:
        if not self.dialect.by_the_book or parent < 0:
            return None
        return re.search(rf"\n {{0,{parent}}}+[^ \n]", source)

    def printable(self, source: str, refused: re.Pattern[str] = _UNPRINTABLE) -> str:
        if not self.dialect.by_the_book and refused.search(source):
            self.refuse_character()
        return source

    # Anchors and tags

    def properties(self) -> tuple[str | None, str | None]:
        anchor = tag = None
        line = self.line_start
        while self.line_start == line:
            if self.next == "&" and anchor is None:
                anchor = self.anchor_name()
            elif tag is None and (match := _TAG.match(self.text, self.at)):
                tag, self.at = match[0], match.end()
            else:
                break
            if self.next not in (" \t\n," if self.dialect.by_the_book else " \t\n,[]{}"):
                self.refuse("an unquoted value cannot start with `&` or `!`", _QUOTE)
            self.skip()
        return anchor, tag

    def anchor_name(self) -> str:
        start = self.at + 1
        self.at = self.end_of(_ANCHOR_NAME, start)
        if self.at == start:
            self.refuse(f"an unquoted value cannot start with `{self.text[start - 1]}`", _QUOTE)
        return self.text[start : self.at]

    def marked(self, value: Value, anchor: str | None, tag: str | None) -> Value:
        if tag:
            is_text = tag == "!" or (tag == "!!str" and isinstance(value, Scalar))
            if isinstance(value, Scalar):
                value = Scalar(value.text, plain=tag in _TAG_KINDS)
            fits = is_text or _TAG_KINDS.get(tag) == self.dialect.schema.kind(value)
            if not fits and not self.dialect.by_the_book:
                self.refuse("an unquoted value cannot start with `!`", _QUOTE)
        if anchor:
            self.anchors[anchor] = value
        return value

    # Position

    @property
    def next(self) -> str:
        return self.text[self.at : self.at + 1]

    def end_of(self, pattern: re.Pattern[str], start: int) -> int:
        match = pattern.match(self.text, start)
        return match.end() if match else start

    def move(self, to: int) -> bool:
        """Go forward; return whether that changed the line."""
        last_break = self.text.rfind("\n", self.at, to)
        self.at = to
        if last_break >= 0:
            self.line_start = last_break + 1
            self.indent = self.end_of(_SPACES, self.line_start) - self.line_start
        return last_break >= 0

    def skip(self) -> bool:
        """Pass blanks and comments; return whether that changed the line."""
        if self.next == "#" and self.dialect.by_the_book and self.text[self.at - 1] not in " \t\n":
            self.refuse("a comment has no space before its `#`", "Put a space before the `#`.")
        return self.move(self.end_of(_GAP, self.at))

    def enter(self) -> int:
        self.depth += 1
        if self.depth > FRONTMATTER_DEPTH:
            raise PastLimitError
        return self.at - self.line_start

    def starts_line(self) -> bool:
        return self.end_of(_BLANKS, self.line_start) == self.at

    def is_inside(self, parent: int) -> bool:
        if not self.next or self.at_marker():
            return False
        return self.indent > parent or not self.starts_line()

    def at_marker(self) -> bool:
        return self.at == self.line_start and _MARKER.match(self.text, self.at) is not None

    def at_indicator(self, signs: str, *, in_flow: bool = False) -> bool:
        pair = self.text[self.at : self.at + 2]
        return pair[1:] != "" and pair[0] in signs and pair[1] in " \t\r\n" + ",[]{}" * in_flow

    def at_colon(self) -> bool:
        colon = self.end_of(_BLANKS, self.at)
        return self.text[colon : colon + 2] in (": ", ":\t", ":\n", ":\r")

    # Refusals

    def refuse_tab(self) -> None:
        if not self.dialect.careless and "\t" in self.text[self.line_start : self.at]:
            self.refuse("a line is indented with a tab", "Indent with spaces.")

    def refuse_character(self) -> NoReturn:
        self.refuse("the frontmatter holds a control character", "Remove the character.")

    def refuse_rest(self) -> NoReturn:
        if self.at_marker():
            self.refuse("a marker ends the YAML before the frontmatter ends", "Remove that line.")
        if self.starts_line():
            self.refuse("a line's indentation fits nothing above it", "Line it up, with spaces.")
        if self.next == ":":
            self.refuse("an unquoted value holds `: `", _QUOTE)
        self.refuse(f"YAML cannot read a value from `{self.next}` onwards", _QUOTE)

    def refuse(self, message: str, remedy: str) -> NoReturn:
        raise invalid(message, remedy, self.key, self.text.count("\n", 0, self.at))
