"""Spares the reading of text that none of some patterns could match.

Reading every line makes an audit of a public marketplace about twice as slow. The words to
look for are derived from the patterns, so that a change to a pattern needs none here.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from importlib import import_module
from itertools import groupby
from typing import Any

# The standard library has no public parser. This one gives the same words on Python 3.11 to 3.14,
# and tests/audit/test_agreement.py fails on a release where they would let a power through.
_PARSER: Any = import_module("re._parser")


class Cues:
    """Words of which every match of one of the patterns holds at least one."""

    def __init__(self, *patterns: str) -> None:
        self._patterns = patterns

    def are_in(self, text: str) -> bool:
        plain = _plain(text)
        return any(word in plain for word in self._words)

    def lines_in(self, text: str) -> Iterator[int]:
        """The numbers, from 0, of the lines that hold a cue."""
        plain, places = _plain(text), set[int]()
        for word in self._words:
            at = plain.find(word)
            while 0 <= at < len(plain):
                places.add(at)
                at = plain.find(word, plain.index(b"\n", at) + 1)
        number = counted = 0
        for at in sorted(places):
            number += plain.count(b"\n", counted, at)
            counted = at
            yield number

    @cached_property
    def _words(self) -> list[bytes]:
        # In a group, a flag for the whole pattern is an error, and so cannot go unheeded.
        parsed = (_PARSER.parse(f"(?:{pattern})") for pattern in self._patterns)
        words = {_unquoted(word) for pattern in parsed for word in _required(pattern)}
        return [word for word in words if not any(other in word for other in words - {word})]


def _plain(text: str) -> bytes:
    """With a blank after each word of a command, as in `gh.exe api` or at the end of a line."""
    return _unquoted(f"{text}\n").replace(b".exe", b" .exe").replace(b"\n", b" \n")


def _unquoted(text: str) -> bytes:
    """A shell reads `"gh"` as `gh`, and a program writes its words as `["gh", "api"]`."""
    blanks = bytes.maketrans(b"\t,<>", b"    ")
    return text.encode(errors="replace").translate(blanks, delete=b"\"'\\")


def _required(sequence: Any) -> set[str]:
    """Of a parsed pattern's parts, each of which must match, the one with the longest words.

    A part that needs no word gives the empty one, which every text holds.
    """
    choices = [{""}]
    for is_fixed, parts in groupby(sequence, key=lambda part: bool(_spellings([part]))):
        if is_fixed:
            choices.append(set(map(_first_word, _spellings(parts))))
        else:
            choices += (_required_by_part(*part) for part in parts)
    return max(choices, key=lambda words: (min(map(len, words)), -len(words)))


def _required_by_part(kind: Any, value: Any) -> set[str]:
    if kind == _PARSER.BRANCH:
        return {word for branch in value[1] for word in _required(branch)}
    if kind == _PARSER.ASSERT:
        return _required(value[1])
    if kind == _PARSER.SUBPATTERN:
        _, flags, _, inner = value
        return {""} if flags & re.IGNORECASE else _required(inner)
    return {""}


def _spellings(sequence: Any) -> set[str]:
    """All that a pattern of only letters and alternatives matches. For any other, nothing."""
    spellings = {""}
    for kind, value in sequence:
        if kind == _PARSER.LITERAL:
            endings = {chr(value)}
        elif kind == _PARSER.ASSERT_NOT:
            endings = {""}
        elif kind == _PARSER.BRANCH and all(branches := list(map(_spellings, value[1]))):
            endings = set().union(*branches)
        else:
            return set()
        spellings = {start + ending for start in spellings for ending in endings}
    return spellings


def _first_word(spelling: str) -> str:
    """Only one, as a redirection or an option may stand between two words of a command."""
    found = re.search(r"[^ ]+ ?", spelling)
    return found[0] if found else ""
