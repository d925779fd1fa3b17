"""Finds the slip behind a YAML error, which the parser often reports lines later.

Each guess comes with a fix, and stands only if the parser gets further once that is applied.
"""

import re
import unicodedata
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from skills_ls.rules.entries import shown
from skills_ls.rules.frontmatter.closing import NEAR_FENCE, unclosed
from skills_ls.rules.rule import Finding
from skills_ls.spec.fields import FIELDS
from skills_ls.syntax.compose import YamlError
from skills_ls.syntax.document import Document, parse
from skills_ls.syntax.fences import end_of_yaml
from skills_ls.syntax.frontmatter import Frontmatter
from skills_ls.syntax.quoting import quoted, requoted
from skills_ls.syntax.repair import KEY_LINE, fold, looks_like_field
from skills_ls.text.edits import Edit, Fix, Span, apply_edits, insert
from skills_ls.text.lines import line_spans

_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]")
_CONFLICT = re.compile(r"(?<![^\r\n])<{7} ")
_ODD_INDENT = re.compile(r" *+([^\S ])\s*+(?=\S)")
_SEPARATOR = re.compile(
    r"[ -]*+(?P<key>\w[\w.-]*+)(?P<sign>:(?![ \t/]|$)\s*+| *+[=\uff1a]\s*+)(?=\S|$)"
)
_NO_COLON = re.compile(r"(?P<key>[a-z][\w-]*+)(?:[ \t]++(?P<value>(?![:=\uff1a]).*+))?")
_BULLET = re.compile(r" *+(?P<sign>-(?=[^\s-])|[*+\u2022] ++)")
_FLOW_ITEM = re.compile(r"""(?:"[^"]*+"|'[^']*+'|\([^()]*+\)|\{[^{}]*+\}|[^,])++""")
_PROSE = ("description", "when_to_use", "compatibility")
_CLOSERS = {"[": "]", "{": "}"}
_NOT_AN_ENTRY = "this line is not of the form `key: value`"
_PLAIN_WORDS = {
    "could not find expected ':'": _NOT_AN_ENTRY,
    "expected `key: value` lines": "the frontmatter is not made of `key: value` lines",
    "mapping values are not allowed": "YAML takes this colon for the end of a key",
    "did not find expected key": "this is not a key in line with the others, nor part of a value",
    "did not find expected '-'": "this is not an item in line with the others of its list",
    "did not find expected ','": "a comma or a closing bracket is missing before this",
    "did not find expected node content": "a value is missing before this",
    "did not find expected alphabetic": "an unquoted value cannot start with `*` or `&`",
    "found undefined alias": "an unquoted value cannot start with `*`",
    "found character that cannot start": "an unquoted value cannot start with this character",
    "found a tab character": "YAML is indented with spaces, not with a tab",
    "did not find expected comment": "nothing may follow `|` or `>` on its line",
    "found unknown escape": "a backslash starts an escape between double quotes",
    "found unexpected end of stream": "a quote is never closed",
    "block sequence entries are not": "a list starts on the line below its key",
    "found a second document": "this line starts a second YAML document",
    "did not find expected <document start>": "this is indented less than the first key, or "
    "follows the end of the YAML",
}


class _Failure(NamedTuple):
    """The parser's error, and the lines around it."""

    text: str
    lines: list[Span]
    """Those of the frontmatter that are not blank."""
    at: int
    """The index of the line that the parser blames."""
    error: YamlError

    def line(self, index: int) -> str:
        return self.lines[index].of(self.text)

    def below(self, index: int) -> list[Span]:
        """The lines after this one, up to the next unindented key."""
        return list(takewhile(lambda s: not _is_top_key(s.of(self.text)), self.lines[index + 1 :]))

    def owner(self, index: int) -> tuple[int, str]:
        """The nearest unindented key at or above a line: its line, and the key."""
        for above in range(index, -1, -1):
            if (entry := KEY_LINE.match(self.line(above))) and not entry["indent"]:
                return above, entry["key"]
        return 0, ""


