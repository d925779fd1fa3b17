"""The commands in Markdown that run a Python or a shell script."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from skills_ls.syntax.document import Document
from skills_ls.syntax.shell import Command, Word
from skills_ls.syntax.wrappers import unwrap

_SUFFIXES = (".py", ".sh")
# Only code with a word after a script's name is parsed.
_WITH_ARGUMENTS = re.compile(r"""\.(?:py|sh)["']? +[^\s`]""")
_INTERPRETER = re.compile(r"(?i)python[\d.]*|py|(?:ba|z)?sh|\$\{?\w*(?:python|py)\w*\}?")
_RUNNERS = ("uv", "poetry", "pipenv", "pdm")
_HARMLESS_OPTION = re.compile(r"-[uBIEOeq3]+|--(?:script|quiet|no-project|frozen|locked)")
_VALUED_OPTIONS = ("--with", "--python", "--with-requirements", "-X", "-W")


class Run(NamedTuple):
    script: Word
    arguments: tuple[Word, ...]


def find_runs(document: Document) -> Iterator[Run]:
    """Those that give the script an argument."""
    for found in _WITH_ARGUMENTS.finditer(document.text, *document.body_span):
        if not (code := document.body.script_at(found.start())):
            continue
        for command in code.commands:
            is_here = command.span.touches(found.start())
            if is_here and (run := run_of(command)) and run.script.span.touches(found.start()):
                yield run


def run_of(command: Command) -> Run | None:
    """None unless the command's program is a script, or an interpreter that is given one."""
    unwrapped = unwrap(command.words)
    words = unwrapped.words
    if unwrapped.program in _RUNNERS and [word.text for word in words[1:2]] == ["run"]:
        words = _after_options(words[2:])
    if words and _INTERPRETER.fullmatch(words[0].text.rpartition("/")[2]):
        words = _after_options(words[1:])
    return Run(words[0], words[1:]) if words and words[0].text.endswith(_SUFFIXES) else None


def _after_options(words: tuple[Word, ...]) -> tuple[Word, ...]:
    while words and (words[0].text in _VALUED_OPTIONS or _HARMLESS_OPTION.fullmatch(words[0].text)):
        words = words[2:] if words[0].text in _VALUED_OPTIONS else words[1:]
    return words
