"""The Markdown body: its links, code and headings, with offsets into the whole file."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import Any, Literal, NamedTuple

import pyromark

from skills_ls.syntax.shell import Script, parse_shell
from skills_ls.text.edits import Span
from skills_ls.text.lines import LINE_END
from skills_ls.text.words import composed

_MARKDOWN = pyromark.Markdown(options=pyromark.Options.ENABLE_FOOTNOTES)
_WITH_TABLES = pyromark.Markdown(
    options=pyromark.Options.ENABLE_FOOTNOTES | pyromark.Options.ENABLE_TABLES
)
_FENCE = re.compile(r"`{3,}|~{3,}")
_start_of, _span_start_of = attrgetter("start"), attrgetter("span.start")
_LONE_CR = re.compile(r"\r(?!\n)")
_LONGEST_SCRIPT = 20_000

SHELLS = frozenset({"bash", "sh", "shell", "zsh", "fish", "console", "terminal", "!"})

PassageKind = Literal["paragraph", "heading", "item", "row", "code", "html"]
_PASSAGE_KINDS: dict[str, PassageKind] = {
    "Paragraph": "paragraph",
    "Heading": "heading",
    "Item": "item",
    "TableHead": "row",
    "TableRow": "row",
    "CodeBlock": "code",
    "HtmlBlock": "html",
}
PROSE_BLOCKS = ("", "text", "txt", "markdown", "md")
"""The languages of code blocks that may hold no code."""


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

    @property
    def language(self) -> str:
        """In lower case; empty if the block names none."""
        return self.info[:40].partition(" ")[0].lower()


class Passage(NamedTuple):
    """A block of text. A list item ends where a block inside it starts."""

    span: Span
    kind: PassageKind
    introduction: Span
    """The passage before it or, in a list or a table, the one before that. May be empty."""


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
    reference_links: tuple[Span, ...]
    """Each `[text][label]` or `[label]`. Its target is among `links`, as a definition."""
    _markdown: str = field(repr=False)
    _start: int
    _scripts: dict[Span, Script] = field(default_factory=dict, repr=False, compare=False)

    @cached_property
    def headings(self) -> tuple[Heading, ...]:
        """Read in a pass of their own, as checking a skill seldom needs them."""
        return tuple(_headings(self._markdown, self._start))

    @cached_property
    def passages(self) -> tuple[Passage, ...]:
        """Also read in a pass of their own."""
        return tuple(_passages(self._markdown, self._start))

    def passage_at(self, offset: int) -> Passage | None:
        index = bisect_right(self.passages, offset, key=_span_start_of)
        is_inside = index and offset < self.passages[index - 1].span.end
        return self.passages[index - 1] if is_inside else None

    def link_at(self, offset: int) -> Span | None:
        """The link, image or definition whose text or target holds `offset`."""
        index = bisect_right(self.links, offset, key=_span_start_of)
        # The one before may hold an image, which is a link of its own.
        nearby = [link.span for link in reversed(self.links[max(index - 2, 0) : index])]
        index = bisect_right(self.reference_links, offset, key=_start_of)
        nearby += self.reference_links[max(index - 1, 0) : index]
        return next((span for span in nearby if offset < span.end), None)

    def script_at(self, offset: int) -> Script | None:
        """The code at `offset` read as shell, unless it is in another language or very long."""
        code = self.code_at(offset)
        if code is None or (isinstance(code, CodeBlock) and code.language not in (*SHELLS, "")):
            return None
        span = code.span if isinstance(code, CodeBlock) else code
        if span.end - span.start > _LONGEST_SCRIPT:
            return None
        if span not in self._scripts:
            written = self._markdown[span.start - self._start : span.end - self._start]
            self._scripts[span] = parse_shell(_as_shell(written, code), span.start)
        return self._scripts[span]

    def code_at(self, offset: int) -> Span | CodeBlock | None:
        """The code span or code block that holds `offset`."""
        index = bisect_right(self.code_spans, offset, key=_start_of)
        if index and offset < self.code_spans[index - 1].end:
            return self.code_spans[index - 1]
        index = bisect_right(self.code_blocks, offset, key=_span_start_of)
        if index and offset < self.code_blocks[index - 1].span.end:
            return self.code_blocks[index - 1]
        return None


def parse_body(text: str, start: int = 0) -> Body:
    """Parse the Markdown in `text[start:]`."""
    markdown = text[start:]
    if "\r" in markdown:
        markdown = _LONE_CR.sub("\n", markdown)
    offsets = _Offsets(markdown, start)
    links, code_spans, code_blocks, reference_links = [], [], [], []
    events: Any = _MARKDOWN.events_with_range(markdown)
    for event, place in events:
        if "Start" in event:
            if type(tag := event["Start"]) is str:
                continue
            if "CodeBlock" in tag:
                code_blocks.append(_code_block(text, offsets.span(place), tag["CodeBlock"]))
            elif (link := tag.get("Link") or tag.get("Image")) and link["link_type"] == "Inline":
                links.append(_link(text, offsets.span(place), link["dest_url"], "]("))
            elif link and link["link_type"] in ("Reference", "Collapsed", "Shortcut"):
                reference_links.append(offsets.span(place))
        elif "Code" in event:
            code_spans.append(offsets.span(place))
    if "]:" in markdown:
        definitions: Any = _MARKDOWN.reference_definitions(markdown).values()
        for found in sorted(definitions, key=lambda found: found["span"]["start"]):
            links.append(_link(text, offsets.span(found["span"]), found["dest"], "]:"))
    return Body(
        links=tuple(sorted(links)),
        code_spans=tuple(code_spans),
        code_blocks=tuple(code_blocks),
        reference_links=tuple(reference_links),
        _markdown=markdown,
        _start=start,
    )


def anchor_of(title: str) -> str:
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
            anchor = anchor_of(title)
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


def _passages(markdown: str, base: int) -> list[Passage]:
    offsets = _Offsets(markdown, base)
    passages: list[Passage] = []
    nothing = Span(base, base)
    list_introductions: list[Span] = []
    opens_item = False
    events: Any = _WITH_TABLES.events_with_range(markdown)
    for event, place in events:
        follows_marker, opens_item = opens_item, False
        if "End" in event and _tag_name(event["End"]) in ("List", "Table"):
            list_introductions.pop()
        if "Start" not in event:
            continue
        name = _tag_name(event["Start"])
        kind = _PASSAGE_KINDS.get(name)
        is_container = name in ("List", "Table")
        if not (kind or is_container) or (kind == "paragraph" and follows_marker):
            continue
        span = offsets.span(place)
        if passages and passages[-1].span.end > span.start:
            passages[-1] = passages[-1]._replace(span=Span(passages[-1].span.start, span.start))
        previous = passages[-1].span if passages else nothing
        if kind is None:
            list_introductions.append(previous)
            continue
        introduction = list_introductions[-1] if kind in ("item", "row") else previous
        passages.append(Passage(span, kind, introduction))
        opens_item = kind == "item"
    return passages


def _tag_name(tag: Any) -> str:
    return tag if type(tag) is str else str(next(iter(tag)))


def _as_shell(written: str, code: Span | CodeBlock) -> str:
    """Blanks the backticks, prompts and quote marks, and makes a word of each `<stand-in>`."""
    marks = r"\A`++(?:\$ )?|`++\Z"
    if isinstance(code, CodeBlock):
        marks = r"(?m)^[ \t>]*+(?:(?:```|~~~).*|\$ )|^[ \t]*+>[ \t>]"
    written = re.sub(marks, lambda mark: " " * len(mark[0]), written)
    return re.sub(r"(?<!<)<\w[^<>\r\n]{0,80}(?<! )>", lambda name: "_" * len(name[0]), written)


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
    end = span.end - len(")") if separator == "](" else span.end
    return Link(span, target, Span(after, max(after, end)))
