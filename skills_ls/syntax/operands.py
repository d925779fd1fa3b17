"""Which of its arguments a well-known program changes."""

import re
from itertools import pairwise

from skills_ls.syntax.shell import Word
from skills_ls.syntax.wrappers import Unwrapped

COPIERS = ("cp", "mv", "ln", "install", "rsync", "Copy-Item")
"""Their last operand is where the others go."""
CREATORS = ("tee", "touch", "mkdir")
_CHANGERS = (*CREATORS, "mv", "rm", "rmdir", "truncate", "chmod", "chown", "nano", "vi", "vim")


def operands_of(command: Unwrapped) -> list[Word]:
    """Its arguments but for options. The value of an option counts as one."""
    return [word for word in command.words[1:] if not word.text.startswith("-")]


def has_option(command: Unwrapped, letters: str, *long_forms: str) -> bool:
    """`letters` may stand in a cluster, as `r` does in `-fr`."""
    pattern = "|".join([f"-[A-Za-z]*[{letters}]", *long_forms])
    return any(re.match(pattern, word.text) for word in command.words[1:])


def changed_by(command: Unwrapped) -> list[Word]:
    """The files that it creates, changes or removes."""
    operands = [word for word in operands_of(command) if word.text != "/dev/null"]
    if command.program in _CHANGERS:
        return operands
    if command.program in ("cp", "ln", "install") and has_option(command, "t", "--target"):
        return operands
    if command.program in COPIERS:
        return operands[1:][-1:]
    if command.program == "sed" and has_option(command, "iI", "--in-place"):
        return _files_of_sed(command, operands)
    if command.program == "dd":
        outputs = (word for word in operands if re.match("of=(?!/dev/null$)", word.text))
        return [word._replace(text=word.text.removeprefix("of=")) for word in outputs]
    return []


def _files_of_sed(command: Unwrapped, operands: list[Word]) -> list[Word]:
    operands = [word for word in operands if word.text]  # macOS takes `-i ''`
    scripts = [word for before, word in pairwise(command.words) if before.text in ("-e", "-f")]
    if not scripts and not has_option(command, "ef", "--expression=", "--file="):
        scripts = operands[:1]
    return [word for word in operands if word not in scripts]
