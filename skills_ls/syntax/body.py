"""The Markdown body: its links, code and headings, with offsets into the whole file."""

import re
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import pyromark

from skills_ls.text.edits import Span
from skills_ls.text.lines import LINE_END

_MARKDOWN = pyromark.Markdown(options=pyromark.Options.ENABLE_FOOTNOTES)
_FENCE = re.compile(r"`{3,}|~{3,}")
_LONE_CR = re.compile(r"\r(?!\n)")


class Link(NamedTuple):
    """An inline link or image, or a link definition."""

    span: Span
    target: str
    target_span: Span


class CodeBlock(NamedTuple):
    span: Span
    info: str
    """The text after the opening fence."""
    fence: str
    """Empty for an indented block."""
    closed: bool


class Heading(NamedTuple):
    span: Span
    level: int
    title: str
    anchor: str


@dataclass(frozen=True)
class Body:
    links: tuple[Link, ...]
    code_spans: tuple[Span, ...]
    """With their backticks."""
    code_blocks: tuple[CodeBlock, ...]
    headings: tuple[Heading, ...]

    def code_at(self, offset: int) -> Span | CodeBlock | None:
        """The code span or code block that holds `offset`."""
        starts, pieces = self._code
        if not (index := bisect_right(starts, offset)):
            return None
        piece = pieces[index - 1]
        return piece if offset < _span_of(piece).end else None

    @cached_property
    def _code(self) -> tuple[list[int], list[Span | CodeBlock]]:
        pieces: list[Span | CodeBlock] = sorted([*self.code_spans, *self.code_blocks], key=_span_of)
        return [_span_of(piece).start for piece in pieces], pieces


def parse_body(text: str, start: int = 0) -> Body:
    """Parse the Markdown in `text[start:]`."""
    markdown = text[start:]
    if "\r" in markdown:
        markdown = _LONE_CR.sub("\n", markdown)
    offsets = _Offsets(markdown, start)
    links, code_spans, code_blocks, headings = [], [], [], []
    anchors = Counter[str]()
    title: list[str] | None = None
    events: Any = _MARKDOWN.events_with_range(markdown, merge_text=True)
    for event, place in events:
        if type(event) is not dict:
            continue
        if "Text" in event:
            if title is not None:
                title.append(event["Text"])
        elif "Code" in event:
            code_spans.append(offsets.span(place))
            if title is not None:
                title.append(event["Code"])
        elif type(tag := event.get("Start")) is dict:
            if "Heading" in tag:
                title = []
            elif "CodeBlock" in tag:
                code_blocks.append(_code_block(text, offsets.span(place), tag["CodeBlock"]))
            elif (link := tag.get("Link") or tag.get("Image")) and link["link_type"] == "Inline":
                links.append(_link(text, offsets.span(place), link["dest_url"], "]("))
        elif title is not None and type(tag := event.get("End")) is dict and "Heading" in tag:
            span, level = offsets.span(place), int(tag["Heading"][1])
            span = Span(span.start, span.start + len(span.of(text).rstrip()))
            headings.append(_heading(span, level, "".join(title), anchors))
            title = None
    if "]:" in markdown:
        definitions: Any = _MARKDOWN.reference_definitions(markdown).values()
        for found in sorted(definitions, key=lambda found: found["span"]["start"]):
            links.append(_link(text, offsets.span(found["span"]), found["dest"], "]:"))
    return Body(tuple(sorted(links)), tuple(code_spans), tuple(code_blocks), tuple(headings))


def slug(title: str) -> str:
    """The anchor that GitHub gives a heading."""
    return re.sub(r"[^\w\- ]", "", title.strip().lower()).replace(" ", "-")


class _Offsets:
    """Turns pyromark's byte offsets into ours, cheaply while they come roughly in order."""

    def __init__(self, markdown: str, base: int) -> None:
        self._data = None if markdown.isascii() else markdown.encode()
        self._byte, self._offset = 0, base

    def span(self, place: dict[str, int]) -> Span:
        return Span(self._move_to(place["start"]), self._move_to(place["end"]))

    def _move_to(self, byte: int) -> int:
        if self._data is None:
            return self._offset + byte
        if byte >= self._byte:
            self._offset += len(self._data[self._byte : byte].decode())
        else:
            self._offset -= len(self._data[byte : self._byte].decode())
        self._byte = byte
        return self._offset


def _span_of(piece: Span | CodeBlock) -> Span:
    return piece.span if isinstance(piece, CodeBlock) else piece


def _heading(span: Span, level: int, title: str, seen: Counter[str]) -> Heading:
    anchor = slug(title)
    repeats = seen[anchor]
    seen[anchor] += 1
    return Heading(span, level, title, f"{anchor}-{repeats}" if repeats else anchor)


def _code_block(text: str, span: Span, kind: Any) -> CodeBlock:
    fence = _FENCE.search(text, *span) if kind != "Indented" else None
    if fence is None:
        return CodeBlock(span, "", "", closed=True)
    written = span.of(text).rstrip()
    last_line = written[max(written.rfind("\n"), written.rfind("\r")) + 1 :].lstrip(" \t>")
    is_fence = last_line.startswith(fence[0]) and not last_line.strip(fence[0][0])
    return CodeBlock(span, kind["Fenced"], fence[0], is_fence and bool(LINE_END.search(written)))


def _link(text: str, span: Span, target: str, separator: str) -> Link:
    after = text.rfind(separator, *span) + len(separator)
    start = text.find(target, after, span.end)
    if start >= 0:
        return Link(span, target, Span(start, start + len(target)))
    # The target is written with escapes.
    return Link(span, target, Span(after, max(after, span.end - (separator == "]("))))
