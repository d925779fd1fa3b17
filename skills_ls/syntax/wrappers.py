"""Which program a command really runs, behind `sudo`, `env`, `timeout` and their like."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from skills_ls.syntax.shell import Word


class Wrapper(NamedTuple):
    program: str
    words: tuple[Word, ...]
    """Its name, its options and its own operands."""
    is_certain: bool
    """We know each of its words, so what follows is surely the command."""


class Unwrapped(NamedTuple):
    wrappers: tuple[Wrapper, ...]
    """The outermost first."""
    words: tuple[Word, ...]
    """The program that they run, and its arguments."""

    @property
    def program(self) -> str:
        """Without its folder."""
        return posixpath.basename(self.words[0].text) if self.words else ""

    @property
    def gets_more_words(self) -> bool:
        return any(wrapper.program == "xargs" for wrapper in self.wrappers)


class _Grammar(NamedTuple):
    """What stands between a wrapper's name and its command. Each is a pattern for one word."""

    alone: str = ""
    """Options and assignments that are whole in one word."""
    valued: str = ""
    """Options whose value is the next word."""
    operand: str = ""


_ASSIGNMENT = r"\w+=.*"
_GRAMMARS: Mapping[str, _Grammar] = {
    "timeout": _Grammar(
        r"--foreground|--preserve-status|-v|-[sk]\w+|--(?:signal|kill-after)=\w+",
        "-[sk]",
        r"[0-9.]+[smhd]?",
    ),
    "time": _Grammar("-p"),
    "nice": _Grammar("-n-?[0-9]+|-[0-9]+", "-n"),
    "stdbuf": _Grammar(r"-[ioe]\w+", "-[ioe]"),
    "nohup": _Grammar(),
    "command": _Grammar(),
    "builtin": _Grammar(),
    "noglob": _Grammar(),
    "xargs": _Grammar("-[0rt]|-[LnP][0-9]+", "-[adEILnPs]"),
    "exec": _Grammar("-[cl]", "-a"),
    "env": _Grammar(rf"-i?|{_ASSIGNMENT}", "-u"),
    "sudo": _Grammar(rf"-[AEHnS]+|{_ASSIGNMENT}", "-[gu]"),
    "doas": _Grammar("-n", "-u"),
}


def unwrap(words: Sequence[Word]) -> Unwrapped:
    """A wrapper with no command after it, such as a bare `env`, is itself the program."""
    wrappers: list[Wrapper] = []
    rest = tuple(words)
    while rest and (wrapper := _wrapper_of(rest)):
        wrappers.append(wrapper)
        rest = rest[len(wrapper.words) :]
    return Unwrapped(tuple(wrappers), rest)


def _wrapper_of(words: tuple[Word, ...]) -> Wrapper | None:
    program = posixpath.basename(words[0].text)
    texts = [word.text for word in words]
    only_looks_up = program == "command" and texts[1:2] in (["-v"], ["-V"])
    if only_looks_up or (grammar := _GRAMMARS.get(program)) is None:
        return None
    end, is_certain = 1, True
    while end < len(texts) and re.match(rf"-|{_ASSIGNMENT}", texts[end]):
        if re.fullmatch(grammar.valued, texts[end]):
            end += 1
        elif not re.fullmatch(grammar.alone, texts[end]):
            is_certain = False
        end += 1
    if grammar.operand and end < len(texts):
        is_certain = is_certain and bool(re.fullmatch(grammar.operand, texts[end]))
        end += 1
    if end >= len(words):
        return None
    own = words[:end]
    return Wrapper(program, own, is_certain and all(word.is_literal for word in own))