def explain(document: Document, frontmatter: Frontmatter, error: YamlError) -> Finding:
    """The cause, without what comes of it."""
    text, content = document.text, frontmatter.fences.content
    if certain := _conflict(text, content) or _runs_into_body(document, frontmatter, error):
        return certain
    if controls := list(_CONTROL.finditer(text, *content)):
        edits = tuple(Edit(Span(*found.span()), "") for found in controls)
        cause = f"YAML does not allow the control character U+{ord(controls[0][0]):04X}"
        return _guess(edits[0].span, cause, "Remove control characters", *edits)

    # For a missing colon or quote, the parser stops where it gives up looking for one.
    is_late = error.context in ("while scanning a simple key", "while scanning a quoted scalar")
    offset = error.context_offset if is_late and error.context_offset else error.offset
    lines = [line for line in line_spans(text, *content) if line.of(text).strip(" ")]
    blamed = max(sum(line.start <= offset for line in lines) - 1, 0)
    failure = _Failure(text, lines, blamed, error)
    partial = None
    for guess in _guesses(failure):
        edits = guess.fixes[0].edits
        mended = parse(apply_edits(text[: content.end + len("---")], edits))
        if not mended.frontmatter or not (left := mended.frontmatter.error):
            return guess
        if mended.lines.line_of(left.offset) > document.lines.line_of(error.offset):
            partial = partial or guess
    return partial or _as_reported(failure, offset)


def _guesses(failure: _Failure) -> Iterator[Finding]:
    guessers = (_indentation, _separator, _colon, _bullet, _brackets, _comment, _key, _continuation)
    for guesser in guessers:
        yield from guesser(failure)


def _guess(span: Span, cause: str, title: str, *edits: Edit) -> Finding:
    return Finding(span, cause, (Fix(title, edits),))


def _conflict(text: str, content: Span) -> Finding | None:
    marker = _CONFLICT.search(text, *content)
    return Finding(Span(*marker.span()), "a merge conflict is not resolved") if marker else None


def _runs_into_body(
    document: Document, frontmatter: Frontmatter, error: YamlError
) -> Finding | None:
    """Without its own closing fence, the frontmatter runs on to a `---` rule in the body."""
    text, content = document.text, frontmatter.fences.content
    end = end_of_yaml(text, content.start)
    rest = text[end : content.end]
    if not rest.strip() or error.offset < end or end == content.start:
        return None
    is_set_off = rest.lstrip(" \t")[0] in "\r\n" or rest.startswith("# ")
    keys = (KEY_LINE.match(text, *line) for line in line_spans(text, end, content.end))
    has_fields = any(key and not key["indent"] and key["key"] in FIELDS for key in keys)
    if "```" not in rest and has_fields:
        return None
    if NEAR_FENCE.match(rest):
        return unclosed(text, frontmatter.fences)
    # A second paragraph of the description runs right up to the fence; a body seldom does.
    ends_in_blank = rest[len(rest.rstrip()) :].count("\n") > 1
    if not is_set_off or not (ends_in_blank or re.search(r"(?m)^#++ |```", rest)):
        return None
    line = document.lines.line_of(content.end) + 1
    cause = f"the closing `---` is missing, so the frontmatter runs on to line {line}"
    return unclosed(text, frontmatter.fences)._replace(message=cause)


def _indentation(failure: _Failure) -> Iterator[Finding]:
    indents = [found for line in failure.lines if (found := _ODD_INDENT.match(failure.text, *line))]
    blanks = [line for line in failure.lines if not line.of(failure.text).strip()]
    edits = [Edit(Span(*i.span()), " " * len(i[0].replace("\t", "  "))) for i in indents]
    if edits := sorted(edits + [Edit(line, "") for line in blanks]):
        blank = edits[0].span.of(failure.text).strip(" ")[0]
        cause = f"YAML is indented with spaces, not with {_named(blank)}"
        yield _guess(edits[0].span, cause, "Indent with spaces", *edits)


