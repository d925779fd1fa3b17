"""Keeps a `<stand-in>` from the shell parser, which would read it as two redirections."""

import re
from itertools import count
from typing import NamedTuple

MARK = r"_s\d+_"
"""What takes a stand-in's place. It reads as part of a word, but starts no name or package."""

_STAND_IN = r"(?<!<)<\w[^<>\n]{0,80}(?<! )>"


class MarkedLine(NamedTuple):
    text: str
    stand_ins: dict[str, str]
    """By their marks."""

    def as_written(self, part: str) -> str:
        return re.sub(MARK, lambda mark: self.stand_ins.get(mark[0], mark[0]), part)


def with_marks(line: str) -> MarkedLine:
    unused = (mark for number in count() if (mark := f"_s{number}_") not in line)
    stand_ins: dict[str, str] = {}

    def mark_for(stand_in: re.Match[str]) -> str:
        mark = next(unused)
        stand_ins[mark] = stand_in[0]
        return mark

    return MarkedLine(re.sub(_STAND_IN, mark_for, line), stand_ins)
