"""Reads the collections of a YAML document, with their anchors and tags."""

import re

from skills_ls.assistants.model import DroppedError
from skills_ls.assistants.parsers.javascript import scalars
from skills_ls.assistants.parsers.javascript.cursor import (
    BLANKS,
    INDENT_IT,
    QUOTE_IT,
    Cursor,
    Dialect,
)
from skills_ls.assistants.parsers.tree import (
    NOTHING,
    PastLimitError,
    Scalar,
    Table,
    Value,
    repeated,
)
from skills_ls.spec.limits import FRONTMATTER_NODES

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


class Reader(Cursor):
    """`parent` is always the column of the enclosing block collection."""

    def __init__(self, text: str, dialect: Dialect) -> None:
        super().__init__(text, dialect)
        self.anchors: dict[str, Value] = {}
        self.merged_keys = 0

    def document(self) -> Value:
        if not self.dialect.follows_spec and "\0" in self.text:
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
            is_at_key_column = under_key and self.indent == parent and self.at_indicator("-")
            value = self.sequence(is_at_key_column=True) if is_at_key_column else NOTHING
        elif self.next in "|>":
            value = scalars.block_scalar(self, parent)
        elif may_nest and not has_properties and self.at_indicator("-"):
            value = self.sequence(is_at_key_column=False)
        elif may_nest and not has_properties and self.at_indicator("?"):
            value = self.mapping()
        else:
            line, indent = self.line_start, self.indent
            value = self.content(parent, in_flow=False)
            may_nest |= has_properties and self.dialect.is_js_yaml_4
            if may_nest and self.line_start == line and self.at_colon():
                self.at, self.indent = start, indent  # It was a key, so read it again as one.
                if has_properties:  # The anchor or tag belongs to that key.
                    return self.mapping()
                value = self.mapping()
        return self.with_properties(value, anchor, tag)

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
        is_missing = self.at == start and not self.dialect.follows_spec
        if is_missing or self.line_start != line or not self.at_colon():
            self.refuse("a line is neither `key: value` nor part of the value above it", INDENT_IT)
        if self.depth == 1 and isinstance(key, Scalar):
            self.key = key.text
        self.at = self.end_of(BLANKS, self.at) + 1
        return key, self.block_node(column, may_nest=False, under_key=True)

    def sequence(self, *, is_at_key_column: bool) -> list[Value]:
        column = self.enter()
        items = []
        while True:
            self.refuse_tab()
            line = self.line_start
            self.at += 1
            items.append(self.block_node(column, may_nest=True))
            if not self.has_sibling(column, line, same_line=False) or not self.at_indicator("-"):
                break
        if not is_at_key_column and self.next and self.indent >= column and not self.at_marker():
            self.refuse_rest()
        self.depth -= 1
        return items

    def has_sibling(self, column: int, line: int, *, same_line: bool = True) -> bool:
        """Move to what follows an entry that began on `line`; is it at that entry's column?"""
        self.skip()
        if not self.next or self.at_marker():
            return False
        if self.dialect.follows_spec:
            crowded = not self.starts_line()
        else:
            crowded = self.line_start == line and not (same_line and self.dialect.is_js_yaml_3)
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
        elif self.dialect.follows_spec:
            return
        elif isinstance(key, list):  # js-yaml turns every key into a string.
            name = ",".join(item.text if isinstance(item, Scalar) else "{}" for item in key)
        else:
            name = "{}"
        if name in table and not self.dialect.is_claude_code:
            raise DroppedError(repeated(name, self.key))
        table[name] = value

    # Flow collections

    def flow_node(self, parent: int, *, in_flow: bool) -> Value:
        anchor, tag = self.properties()
        return self.with_properties(self.content(parent, in_flow=in_flow), anchor, tag)

    def content(self, parent: int, *, in_flow: bool) -> Value:
        first = self.next
        if first in ("[", "{"):
            return self.flow_collection(parent, outermost=not in_flow)
        if first in ("'", '"'):
            return scalars.quoted(self, parent)
        if first == "*":
            name = self.anchor_name()
            if name not in self.anchors:
                self.refuse("an unquoted value cannot start with `*`", QUOTE_IT)
            return self.anchors[name]
        return scalars.plain(self, parent, in_flow=in_flow)

    def flow_collection(self, parent: int, *, outermost: bool) -> Value:
        closer = "]" if self.next == "[" else "}"
        self.enter()
        self.at += 1
        table = Table()
        items: list[Value] = []
        while self.flow_skip(parent, outermost) != closer:
            if self.next == "," and not self.dialect.is_js_yaml_3:
                self.refuse("a list in brackets has an empty item", QUOTE_IT)
            key, value = self.flow_entry(parent, closer, outermost)
            if closer == "}":
                self.store(table, key, NOTHING if value is None else value)
            else:
                items.append(key if value is None else Table({"": value}))
            if self.flow_skip(parent, outermost) == ",":
                self.at += 1
            elif self.next != closer:
                self.refuse(f"a value in brackets lacks a comma or its `{closer}`", QUOTE_IT)
        self.at += 1
        self.depth -= 1
        return table if closer == "}" else items

    def flow_entry(self, parent: int, closer: str, outermost: bool) -> tuple[Value, Value | None]:
        follows_spec = self.dialect.follows_spec
        explicit = self.at_indicator("?", in_flow=follows_spec)
        if explicit:
            self.at += 1
            self.flow_skip(parent, outermost)
        line = self.line_start
        key = self.flow_node(parent, in_flow=True)
        following = self.flow_skip(parent, outermost)
        may_wrap = explicit or (follows_spec and closer == "}")
        if following != ":" or (self.line_start != line and not may_wrap):
            return key, None
        self.at += 1
        self.flow_skip(parent, outermost)
        return key, self.flow_node(parent, in_flow=True)

    def flow_skip(self, parent: int, outermost: bool) -> str:
        if self.skip() and self.next and self.dialect.follows_spec:
            # The last bracket may stand in its key's column.
            least = parent if outermost and self.next in "]}" else parent + 1
            is_free = self.dialect.is_claude_code and self.next in ",]}"
            if self.indent < least and not is_free:
                self.refuse("a line inside brackets is not indented", INDENT_IT)
        return self.next

    # Anchors and tags

    def properties(self) -> tuple[str | None, str | None]:
        """The anchor and the tag that stand before a node."""
        anchor = tag = None
        line = self.line_start
        while self.line_start == line:
            if self.next == "&" and anchor is None:
                anchor = self.anchor_name()
            elif tag is None and (match := _TAG.match(self.text, self.at)):
                tag, self.at = match[0], match.end()
            else:
                break
            if self.next not in (" \t\n," if self.dialect.follows_spec else " \t\n,[]{}"):
                self.refuse("an unquoted value cannot start with `&` or `!`", QUOTE_IT)
            self.skip()
        return anchor, tag

    def anchor_name(self) -> str:
        start = self.at + 1
        self.at = self.end_of(_ANCHOR_NAME, start)
        if self.at == start:
            self.refuse(f"an unquoted value cannot start with `{self.text[start - 1]}`", QUOTE_IT)
        return self.text[start : self.at]

    def with_properties(self, value: Value, anchor: str | None, tag: str | None) -> Value:
        if tag:
            is_text = tag == "!" or (tag == "!!str" and isinstance(value, Scalar))
            if isinstance(value, Scalar):
                value = Scalar(value.text, plain=tag in _TAG_KINDS)
            fits = is_text or _TAG_KINDS.get(tag) == self.dialect.schema.kind(value)
            if not fits and not self.dialect.follows_spec:
                self.refuse("an unquoted value cannot start with `!`", QUOTE_IT)
        if anchor:
            self.anchors[anchor] = value
        return value
