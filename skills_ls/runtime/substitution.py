"""Puts folders and arguments into a body, in one literal pass."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from skills_ls.syntax.placeholders import find_placeholders
from skills_ls.text.edits import Edit, Span, apply_edits

# Unlike `shlex.split`, a stray quote is text, and so is the backslash in a Windows path.
_PIECE = r"""\\([\s"'])|"((?:\\"|[^"])*+)"|(?<!\w)'([^']*+)'|'([^'\s]*+)'|(\S)"""
_PIECES = re.compile(_PIECE)
_WORD = re.compile(f"(?:{_PIECE})+")


class Substituted(NamedTuple):
    text: str
    leftover: str
    """The arguments that no placeholder took."""


def substitute(
    body: str,
    variables: Mapping[str, str],
    arguments: str | None = "",
    names: Sequence[str] = (),
    positional: bool = False,
    outputs: Sequence[Edit] = (),
) -> Substituted:
    """`positional` says whether the skill has opted in to `$0`, `$1` and so on.

    `outputs` replace shell directives, and with them the placeholders that they hold. With None for
    `arguments`, the placeholders for them stay.
    """
    written = [word[0] for word in _WORD.finditer(arguments or "")]
    values = list(map(_unquoted, written))
    taken: set[int] = set()
    took_all = False
    edits = list(outputs)
    for found in find_placeholders(body, Span(0, len(body)), names):
        if any(span.start <= found.span.start < span.end for span, _ in outputs):
            continue
        if found.kind == "variable":
            edits.append(Edit(found.span, variables.get(found.text, found.text)))
        elif arguments is None or (found.kind == "position" and not positional):
            continue
        elif found.escaped:
            edits.append(Edit(Span(found.span.start - 1, found.span.start), ""))
        elif found.look_alike:
            continue
        elif found.kind == "all":
            edits.append(Edit(found.span, arguments))
            took_all = True
        elif found.position < len(values):
            edits.append(Edit(found.span, values[found.position]))
            taken.add(found.position)
        elif found.kind == "name":
            edits.append(Edit(found.span, ""))
    rest = " ".join(word for position, word in enumerate(written) if position not in taken)
    leftover = rest if taken else arguments or ""
    return Substituted(apply_edits(body, edits), "" if took_all else leftover)


def split_arguments(arguments: str) -> list[str]:
    return [_unquoted(word[0]) for word in _WORD.finditer(arguments)]


def join_arguments(words: Sequence[str]) -> str:
    """The string that splits into `words`, quoted only where it must be."""
    plain = " ".join(words)
    if split_arguments(plain) == list(words):
        return plain
    return " ".join(
        _quoted(word) if re.search(r"""^$|[\s"'\\]""", word) else word for word in words
    )


def _quoted(word: str) -> str:
    return "\\'".join(f"'{part}'" for part in word.split("'"))


def _unquoted(word: str) -> str:
    def value(piece: re.Match[str]) -> str:
        text = piece[piece.lastindex or 0]
        return text.replace('\\"', '"') if piece.lastindex == 2 else text

    return _PIECES.sub(value, word)
