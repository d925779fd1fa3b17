"""Reads one plain, quoted or block scalar. `parent` is the enclosing block collection's column."""

import re

from skills_ls.assistants.parsers.javascript.cursor import INDENT_IT, MARKER, QUOTE_IT, Cursor
from skills_ls.assistants.parsers.javascript.scalar_text import block_text, folded, unescaped
from skills_ls.assistants.parsers.tree import NOTHING, Scalar


def _plain_line(stops: str) -> re.Pattern[str]:
    word = rf"(?:[^ \t\n:{stops}]++|:(?![ \t\r\n{stops}]))++"
    return re.compile(rf"(?!#){word}(?:[ \t]++(?!#){word})*+")


_PLAIN_LINE = {False: _plain_line(""), True: _plain_line(r",\[\]{}")}
_WRAP = re.compile(r"[ \t]*+\n(?:[ \t]*+\n)*+( *+)[ \t]*+")
_MARKER_LINE = re.compile("\n" + MARKER.pattern)
_QUOTED = {
    "'": re.compile(r"'((?:[^']++|'')*+)'"),
    '"': re.compile(r'"((?:[^"\\]++|\\.)*+)"', re.DOTALL),
}
_BLOCK_HEADER = re.compile(r"([|>](?:[-+][1-9]?|[1-9][-+]?)?)(?:[ \t]++(?:#.*+)?)?\n")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f]")


def plain(cursor: Cursor, parent: int, *, in_flow: bool) -> Scalar:
    pattern = _PLAIN_LINE[in_flow]
    if cursor.next in ",[]{}&!|>%@`" or cursor.at_indicator("-?", in_flow=in_flow):
        return NOTHING
    start = end = cursor.at
    while not MARKER.match(cursor.text, end) or cursor.text[end - 1] != "\n":
        if not (line := pattern.match(cursor.text, end)):
            break
        cursor.move(line.end())
        wrap = _WRAP.match(cursor.text, cursor.at)
        if not wrap or len(wrap[1]) <= parent or _unindented_line(cursor, wrap[0], parent):
            break
        end = wrap.end()
    return Scalar(folded(_checked(cursor, cursor.text[start : cursor.at])), plain=True)


def quoted(cursor: Cursor, parent: int) -> Scalar:
    quote = cursor.next
    match = _QUOTED[quote].match(cursor.text, cursor.at)
    written = match[0] if match else cursor.text[cursor.at : -1]
    if match and (cut := _unindented_line(cursor, written, parent)):
        written = written[: cut.start()]
    # The `yaml` package takes a last quote for the closing one, even if it is escaped.
    is_closed = cursor.dialect.is_yaml_package and len(written) > 1 and written[-1] == quote
    if match and written != match[0] and not is_closed:
        cursor.refuse("a quoted value goes on in a line that is not indented", INDENT_IT)
    if not (match or is_closed) or _MARKER_LINE.search(written):
        cursor.refuse("a quote is never closed", "Close the quote.")
    source = _checked(cursor, written[1:-1], _CONTROL)
    cursor.move(cursor.at + len(written))
    if quote == "'":
        return Scalar(folded(source).replace("''", "'"), plain=False)
    try:
        return Scalar(unescaped(source), plain=False)
    except ValueError as escape:
        remedy = "Double the backslash, or use single quotes."
        cursor.refuse(f"`{escape}` is not an escape that double quotes allow", remedy)


def block_scalar(cursor: Cursor, parent: int) -> Scalar:
    header = _BLOCK_HEADER.match(cursor.text, cursor.at)
    if not header:
        cursor.refuse(f"text follows `{cursor.next}` on the same line", QUOTE_IT)
    digit = header[1].strip("|>+-")
    margin = parent + int(digit or 1)
    known = bool(digit)
    lines = []
    at = header.end()
    while at < len(cursor.text):
        line = cursor.text[at : cursor.text.index("\n", at)]
        spaces = len(line) - len(line.lstrip(" "))
        margin = margin if known else max(margin, spaces)
        if spaces < len(line):
            known = True
            if spaces < margin:
                if line[spaces] == "\t" and cursor.dialect.follows_spec:
                    cursor.refuse("a line is indented with a tab", "Indent with spaces.")
                break
        lines.append(_checked(cursor, line[margin:]))
        at += len(line) + 1
    cursor.move(at - 1)
    return Scalar(block_text(header[1], lines), plain=False)


def _unindented_line(cursor: Cursor, source: str, parent: int) -> re.Match[str] | None:
    if not cursor.dialect.follows_spec or parent < 0:
        return None
    return re.search(rf"\n {{0,{parent}}}+[^ \n]", source)


def _checked(cursor: Cursor, source: str, refused: re.Pattern[str] = _UNPRINTABLE) -> str:
    if not cursor.dialect.follows_spec and refused.search(source):
        cursor.refuse_character()
    return source
