"""Lines as editors count them: only LF, CRLF and CR end one, never U+2028 or a form feed."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Literal

from skills_ls.text.edits import Span

BOM = "\ufeff"
LINE_END = re.compile(r"\r\n?|\n")
_LF = re.compile("\n")  # several times quicker

Encoding = Literal["utf-8", "utf-16", "utf-32"]
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2)}


class LineIndex:
    """Converts between offsets and zero-based (line, column) pairs.

    The first line starts at `origin`, which hides a byte-order mark that the reader cannot see.
    """

    def __init__(self, text: str, origin: int = 0) -> None:
        self._text = text
        self._starts = [
            origin,
            *map(re.Match.end, (LINE_END if "\r" in text else _LF).finditer(text)),
        ]
        self._ascii = text.isascii()

    def __len__(self) -> int:
        return len(self._starts)

    def line_of(self, offset: int) -> int:
        return max(bisect_right(self._starts, offset) - 1, 0)

    def span(self, line: int) -> Span:
        """The line without its line end."""
        start = self._starts[line]
        if line + 1 == len(self._starts):
            return Span(start, len(self._text))
        end = self._starts[line + 1]
        return Span(start, end - (2 if self._text.endswith("\r\n", start, end) else 1))

    def span_at(self, offset: int) -> Span:
        return self.span(self.line_of(offset))

    def position(self, offset: int, encoding: Encoding = "utf-32") -> tuple[int, int]:
        line = self.line_of(offset)
        start, end = self.span(line)
        offset = max(start, min(offset, end))
        if self._ascii or encoding == "utf-32":
            return line, offset - start
        codec, width = _CODECS[encoding]
        return line, len(self._text[start:offset].encode(codec)) // width

    def offset(self, line: int, column: int, encoding: Encoding = "utf-32") -> int:
        """A column past the end of its line, or inside a character, moves back."""
        if line >= len(self._starts):
            return len(self._text)
        start, end = self.span(line)
        if self._ascii or encoding == "utf-32":
            return min(start + column, end)
        codec, width = _CODECS[encoding]
        before = self._text[start:end].encode(codec)[: column * width]
        return start + len(before.decode(codec, "ignore"))


def line_spans(text: str, start: int = 0, end: int | None = None) -> Iterator[Span]:
    """Each line of `text[start:end]`, without its line end."""
    end = len(text) if end is None else end
    for line_end in LINE_END.finditer(text, start, end):
        yield Span(start, line_end.start())
        start = line_end.end()
    if start < end:
        yield Span(start, end)


def next_line_start(text: str, offset: int) -> int:
    line_end = LINE_END.search(text, offset)
    return line_end.end() if line_end else len(text)


def newline_of(text: str) -> str:
    """The line end that text added to this file should use."""
    line_end = LINE_END.search(text)
    return line_end[0] if line_end else "\n"