def _separator(failure: _Failure) -> Iterator[Finding]:
    """`name:pdf` is a word to YAML, which then fails on the next line."""
    slips = []
    for index, line in enumerate(failure.lines):
        if not (slip := _SEPARATOR.match(failure.text, *line)):
            continue
        is_top = slip.start("key") == line.start
        is_key = slip["key"].lower() in FIELDS or (index == failure.at and slip["key"].islower())
        is_blamed = failure.at - 1 <= index <= failure.at
        if (is_top and is_key) or (is_blamed and failure.owner(index)[1] not in _PROSE):
            slips.append(slip)
    if slips:
        key, sign = shown(slips[0]["key"]), slips[0]["sign"]
        if sign == ":":
            cause = f"the colon after {key} needs a space after it"
        elif sign[0] == ":":
            cause = f"the colon after {key} is followed by {_named(sign[1])}, not a plain one"
        else:
            cause = f"{key} is followed by `{sign.strip()}`, not by a plain colon"
        edits = [Edit(Span(*slip.span("sign")), ": ") for slip in slips]
        yield _guess(Span(slips[0].start("key"), slips[0].end()), cause, "Write `: `", *edits)


def _colon(failure: _Failure) -> Iterator[Finding]:
    """`license MIT` is a field that lacks its colon, and no line of the description above it."""
    lines = (KEY_LINE.match(failure.text, *line) for line in failure.lines)
    present = {entry["key"] for entry in lines if entry and not entry["indent"]}
    slips = [
        slip
        for line in failure.lines
        if (slip := _NO_COLON.fullmatch(failure.text, *line))
        and slip["key"] in FIELDS.keys() - present
        and _is_value_of(slip["key"], (slip["value"] or "").strip())
    ]
    if slips:
        edits = (insert(slip.end("key"), ":") for slip in slips)
        cause = f"{shown(slips[0]['key'])} needs a colon after it"
        yield _guess(Span(*slips[0].span("key")), cause, "Add the colon", *edits)


def _is_value_of(key: str, value: str) -> bool:
    """A wrapped sentence may start with "name" or "model" too, but goes on in small letters."""
    if not key.isalpha() or value in FIELDS[key].values:
        return True
    is_one_word = " " not in value and not value.endswith((".", ","))
    return not FIELDS[key].closed and (is_one_word or not value[0].islower())


def _bullet(failure: _Failure) -> Iterator[Finding]:
    first, key = failure.owner(failure.at)
    bullets = (_BULLET.match(failure.text, *line) for line in failure.below(first))
    edits = [Edit(Span(*bullet.span("sign")), "- ") for bullet in bullets if bullet]
    if edits and key not in _PROSE:
        yield _guess(edits[0].span, "a list item starts with `- `", "Write `- `", *edits)


def _brackets(failure: _Failure) -> Iterator[Finding]:
    text, line = failure.text, failure.lines[failure.at]
    start = failure.error.context_offset
    if failure.error.context == "while parsing a flow node":  # which points after the last comma
        start = max(text.rfind(opener, failure.lines[0].start, start) for opener in _CLOSERS)
    if start is not None and "flow" in failure.error.context and text[start] in _CLOSERS:
        opener, closer = text[start], _CLOSERS[text[start]]
        inside = [line for line in failure.lines[: failure.at + 1] if line.end > start]
        inside[1:] = takewhile(lambda line: not _is_top_key(line.of(text)), inside[1:])
        written = text[start : inside[-1].end].rstrip()
        if written.count(opener) > written.count(closer):
            title, edit = f"Close it with `{closer}`", insert(start + len(written), closer)
            yield _guess(Span(start, start + 1), f"this `{opener}` is never closed", title, edit)
    if (entry := KEY_LINE.match(text, *line)) and (
        inner := re.fullmatch(r"\[(.*)\]\s*", text[entry.end() : line.end])
    ):
        items = [item.strip() for item in _FLOW_ITEM.findall(inner[1]) if item.strip()]
        listed = ", ".join(item if item[0] in "'\"" else quoted(item) for item in items)
        span = Span(entry.end() + 1, entry.end() + inner.end(1))
        cause = "an item of this list holds a sign that YAML does not allow without quotes"
        yield _guess(span, cause, "Quote each item", Edit(span, listed))


