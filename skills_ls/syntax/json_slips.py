"""The slip behind a JSON syntax error, in an author's words."""

import re
from itertools import takewhile
from typing import NamedTuple

from skills_ls.syntax.json_tree import JsonError
from skills_ls.text.edits import Edit, Fix, Span, insert

_STRINGS_AND_SLIPS = re.compile(
    r'"(?:[^"\\\n]|\\.)*+"|(?P<comment>//[^\r\n]*+|/\*)|(?P<comma>,)(?=\s*+[}\]])'
)


class Slip(NamedTuple):
    span: Span
    message: str
    fixes: tuple[Fix, ...] = ()


def slip_behind(error: JsonError, text: str) -> Slip:
    for found in _STRINGS_AND_SLIPS.finditer(text, 0, error.offset + 200):
        span = Span(*found.span())
        if found["comma"] and span.start <= error.offset:
            return Slip(span, "no comma may follow the last item", (_without_last_commas(text),))
        if found["comment"] and span.start == error.offset:
            return Slip(span, "JSON has no comments")
    end = len(text[: error.offset].rstrip())
    if (
        "','" in error.problem
        and text.startswith('"', error.offset)
        and "\n" in text[end : error.offset]
    ):
        fix = Fix("Add a comma", (insert(end, ","),), safe=True)
        return Slip(Span(end - 1, end), "a comma is missing after this", (fix,))
    if text.startswith("<" * 7, error.offset):
        return Slip(Span(error.offset, error.offset + 7), "a merge conflict is not resolved")
    if text.startswith("```", error.offset):
        return Slip(
            Span(error.offset, error.offset + 3), "a Markdown code fence was pasted with it"
        )
    if not text.strip():
        return Slip(Span(0, 0), "the file is empty")
    problem = re.sub(r"'(.)'", r"`\1`", error.problem[:1].lower() + error.problem[1:])
    start = error.offset if text[error.offset :].strip() else end - 1
    return Slip(Span(start, start + 1), problem)


def _without_last_commas(text: str) -> Fix:
    """All at once, as whoever writes one writes many. A block comment's end is not looked for."""
    found = takewhile(lambda each: each[0] != "/*", _STRINGS_AND_SLIPS.finditer(text))
    edits = tuple(Edit(Span(*each.span()), "") for each in found if each["comma"])
    return Fix(
        "Remove the comma" if len(edits) == 1 else "Remove each such comma", edits, safe=True
    )
