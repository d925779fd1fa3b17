"""Telling a slip of the fingers from a word that we do not know."""

from collections.abc import Iterable

_SEPARATORS = str.maketrans("", "", "-_ ")
_ONE_SLIP_LENGTH = 7
_TWO_SLIPS_LENGTH = 11


def meant_word(word: str, known: Iterable[str]) -> str | None:
    """The known word that `word` is but for letter case, separators or a slip or two.

    The shorter a word, the more real words lie near it, so a short one may only swap two letters.
    """
    typed = bare_word(word)
    candidates = {bare_word(candidate): candidate for candidate in known}
    if typed in candidates:
        return candidates[typed]
    letters = set(typed)
    # A slip brings in one letter at most, which rules out most words at little cost.
    near = {bare: each for bare, each in candidates.items() if len(letters.difference(bare)) <= 2}
    for slips, shortest in (1, 0), (2, _TWO_SLIPS_LENGTH):
        for bare, candidate in near.items():
            is_long_or_swapped = len(bare) >= _ONE_SLIP_LENGTH or sorted(bare) == sorted(typed)
            if is_long_or_swapped and len(bare) >= shortest and is_within_slips(typed, bare, slips):
                return candidate
    return None


def is_within_slips(typed: str, word: str, slips: int) -> bool:
    """A slip adds, drops or changes a letter, or swaps two."""
    if abs(len(typed) - len(word)) > slips:
        return False
    at = next((i for i, (a, b) in enumerate(zip(typed, word, strict=False)) if a != b), None)
    if at is None or not slips:
        return at is None
    typed, word = typed[at:], word[at:]
    rests = [(typed[1:], word), (typed, word[1:]), (typed[1:], word[1:])]
    if typed[:2] == word[1::-1]:
        rests.append((typed[2:], word[2:]))
    return any(is_within_slips(*rest, slips - 1) for rest in rests)


def bare_word(word: str) -> str:
    return word.lower().translate(_SEPARATORS)
