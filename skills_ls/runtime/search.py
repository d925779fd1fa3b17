"""Ranks skills for a request by the words that they share with it, with BM25.

The constants were chosen on half of the requests that `python -m tests.benchmark.search` reads.
"""

import copy
import heapq
import math
import re
import struct
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from skills_ls.index.snapshot import Skill
from skills_ls.text.words import composed

READ_CHARACTERS = 20_000
"""Of a skill's file, and of a query."""

_STEM_LENGTH = 6
_HANGUL, _KANA, _HAN = "\uac00-\ud7af", "\u3040-\u30ff", "\u3400-\u9fff"
_UNSPACED = _HANGUL + _KANA + _HAN
_WORD = re.compile(f"[^\\W_{_UNSPACED}]+")
_PAIR = re.compile(f"(?=([{_UNSPACED}]{{2}}))")
_ONE_CHARACTER_WORD = re.compile(f"[{_HAN}]|(?<![{_HANGUL}])[{_HANGUL}](?![{_HANGUL}])")
# "Please do, tell, find, show", and the commonest particles.
_KOREAN_ENDING = re.compile(
    f"(?:해|알려|찾아|보여|봐)? ?(?:줘|주세요)|(?<=\\w\\w)(?:에서|으로|[은는을를의])(?![{_HANGUL}])"
)
_ENGLISH_ENDING = re.compile(r"(?<=...)(?:ings?|ied|ies|ed|es|s|e|y)$")
_DOUBLED_END = re.compile(r"(?<=..([a-z]))\1$")
_FILLER = re.compile(
    "a|an|and|are|as|at|be|but|by|can|could|do|for|from|has|have|how|i|if|in|into|is|it|its|me|my"
    "|need|of|on|or|our|please|so|that|the|their|them|this|to|us|use|want|was|we|what|when|which"
    "|with|would|you|your"
)
_EXCLUSION = re.compile(
    r"(?i)\b(?:(?:do not|don't|never) (?:use|trigger|invoke|activate|load)|not for"
    r"|does not (?:trigger|cover|handle))\b.*?(?:\.\s|$)"
)

_MENTIONS_FOR_NAME = 5
# These two bound memory and time in a large library, by giving up the weakest evidence: the skills
# in which a common term counts least, and a long request's commonest terms.
_SKILLS_PER_TERM = 200
_POSTINGS_PER_QUERY = 2500
# The postings of a changed or removed skill stay behind, and count towards those bounds. Past this
# share of such skills, the index is made anew.
_STALE_SHARE = 0.01

# A posting is one integer, so that sorting puts the weakest first: a strength, then a skill.
_SKILL_BITS, _FULL_STRENGTH = 20, 4000
_POSTING = struct.Struct("I")
_SKILL_MASK = (1 << _SKILL_BITS) - 1

Read = Callable[[str], tuple[str, str]]
"""Gives a file's text, and the hash of its bytes."""
_Version = tuple[str, str, str]


class Match(NamedTuple):
    skill: Skill
    score: float


class SearchIndex:
    """It never changes once it is made, so any thread may search it."""

    def __init__(self, skills: Sequence[Skill], read: Read, earlier: "SearchIndex | None") -> None:
        """Only the skills that `earlier` lacks are read."""
        # Apart, because a word that is in most bodies may still be in only one description.
        self._headers = _Field(weight=1, saturation=2, usual_length=45)
        self._bodies = _Field(weight=1.6, saturation=4, usual_length=800)
        self._versions: list[_Version | None] = []
        """What was read, by the number in its postings. None for a skill that is gone."""
        wanted = {_version(skill): skill for skill in skills}
        if earlier:
            kept = [version if version in wanted else None for version in earlier._versions]
            if kept.count(None) <= _STALE_SHARE * len(kept):
                self._headers, self._bodies = earlier._headers.copy(), earlier._bodies.copy()
                self._versions = kept
        numbers = {version: number for number, version in enumerate(self._versions) if version}
        for version, skill in wanted.items():
            if version not in numbers:
                numbers[version] = self._add(skill, read)
        self._skills = {numbers[version]: skill for version, skill in wanted.items()}
        """In the order given, which settles ties."""
        self._ranks = {number: rank for rank, number in enumerate(self._skills)}
        self.is_current = all(self._versions[numbers[version]] == version for version in wanted)
        """False if a file had changed since the scan. The next index reads that one again."""

    def best(self, query: str, limit: int) -> list[Match]:
        """Best first. A skill with no term in common is left out."""
        evidence = []
        for term, repeats in terms_of(query).items():
            for field in (self._headers, self._bodies):
                if postings := self._without_the_gone(field.postings_of(term)):
                    worth = field.worth(term, len(postings), len(self._skills))
                    evidence.append((worth * math.sqrt(repeats), postings))
        scores: dict[int, float] = {}
        room = _POSTINGS_PER_QUERY
        for worth, postings in sorted(evidence, key=itemgetter(0), reverse=True):
            for posting in postings:
                number = posting & _SKILL_MASK
                scores[number] = scores.get(number, 0.0) + worth * (posting >> _SKILL_BITS)
            if (room := room - len(postings)) <= 0:
                break
        ranked = heapq.nlargest(limit, scores, key=lambda n: (scores[n], -self._ranks[n]))
        return [Match(self._skills[number], scores[number] / _FULL_STRENGTH) for number in ranked]

    def _add(self, skill: Skill, read: Read) -> int:
        number = len(self._versions)
        text, source = read(skill.identity)
        self._versions.append((skill.identity, skill.name, source))
        pitch = _EXCLUSION.sub(" ", skill.summary.pitch)
        self._headers.add(number, terms_of(pitch), in_name=terms_of(skill.name))
        self._bodies.add(number, terms_of(text), in_name={})
        return number

    def _without_the_gone(self, postings: Sequence[int]) -> Sequence[int]:
        if len(self._skills) == len(self._versions):
            return postings
        return [posting for posting in postings if posting & _SKILL_MASK in self._skills]


