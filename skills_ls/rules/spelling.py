"""Telling a slip of the fingers from a word that we do not know."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from skills_ls.index.subject import Subject
from skills_ls.rules.entries import parsed
from skills_ls.spec.fields import FIELDS
from skills_ls.syntax.nodes import Entry

_SEPARATORS = str.maketrans("", "", "-_ ")
# One letter from a field, yet words that people mean.
_OTHER_WORDS = frozenset({"content", "contexts", "versions", "licenses", "licensed", "licensor"})
_RUN_ON = re.compile(r"(?P<field>[\w-]++)(?P<sign>:|\s*+[=\uff1a]\s*+| ++)(?=\S)")
_ONE_SLIP_LENGTH = 7
_TWO_SLIPS_LENGTH = 11


def misspelt_keys(subject: Subject) -> Iterator[tuple[Entry, str]]:
    """Each top-level entry whose key was meant for a field that is not there, with that field."""
    if not (frontmatter := parsed(subject)):
        return
    taken = None
    for entry in frontmatter.entries:
        if entry.name in FIELDS or entry.name in subject.settings.known_fields:
            continue
        run_on = run_on_field(entry.name)
        if field := run_on["field"] if run_on else _field_meant(entry.name):
            taken = taken or {other.name for other in frontmatter.entries}
            if field not in taken:
                taken.add(field)
                yield entry, field


def run_on_field(key: str) -> re.Match[str] | None:
    """The field that `key` starts with: in `description:Use when: x`, YAML's key ends at "when"."""
    found = _RUN_ON.match(key)
    return found if found and found["field"] in FIELDS and not _field_meant(key) else None


def is_misspelt(subject: Subject, field: str) -> bool:
    return any(meant == field for _, meant in misspelt_keys(subject))


def meant_word(word: str, known: Iterable[str]) -> str | None:
    """The known word that `word` is but for letter case, separators or a slip or two.

    The shorter a word, the more real words lie near it, so a short one may only swap two letters.
    """
    typed = _bare(word)
    candidates = {_bare(candidate): candidate for candidate in known}
    if typed in candidates:
        return candidates[typed]
    for slips, least in (1, 0), (2, _TWO_SLIPS_LENGTH):
        for bare, candidate in candidates.items():
            is_fair = len(bare) >= _ONE_SLIP_LENGTH or sorted(bare) == sorted(typed)
            if is_fair and len(bare) >= least and is_within_slips(typed, bare, slips):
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


@lru_cache(maxsize=1024)
def _field_meant(key: str) -> str | None:
    field = None if key.lower() in _OTHER_WORDS else meant_word(key, FIELDS)
    # `description_ko` and `x-description` are keys of their own.
    is_compound = (
        field and field != key.lower() and field in key.lower().replace("_", "-").split("-")
    )
    return None if is_compound else field


def _bare(word: str) -> str:
    return word.lower().translate(_SEPARATORS)
