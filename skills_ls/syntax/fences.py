"""Finds the frontmatter's `---` lines."""

import re
from itertools import islice
from typing import NamedTuple

from skills_ls.spec.limits import FRONTMATTER_BYTES
from skills_ls.syntax.repair import KEY_LINE
from skills_ls.text.edits import Span
from skills_ls.text.lines import BOM, line_spans, next_line_start

_OPENING = re.compile(r"\s*+(---)[ \t]*+(?![^\r\n])")
_FENCE_LINE = re.compile(r"---(?<![^\r\n]---)[ \t]*+(?![^\r\n])")
_SKILL_KEY = re.compile(r"(?<![^\r\n])(?:name|description)[ \t]*+:", re.IGNORECASE)
_PREAMBLE_LENGTH = 2000


class Fences(NamedTuple):
    preamble: Span
    """What stands above the opening fence, after any byte-order mark. Empty in a clean file."""
    opening: Span
    content: Span
    closing: Span | None


def find_fences(text: str) -> Fences | None:
    start = len(text) - len(text.lstrip(BOM))
    if opening := _OPENING.match(text, start):
        return _fences_at(text, start, opening.start(1))
    # Below a title or a banner, `---` may be a rule, so ask for more before calling it a fence.
    for line in islice(_FENCE_LINE.finditer(text, start), 2):
        if line.start() > _PREAMBLE_LENGTH or re.search("```|~~~", text[: line.start()]):
            break
        fences = _fences_at(text, start, line.start())
        starts_with_key = re.match(r"\s*+[\w-]++:", fences.content.of(text))
        if fences.closing and starts_with_key and _SKILL_KEY.search(text, *fences.content):
            return fences
    return None


def _fences_at(text: str, start: int, offset: int) -> Fences:
    preamble, opening = Span(start, offset), Span(offset, offset + 3)
    first = next_line_start(text, offset)
    if closing := _FENCE_LINE.search(text, first):
        last = closing.start()
        return Fences(preamble, opening, Span(first, last), Span(last, last + 3))
    return Fences(preamble, opening, Span(first, end_of_yaml(text, first)), None)


def end_of_yaml(text: str, start: int) -> int:
    """Where unclosed frontmatter seems to end: after its last key or indented line."""
    end, after_blank = start, False
    for span in line_spans(text, start, min(len(text), start + 2 * FRONTMATTER_BYTES)):
        line = span.of(text)
        if not line.strip():
            after_blank = True
            continue
        is_key = KEY_LINE.match(line) and not (after_blank and line[0].isupper())
        is_item = line.startswith("- ") and not after_blank
        if not (is_key or is_item or line[0] in " \t") or re.match(r"\s*-{3}", line):
            break
        end, after_blank = next_line_start(text, span.end), False
    return end