def _version(skill: Skill) -> _Version:
    return skill.identity, skill.name, skill.summary.source


def terms_of(text: str) -> Counter[str]:
    """Words cut to a stem, and pairs of characters for Korean, Chinese and Japanese."""
    text = composed(text[:READ_CHARACTERS]).casefold()
    terms = Counter[str]()
    for word, repeats in Counter(_WORD.findall(text)).items():
        if stem := _stem(word):
            terms[stem] = terms.get(stem, 0) + repeats
    if _ONE_CHARACTER_WORD.search(text) or _PAIR.search(text):
        text = _KOREAN_ENDING.sub(" ", text)
        terms.update(_PAIR.findall(text) + _ONE_CHARACTER_WORD.findall(text))
    return terms


@lru_cache(maxsize=8192)
def _stem(word: str) -> str:
    """`plan` for "plans" and "planning". Empty for a word that says nothing."""
    if _FILLER.fullmatch(word):
        return ""
    return _DOUBLED_END.sub("", _ENGLISH_ENDING.sub("", word))[:_STEM_LENGTH]


class _Field:
    """For each term, the skills that have it in one part of their text."""

    def __init__(self, weight: float, saturation: float, usual_length: int) -> None:
        self._weight, self._saturation, self._usual_length = weight, saturation, usual_length
        # Most terms are in one skill only, and bytes take half the memory of an array for those.
        self._postings: dict[str, bytes] = {}
        self._pruned = Counter[str]()

    def copy(self) -> "_Field":
        twin = copy.copy(self)
        twin._postings, twin._pruned = self._postings.copy(), self._pruned.copy()
        return twin

    def add(self, number: int, terms: Counter[str], in_name: Mapping[str, int]) -> None:
        length = 0.25 + 0.75 * terms.total() / self._usual_length
        mentions = {term: repeats / length for term, repeats in terms.items()}
        for term in in_name:
            mentions[term] = mentions.get(term, 0) + _MENTIONS_FOR_NAME
        for term, often in mentions.items():
            strength = int(_FULL_STRENGTH * often / (often + self._saturation))
            packed = self._postings.get(term, b"") + _POSTING.pack(strength << _SKILL_BITS | number)
            self._postings[term] = packed
            if len(packed) > _POSTING.size * _SKILLS_PER_TERM * 1.25:
                self._prune(term)

    def postings_of(self, term: str) -> Sequence[int]:
        return memoryview(self._postings.get(term, b"")).cast("I")

    def _prune(self, term: str) -> None:
        postings = sorted(self.postings_of(term))
        self._pruned[term] += len(postings) - _SKILLS_PER_TERM
        self._postings[term] = b"".join(map(_POSTING.pack, postings[-_SKILLS_PER_TERM:]))

    def worth(self, term: str, postings: int, skills: int) -> float:
        """More for a rarer term."""
        holders = min(postings + self._pruned[term], skills)
        rarity = math.log(1 + (skills - holders + 0.5) / (holders + 0.5))
        return self._weight * math.pow(rarity, 0.7)
