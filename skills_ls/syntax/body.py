"""The Markdown body: its links, code and headings, with offsets into the whole file."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple

import pyromark

from skills_ls.text.edits import Span
from skills_ls.text.lines import LINE_END
from skills_ls.text.words import composed

_MARKDOWN = pyromark.Markdown(options=pyromark.Options.ENABLE_FOOTNOTES)
_FENCE = re.compile(r"`{3,}|~{3,}")
_start_of, _block_start_of = attrgetter("start"), attrgetter("span.start")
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
    _markdown: str = field(repr=False)
    _start: int

    @cached_property
    def headings(self) -> tuple[Heading, ...]:
        """Read in a pass of their own, as checking a skill seldom needs them."""
        return tuple(_headings(self._markdown, self._start))

    def code_at(self, offset: int) -> Span | CodeBlock | None:
        """The code span or code block that holds `offset`."""
        if (index := bisect_right(self.code_spans, offset, key=_start_of)) and (
            offset < self.code_spans[index - 1].end
        ):
            return self.code_spans[index - 1]
        index = bisect_right(self.code_blocks, offset, key=_block_start_of)
        if index and offset < self.code_blocks[index - 1].span.end:
            return self.code_blocks[index - 1]
        return None


def parse_body(text: str, start: int = 0) -> Body:
    """Parse the Markdown in `text[start:]`."""
    markdown = text[start:]
    if "\r" in markdown:
        markdown = _LONE_CR.sub("\n", markdown)
    offsets = _Offsets(markdown, start)
    links, code_spans, code_blocks = [], [], []
    events: Any = _MARKDOWN.events_with_range(markdown)
    for event, place in events:
        if "Start" in event:
            if type(tag := event["Start"]) is str:
                continue
            if "CodeBlock" in tag:
                code_blocks.append(_code_block(text, offsets.span(place), tag["CodeBlock"]))
            elif (link := tag.get("Link") or tag.get("Image")) and link["link_type"] == "Inline":
                links.append(_link(text, offsets.span(place), link["dest_url"], "]("))
        elif "Code" in event:
            code_spans.append(offsets.span(place))
    if "]:" in markdown:
        definitions: Any = _MARKDOWN.reference_definitions(markdown).values()
        for found in sorted(definitions, key=lambda found: found["span"]["start"]):
            links.append(_link(text, offsets.span(found["span"]), found["dest"], "]:"))
    return Body(tuple(sorted(links)), tuple(code_spans), tuple(code_blocks), markdown, start)


def slug(title: str) -> str:
    """The anchor that GitHub gives a heading."""
    return re.sub(r"[^\w\- ]", "", composed(title).strip().lower()).replace(" ", "-")


class _Offsets:
    """Turns pyromark's byte offsets into ours, cheaply while they come roughly in order."""

    def __init__(self, markdown: str, base: int) -> None:
        self._data = b"" if markdown.isascii() else markdown.encode()
        self._byte, self._offset = 0, base

    def span(self, place: dict[str, int]) -> Span:
        if not self._data:
            return Span(self._offset + place["start"], self._offset + place["end"])
        return Span(self._move_to(place["start"]), self._move_to(place["end"]))

    def _move_to(self, byte: int) -> int:
        if byte >= self._byte:
            self._offset += len(self._data[self._byte : byte].decode())
        else:
            self._offset -= len(self._data[byte : self._byte].decode())
        self._byte = byte
        return self._offset


def _headings(markdown: str, base: int) -> Iterator[Heading]:
    offsets = _Offsets(markdown, 0)
    seen = Counter[str]()
    words: list[str] | None = None
    events: Any = _MARKDOWN.events_with_range(markdown)
    for event, place in events:
        if "Start" in event:
            if "Heading" in event["Start"]:
                words = []
        elif words is None or type(event) is str:
            continue
        elif "Heading" in event.get("End", ""):
            span, title, words = offsets.span(place), "".join(words), None
            anchor = slug(title)
            repeats = seen[anchor]
            seen[anchor] += 1
            start = base + span.start
            yield Heading(
                Span(start, start + len(span.of(markdown).rstrip())),
                int(event["End"]["Heading"][1]),
                title,
                f"{anchor}-{repeats}" if repeats else anchor,
            )
        else:
            words.append(event.get("Text") or event.get("Code") or "")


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
