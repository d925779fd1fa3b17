"""Code fences paired as a reader pairs them, which is how a model meets them.

Unlike Markdown, a reader lets a block nest in one with a fence of the same length, and does not
mind a closing fence that is indented differently.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from skills_ls.syntax.document import Document
from skills_ls.text.edits import Span

_BACKTICKS = re.compile(r"(````*+)([^\r\n]*+)")
_EITHER = re.compile(r"(`{3,}+|~{3,}+)([^\r\n]*+)")
_LINE_LEAD = re.compile(r"(?<![^\r\n\ufeff])[ \t>]*+(?:(?:[-*+]|[0-9]{1,9}[.)])[ \t]++)?\Z")
_DEEPEST_INDENT = 40


class Pairing(NamedTuple):
    blocks: list[Span]
    """The outermost closed blocks, in order."""
    unclosed: list[Span]
    """Opening fences, with their info strings."""

    def holds(self, offset: int) -> bool:
        """True also of the rest of a template, which Markdown spills at the first nested fence."""
        index = bisect_right(self.blocks, offset, key=lambda block: block.start)
        return index > 0 and offset < self.blocks[index - 1].end


def pair_fences(document: Document) -> Pairing:
    blocks: list[Span] = []
    opened: list[re.Match[str]] = []
    for fence in _fences(document):
        signs, info = fence[1], fence[2].strip()
        if opened and not signs.startswith(opened[-1][1]):
            continue
        if info or not opened:
            opened.append(fence)
            continue
        start = opened.pop().start()
        while blocks and blocks[-1].start > start:
            blocks.pop()
        blocks.append(Span(start, fence.end()))
    return Pairing(blocks, [Span(*fence.span()) for fence in opened])


def _fences(document: Document) -> Iterator[re.Match[str]]:
    text = document.text
    pattern = _EITHER if "~" in text and "~~~" in text else _BACKTICKS  # one sign is quicker
    for fence in pattern.finditer(text, *document.body_span):
        start = fence.start()
        if fence[1][0] not in fence[2] and (
            text[start - 1] == "\n"
            or _LINE_LEAD.search(text, max(start - _DEEPEST_INDENT, 0), start)
        ):
            yield fence
