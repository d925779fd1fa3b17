"""The ways in which a text names a skill or an agent: by a sign, as in `/name`, or in words."""

import re
from collections.abc import Callable, Collection, Iterator
from typing import Literal, NamedTuple

from skills_ls.syntax.particles import LONGEST_PARTICLE, PARTICLE
from skills_ls.text.edits import Span
from skills_ls.text.words import composed

_WORD = r"[^\W_][\w-]*+"
_MENTION = re.compile(
    r"(?<![^\s(\[{`\"'*_|>,“\ufeff])"
    rf"(?:(?P<sign>(?<!>)/|\$|Skill\((?:skill:)?)|(?={_WORD}:\w))"
    rf"(?P<name>{_WORD}(?::{_WORD})*+)(?![/=]|\.\w)"
)
_CUE = re.compile(r"[/$:(](?:(?<=Skill\()|(?<!\()(?=\w))")
_REVERSED_WORD = re.compile(r"[\w-]*[^\W_]")
_LONGEST_PREFIX = 100
_NAME = r"[^\W_][\w-]{0,80}+"
_LONGEST_MARKED_NAME = 90
# Each starts at its rare word, which is many times quicker than trying a name at every word.
_NOUN = re.compile(r" (?:(?P<skill>skill(?![\w/-])|스킬)|(?:sub-?)?agent(?![\w/-])|에이전트)")
_NAME_BEFORE_NOUN = re.compile(
    rf"(?:(?<![\w`*])(?P<mark>`|\*\*`?)|\b[Tt]he (?=\w+-))(?P<name>{_NAME})(?(mark)[`*]+)\Z"
)
_AS_ARGUMENT = re.compile(
    rf"""(?:(?P<skill>Skill\((?:skill ?[:=] ?)?["'])|subagent_type["'`]? ?[:=] ?["'`]?)"""
    rf"(?P<name>{_NAME}(?::{_NAME})*+)(?![/{{<$*\[]|\.\w)"
)
_AFTER_HYPHEN = re.compile(r"-([a-z0-9]+)")
_BARE_NAME = re.compile(
    r"(?<![\w./:@$<{=#\\-])[a-z][a-z0-9]*+(?:-[a-z0-9]++)++"
    r"(?![A-Za-z_/*<{@=-]|[.:]\w)"
)
_LATIN_THEN_CJK = re.compile(r"([!-~]*[a-z0-9])(?:[가-힣]{1,4}|[ぁ-ゖ]\w*)")


class Mention(NamedTuple):
    span: Span
    """The name with its plugin's, if that is written, and without its sign."""
    name: str
    sign: str = ""
    """`/`, `$` or `Skill(`. Empty before a `plugin:name`, and in a list of skills."""
    noun: Literal["", "skill", "agent"] = ""
    """What the words around it call it."""


def find_mentions(
    text: str, span: Span, is_name: Callable[[str], bool] = lambda _: False
) -> Iterator[Mention]:
    """Each one that stands alone: not part of a path, a URL or a closing tag.

    `is_name` tells a skill named `회의` with a particle from one named `회의를`.
    """
    for found in _signed(text, span):
        is_glob = text.endswith("*", 0, found.start()) and not text.startswith("*", found.end())
        if is_glob or text.endswith("](", 0, found.start()):
            continue
        written = found["name"].rstrip("_")
        name = _without_particle(composed(written), is_name)
        # Decomposed text is longer than the name that it spells.
        length = len(written)
        while len(composed(written[:length])) > len(name):
            length -= 1
        start = found.start("name")
        sign = (found["sign"] or "").removesuffix("skill:")
        yield Mention(Span(start, start + length), name, sign)


def find_worded_mentions(text: str, span: Span) -> Iterator[Mention]:
    """As in "the `pdf` skill", `Skill("pdf")` and `subagent_type: clerk`."""
    for noun in _NOUN.finditer(text, *span):
        start = max(noun.start() - _LONGEST_MARKED_NAME, 0)
        if found := _NAME_BEFORE_NOUN.search(text, start, noun.start()):
            yield _worded(found, is_skill=bool(noun["skill"]))
    if "Skill(" in text or "subagent_type" in text:
        for found in _AS_ARGUMENT.finditer(text, *span):
            if not (found["skill"] and ":" in found["name"]):  # `find_mentions` has those
                yield _worded(found, is_skill=bool(found["skill"]))


def find_bare_names(text: str, names: Collection[str]) -> Iterator[Mention]:
    """Each of these names that stands alone with no sign, if it has a hyphen."""
    # Few texts hold any, and the hyphens show that sooner than a try at every word.
    endings = set(_AFTER_HYPHEN.findall(text))
    if not any(name.rpartition("-")[2] in endings and name in text for name in names):
        return
    for found in _BARE_NAME.finditer(text):
        if found[0] in names:
            yield Mention(Span(*found.span()), found[0])


def _signed(text: str, span: Span) -> Iterator[re.Match[str]]:
    """Tried only at a sign or a colon, which is several times quicker than at every word."""
    done = span.start
    for cue in _CUE.finditer(text, *span):
        start = cue.start() - len("Skill") if cue[0] == "(" else cue.start()
        if cue[0] == ":":
            word = _REVERSED_WORD.match(text[max(start - _LONGEST_PREFIX, done) : start][::-1])
            start -= word.end() if word else 0
        if start >= done and (found := _MENTION.match(text, start, span.end)):
            done = found.end()
            yield found


def _worded(found: re.Match[str], is_skill: bool) -> Mention:
    span = Span(*found.span("name"))
    return Mention(span, composed(found["name"]), noun="skill" if is_skill else "agent")


def _without_particle(word: str, is_name: Callable[[str], bool]) -> str:
    if word.isascii() or is_name(word):
        return word
    for length in range(1, LONGEST_PARTICLE + 1):
        if PARTICLE.fullmatch(word[-length:]) and is_name(word[:-length]):
            return word[:-length]
    latin = _LATIN_THEN_CJK.fullmatch(word)
    return latin[1] if latin else word
