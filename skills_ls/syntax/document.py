"""One parsed file. The body, or the JSON, is parsed only when something asks for it."""

import codecs
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from skills_ls.spec import limits
from skills_ls.syntax.body import Body, parse_body
from skills_ls.syntax.fences import find_fences
from skills_ls.syntax.frontmatter import Frontmatter, parse_frontmatter
from skills_ls.syntax.json_tree import JsonError, parse_json
from skills_ls.syntax.nodes import Node
from skills_ls.syntax.secrets import Secret, find_secrets
from skills_ls.text.edits import Span
from skills_ls.text.lines import BOM, LineIndex, newline_of, next_line_start


class FileFault(NamedTuple):
    """Why a file could not be read as text."""

    kind: Literal["not-utf8", "utf-16", "too-large", "unreadable"]
    message: str
    line: int = 0
    """Of the first bad byte, from zero."""


TOO_LARGE = FileFault("too-large", f"the file is larger than {limits.FILE_BYTES >> 20} MiB")


@dataclass(frozen=True)
class Document:
    text: str
    """With its byte-order mark, if any. Bytes that are not UTF-8 show as U+FFFD."""
    frontmatter: Frontmatter | None = None
    fault: FileFault | None = None

    @property
    def has_bom(self) -> bool:
        return self.text.startswith(BOM)

    @property
    def newline(self) -> str:
        return newline_of(self.text)

    @cached_property
    def lines(self) -> LineIndex:
        return LineIndex(self.text, origin=self.has_bom)

    @cached_property
    def body_span(self) -> Span:
        if self.frontmatter is None:
            return Span(1 if self.has_bom else 0, len(self.text))
        _, _, content, closing = self.frontmatter.fences
        start = next_line_start(self.text, closing.end) if closing else content.end
        return Span(start, len(self.text))

    @cached_property
    def body(self) -> Body:
        return parse_body(self.text, self.body_span.start)

    @cached_property
    def json(self) -> Node | JsonError:
        return parse_json(self.text)

    @cached_property
    def secrets(self) -> list[Secret]:
        return find_secrets(self.text)

    def field(self, key: str) -> str | None:
        """A field's text without surrounding blanks; None if that leaves nothing."""
        return (self.frontmatter and (self.frontmatter.text(key) or "").strip()) or None

    def flag(self, key: str) -> bool | None:
        return self.frontmatter.flag(key) if self.frontmatter else None


def parse(text: str, fault: FileFault | None = None) -> Document:
    """Parse any text, however half-typed."""
    if len(text) * 4 > limits.FILE_BYTES and len(text.encode()) > limits.FILE_BYTES:
        return Document("", fault=TOO_LARGE)
    fences = find_fences(text)
    return Document(text, parse_frontmatter(text, fences) if fences else None, fault)


def decode(data: bytes) -> Document:
    """Parse a file's bytes."""
    if len(data) > limits.FILE_BYTES:
        return Document("", fault=TOO_LARGE)
    try:
        return parse(data.decode())
    except UnicodeDecodeError as error:
        if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return Document("", fault=FileFault("utf-16", "the file is UTF-16, not UTF-8"))
        line = len(LineIndex(data[: error.start].decode())) - 1
        message = f"line {line + 1} holds the byte 0x{data[error.start]:02X}, which is not UTF-8"
        return parse(data.decode(errors="replace"), FileFault("not-utf8", message, line))
