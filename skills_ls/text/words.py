"""Wording messages, and matching the words that people type."""

import unicodedata
from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches


def collapse(text: str) -> str:
    """`text` on one line, with single spaces."""
    return " ".join(text.split())


def composed(text: str) -> str:
    """One spelling for text that macOS stores decomposed, such as Korean file names."""
    return unicodedata.normalize("NFC", text)


def nearest(word: str, known: Iterable[str], limit: int = 3, cutoff: float = 0.6) -> list[str]:
    """The known words that look most like `word`, whatever the letter case."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    matches = get_close_matches(word[:200].casefold(), by_folded, limit, cutoff)
    return [by_folded[match] for match in matches]


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown word. Empty if no known one is like it."""
    near = nearest(word, known, limit=1)
    return f"; did you mean `{near[0]}`?" if near else ""


def no_such(noun: str, word: str, known: Collection[str]) -> str:
    """For a word that must be one of a few."""
    hint = did_you_mean(word, known) or f"; choose from {', '.join(known)}"
    return f"there is no {noun} `{word}`{hint}"


def series(words: Sequence[str], conjunction: str = "and") -> str:
    """ "A", "A and B", "A, B and C"."""
    if len(words) < 3:
        return f" {conjunction} ".join(words)
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


def first_few(words: Sequence[str], most: int) -> str:
    """ "A, B and 7 more"."""
    return series([*words[:most], f"{len(words) - most:,} more"] if words[most:] else words)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"
