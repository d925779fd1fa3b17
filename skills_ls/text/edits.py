"""Spans of text and the changes that fixes and refactorings make."""

from collections.abc import Iterable
from typing import NamedTuple


class Span(NamedTuple):
    """A half-open range of code-point offsets."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def trimmed(self, text: str) -> "Span":
        """Without the blanks and line ends at its end."""
        return Span(self.start, self.start + len(self.of(text).rstrip()))

    def touches(self, offset: int) -> bool:
        """Whether a cursor at `offset` is in the span or at either end of it."""
        return self.start <= offset <= self.end


class Edit(NamedTuple):
    span: Span
    text: str


class Move(NamedTuple):
    """Rename a file or a folder. Paths are absolute."""

    old: str
    new: str


class NewFile(NamedTuple):
    """Create a file that does not exist yet. The path is absolute."""

    path: str
    text: str


class MakeExecutable(NamedTuple):
    """Give a file the execute bit. The path is absolute."""

    path: str


class LinkCopy(NamedTuple):
    """Put a link to `original` in place of the folder `copy`, which is kept as a backup."""

    copy: str
    original: str


class Fix(NamedTuple):
    """One way to remove a finding. Only a fix that keeps the author's meaning is `safe`."""

    title: str
    edits: tuple[Edit, ...] = ()
    safe: bool = False
    files: tuple[Move | NewFile | MakeExecutable | LinkCopy, ...] = ()


def insert(offset: int, text: str) -> Edit:
    return Edit(Span(offset, offset), text)


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Splice edits, which must not overlap, into `text`."""
    pieces: list[str] = []
    done = 0
    for span, replacement in sorted(edits, key=lambda edit: edit.span):
        pieces += text[done : span.start], replacement
        done = span.end
    return "".join(pieces) + text[done:]