def _comment(failure: _Failure) -> Iterator[Finding]:
    first, key = failure.owner(failure.at)
    text, entry = failure.text, KEY_LINE.match(failure.text, *failure.lines[first])
    below = list(takewhile(lambda line: text[line.start] == " ", failure.lines[first + 1 :]))
    if not (entry and below and key in _PROSE):
        return
    written = text[entry.end() : below[-1].end]
    start, written = below[-1].end - len(written.lstrip()), written.strip()
    if any(looks_like_field(line.of(text)) for line in below):
        return
    if written[:1] not in "'\"|>" and (sign := re.search(r"(?<=\s)#", written)):
        edit = Edit(Span(start, start + len(written)), requoted(written, fold(written)))
        span = Span(start + sign.start(), start + sign.end())
        cause = "`#` starts a comment here, which ends the value before its last line"
        yield _guess(span, cause, "Quote the whole value", edit)


def _key(failure: _Failure) -> Iterator[Finding]:
    """A key out of line with its siblings: the blamed one, or the first of all."""
    suspects = (0, failure.at) if _is_top_key(failure.line(failure.at)) else (failure.at, 0)
    for index in dict.fromkeys(suspects):
        entry = KEY_LINE.match(failure.text, *failure.lines[index])
        if not entry or "-" in entry["indent"]:
            continue
        above = (KEY_LINE.match(failure.line(earlier)) for earlier in reversed(range(index)))
        widths = [len(other["indent"]) for other in above if other]
        is_field = entry["key"] in FIELDS and failure.owner(index)[1] not in ("metadata", "hooks")
        width = len(entry["indent"])
        likeliest_first = [0, *widths] if is_field else [*widths, 0]
        for aligned in list(dict.fromkeys(likeliest_first))[:3]:
            if aligned != width:
                how = "further" if width > aligned else "less"
                cause = f"{shown(entry['key'])} is indented {how} than the keys beside it"
                edit = Edit(Span(*entry.span("indent")), " " * aligned)
                yield _guess(Span(*entry.span("key")), cause, "Line it up with them", edit)


def _continuation(failure: _Failure) -> Iterator[Finding]:
    """A wrapped line that is not indented. The parser may blame the key after it."""
    blames_key = _is_top_key(failure.line(failure.at))
    first, key = failure.owner(failure.at - 1 if blames_key else failure.at)
    text, below = failure.text, failure.below(first)
    widths = {line: len(line.of(text)) - len(line.of(text).lstrip(" ")) for line in below}
    margin = next(filter(None, widths.values()), 2)
    loose = [line for line in below if widths[line] < margin and text[line.start] != "#"]
    holds_field = any(looks_like_field(line.of(text)) for line in loose)
    if loose and key.lower() in _PROSE and not holds_field:
        further = " further" if widths[loose[0]] else ""
        cause = f"this line must be indented{further} to continue `{key}`"
        edits = (insert(line.start, " " * (margin - widths[line])) for line in loose)
        yield _guess(loose[0], cause, "Indent it", *edits)


def _as_reported(failure: _Failure, offset: int) -> Finding:
    line, problem = failure.lines[failure.at], failure.error.problem
    # A first line with no colon is a sentence to YAML, which then trips over the next key.
    first = next((line for line in failure.lines if failure.text[line.start] != "#"), line)
    if problem.startswith("mapping values") and not KEY_LINE.match(failure.text, *first):
        return Finding(first, _NOT_AN_ENTRY)
    span = Span(offset, line.end) if line.start <= offset < line.end else line
    plain = (words for start, words in _PLAIN_WORDS.items() if problem.startswith(start))
    return Finding(span, next(plain, f"the frontmatter is not valid YAML ({problem})"))


def _is_top_key(line: str) -> bool:
    return (entry := KEY_LINE.match(line)) is not None and not entry["indent"]


def _named(blank: str) -> str:
    name = "tab" if blank == "\t" else unicodedata.name(blank, "special space").lower()
    return f"{'an' if name[0] in 'aeiou' else 'a'} {name}"
