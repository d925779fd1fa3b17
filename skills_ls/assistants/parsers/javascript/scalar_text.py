"""The text that a quoted, wrapped or block scalar stands for."""

import re
import sys
from collections.abc import Sequence

_LINE_BREAKS = r"(?<![ \t])[ \t]*+\n[ \t\n]*+"
_FOLD = re.compile(_LINE_BREAKS)
_ESCAPE = re.compile(
    r"\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|\n[ \t\n]*+|.)|" + _LINE_BREAKS, re.ASCII
)
_ESCAPES = dict(
    zip('0abtnvfre "/\\N_LP\t', '\0\a\b\t\n\v\f\r\x1b "/\\\x85\xa0\u2028\u2029\t', strict=True)
)


def folded(source: str) -> str:
    return _FOLD.sub(_fold, source) if "\n" in source else source


def unescaped(source: str) -> str:
    """The inside of double quotes. Raises ValueError with an escape that YAML does not have."""
    text = _ESCAPE.sub(_unescape, source)
    # In JavaScript two escaped surrogates make one character.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def block_text(header: str, lines: Sequence[str]) -> str:
    """The value of a block scalar whose `lines` have lost their margin."""
    text = "".join(line + "\n" for line in lines)
    content = text.rstrip("\n")
    last_break = "\n" if content and "-" not in header else ""
    ending = text[len(content) :] if "+" in header else last_break
    if header[0] == ">":
        content = re.sub(r"(?m)^([^ \t\n].*+)\n(\n*+)(?![ \t])", _fold_block, content)
    return content + ending


def _fold(match: re.Match[str]) -> str:
    return "\n" * (match[0].count("\n") - 1) or " "


def _fold_block(match: re.Match[str]) -> str:
    return match[1] + (match[2] or " ")


def _unescape(match: re.Match[str]) -> str:
    escape = match[1]
    if escape is None:
        return _fold(match)
    if escape[0] == "\n":
        return ""
    if len(escape) > 1 and (code := int(escape[1:], 16)) <= sys.maxunicode:
        return chr(code)
    if escape not in _ESCAPES:
        raise ValueError(match[0])
    return _ESCAPES[escape]
