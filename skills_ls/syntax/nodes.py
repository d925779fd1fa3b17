"""YAML as a tree of spans. Scalars stay text: nothing here turns `no` into false."""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from skills_ls.text.edits import Span

_NULLS = frozenset({"", "~", "null", "Null", "NULL"})


class Scalar(NamedTuple):
    span: Span
    """As written, with its quotes, block header, tag and anchor."""
    value: str
    style: str = ""
    """Empty for a plain scalar, else the quote or block sign that opens it."""
    tag: str | None = None
    anchor: str | None = None

    @property
    def quote(self) -> str:
        """Empty unless it is written in quotes."""
        return self.style if self.style in ("'", '"') else ""

    @property
    def is_null(self) -> bool:
        return not self.style and self.value in _NULLS


class Sequence(NamedTuple):
    span: Span
    items: tuple["Node", ...]
    flow: bool
    tag: str | None = None
    anchor: str | None = None


class Mapping(NamedTuple):
    span: Span
    entries: tuple["Entry", ...]
    """In order, duplicates included."""
    flow: bool
    tag: str | None = None
    anchor: str | None = None

    def get(self, key: str) -> "Entry | None":
        return next((entry for entry in reversed(self.entries) if entry.name == key), None)


Node: TypeAlias = Scalar | Sequence | Mapping
"""An alias is a copy of the anchored node, with the alias's own span."""


class Entry(NamedTuple):
    key: Node
    value: Node

    @property
    def name(self) -> str:
        return self.key.value if isinstance(self.key, Scalar) else ""

    @property
    def span(self) -> Span:
        return Span(self.key.span.start, max(self.key.span.end, self.value.span.end))


def walk(root: Node) -> Iterator[Node]:
    """`root` and every node below it, keys included, in the order written."""
    pending = [root]
    while pending:
        yield (node := pending.pop())
        if isinstance(node, Sequence):
            pending += reversed(node.items)
        elif isinstance(node, Mapping):
            pending += (part for key, value in reversed(node.entries) for part in (value, key))
