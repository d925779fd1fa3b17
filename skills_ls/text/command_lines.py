"""Spelling the commands that a message tells its reader to run."""

import re
import shlex
import sys
from collections.abc import Iterable, Sequence

from skills_ls.text.paths import from_home

_PLAIN = re.compile(r"[\w@%+=:,./-]+")
_PLAIN_ON_WINDOWS = re.compile(r"[\w+=:./-]+")
# Within double quotes, cmd.exe, PowerShell or Git Bash still acts on each of these.
_LIVE_ON_WINDOWS = re.compile(r'["“”„$`%!\r\n]|\\\Z')


def quoted(word: str) -> str:
    """As one word for this system's shells. Unlike `shlex.quote`, leaves a Korean word bare."""
    if sys.platform == "win32":
        return quoted_for_windows(word)
    return word if _PLAIN.fullmatch(word) else shlex.quote(word)


def quoted_for_windows(word: str) -> str:
    """cmd.exe knows no single quotes. A word that no quotes make safe is left to the reader."""
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    return "NAME" if _LIVE_ON_WINDOWS.search(word) else f'"{word}"'


def command_line(verb: str, names: Iterable[str], targets: Sequence[str] = (), *more: str) -> str:
    """A name that starts with a hyphen must not become a flag."""
    names = list(dict.fromkeys(names))
    flags = [*(word for target in targets for word in ("--target", target)), *more]
    is_odd = any(name.startswith("-") for name in names)
    words = [*flags, "--", *names] if is_odd else [*names, *flags]
    return " ".join(["skills-ls", verb, *map(quoted, words)])


def check_command(path: str, home: str | None, targets: Sequence[str] = ()) -> str:
    """`path` is absolute. A shell expands `~` only outside quotes, and on Windows not at all."""
    short = from_home(path, home) if path.startswith("/") else path
    word = quoted(path) if short == path else f"~/{quoted(short.removeprefix('~/'))}"
    return " ".join(["skills-ls check", word, *(f"--target {target}" for target in targets)])
