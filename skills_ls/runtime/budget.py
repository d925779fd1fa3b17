"""How much of each description a catalog keeps when not all of them fit.

The skills of one group are treated alike, so the alphabet never decides which are listed.
"""

import sys
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

WHOLE, SHORTEST, NAME_ONLY = sys.maxsize, 60, 0

Lengths = Mapping[str, int]
"""The most characters of each listed skill's description, by name. The others are left out."""


class Group(NamedTuple):
    names: Sequence[str]
    claims: tuple[int, ...]
    """The lengths that it takes before a weaker group gets anything: the first that fits."""


def share_out(
    groups: Sequence[Group], matches: Sequence[str], longest: int, fits: Callable[[Lengths], bool]
) -> Lengths:
    """`groups` come strongest first, and `matches` best first. No description passes `longest`."""
    lengths: Lengths = {}
    for names, claims in groups:
        trials = (_raised(lengths, names, claim) for claim in claims)
        lengths = next(filter(fits, trials), lengths)
    described = _most(len(matches), lambda n: fits(_raised(lengths, matches[:n], SHORTEST)))
    lengths = _raised(lengths, matches[:described], SHORTEST)
    for names, _ in groups:
        lengths = _widened(lengths, [name for name in names if name in lengths], longest, fits)
    return lengths


def _widened(
    lengths: Lengths, names: Sequence[str], longest: int, fits: Callable[[Lengths], bool]
) -> Lengths:
    if not fits(_raised(lengths, names, SHORTEST)):
        return lengths
    spare = _most(longest, lambda extra: fits(_raised(lengths, names, SHORTEST + extra)))
    return _raised(lengths, names, SHORTEST + spare)


def _raised(lengths: Lengths, names: Sequence[str], length: int) -> Lengths:
    return {**lengths, **{name: max(length, lengths.get(name, 0)) for name in names}}


def _most(limit: int, fits: Callable[[int], bool]) -> int:
    """The greatest number up to `limit` that fits, or 0."""
    reach = 1
    while reach < limit and fits(reach):  # near the answer first, as large trials are slow
        reach *= 2
    return bisect_left(range(1, min(reach, limit) + 1), True, key=lambda number: not fits(number))
