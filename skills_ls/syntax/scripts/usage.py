"""The flags and subcommands that a script takes, and how a command's words fare with them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from skills_ls.syntax.shell import Word
from skills_ls.text.edits import Span

FLAG = re.compile(r"--?[A-Za-z][A-Za-z0-9_-]*")
# A bracket marks what is optional, as in `[--month 3]`.
_WRITTEN_FLAG = re.compile(rf"(?s)\[?(?P<flag>{FLAG.pattern})(?:\]*|(?P<value>=.*))")
_SUBCOMMAND = re.compile(r"[a-z][a-z0-9_-]*")
_STAND_INS = ("command", "subcommand", "cmd", "action", "args", "options")


class Flag(NamedTuple):
    values: int | None = None
    """How many words after it are its own. None if that is not known."""
    help: str = ""


@dataclass
class Usage:
    """Of a script, or of one of its subcommands."""

    flags: dict[str, Flag] = field(default_factory=dict)
    subcommands: dict[str, "Usage"] = field(default_factory=dict)
    help: str = ""
    has_operands: bool = False
    has_other_subcommands: bool = False
    """Their names are computed."""


@dataclass
class Interface:
    top: Usage = field(default_factory=Usage)
    anywhere: Usage = field(default_factory=Usage)
    """What could not be tied to one subcommand, and so passes with each."""
    is_closed: bool = False
    """The script surely refuses what is not listed here."""
    takes_prefixes: bool = False
    """`--mon` will do for `--month`."""

    def flags_of(self, usage: Usage) -> dict[str, Flag]:
        return self.anywhere.flags | usage.flags


class Refusal(NamedTuple):
    span: Span
    word: str
    """A flag without its value, or a subcommand."""
    usage: Usage
    subcommands: tuple[str, ...]
    """Those that stand before it."""


class Reading(NamedTuple):
    refusals: list[Refusal]
    usage: Usage | None
    """What the next word would be read by. None if that is not known."""


def read_words(interface: Interface, words: Sequence[Word]) -> Reading:
    """Follows a command's arguments as the script's parser would, as far as that is certain."""
    usage, entered = interface.top, tuple[str, ...]()
    refusals: list[Refusal] = []
    values_due: int | None = 0
    for word in words:
        if word.text == "--" or word.text[:1] in ("—", "→", "←", "("):  # or a remark begins
            return Reading(refusals, None)
        if written := _WRITTEN_FLAG.fullmatch(word.text):
            name = written["flag"]
            if (flag := _flag(interface, usage, name)) is None:
                start = word.span.start + written.start("flag")
                is_bare = word.span.end - word.span.start == len(word.text)
                span = Span(start, start + len(name)) if is_bare else word.span
                refusals.append(Refusal(span, name, usage, entered))
            values_due = 0 if written["value"] else flag and flag.values
        elif values_due:
            values_due -= 1
        elif usage.subcommands or usage.has_other_subcommands:
            if word.text in usage.subcommands:
                usage, entered, values_due = usage.subcommands[word.text], (*entered, word.text), 0
                continue
            if values_due == 0 and _is_no_subcommand(interface, usage, word.text):
                refusals.append(Refusal(word.span, word.text, usage, entered))
            return Reading(refusals, None)
    return Reading(refusals, usage)


def _flag(interface: Interface, usage: Usage, name: str) -> Flag | None:
    flags = interface.flags_of(usage)
    if name in flags:
        return flags[name]
    is_prefix = interface.takes_prefixes and any(known.startswith(name) for known in flags)
    is_cluster = not name.startswith("--") and name[:2] in flags  # `-vq`, or `-n5`
    return Flag() if is_prefix or is_cluster else None


def _is_no_subcommand(interface: Interface, usage: Usage, word: str) -> bool:
    may_be_one = usage.has_other_subcommands or interface.anywhere.has_other_subcommands
    if may_be_one or usage.has_operands or interface.anywhere.has_operands:
        return False
    return bool(_SUBCOMMAND.fullmatch(word)) and word not in _STAND_INS
