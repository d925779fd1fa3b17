"""Spelling the commands that a message tells its reader to run."""

import re
import shlex
from collections.abc import Iterable, Sequence

from skills_ls.text.paths import from_home

_PLAIN = re.compile(r"[\w@%+=:,./-]+")


def quoted(word: str) -> str:
    """Unlike `shlex.quote`, leaves a Korean word bare: cmd.exe would keep the quotes."""
    return word if _PLAIN.fullmatch(word) else shlex.quote(word)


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
