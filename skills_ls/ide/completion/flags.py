"""Completion of the flags and subcommands of a script that the body runs."""

import re
from collections.abc import Iterator

from skills_ls.ide.completion.items import Completion
from skills_ls.index.checked import CheckedFile
from skills_ls.index.scripts import interface_run_by
from skills_ls.syntax.document import parse
from skills_ls.syntax.scripts.runs import run_of
from skills_ls.syntax.scripts.usage import read_words
from skills_ls.text.edits import Span
from skills_ls.text.escape import printable
from skills_ls.text.words import collapse, shorten

_TYPED = re.compile(r"(?<= )[\w-]*+\Z")
_REST = re.compile(r"[\w-]*+", re.ASCII)
_REACH = 1000


def flag_items(file: CheckedFile, line: Span, offset: int) -> Iterator[Completion]:
    text = file.document.text
    typed = _TYPED.search(text, max(line.start, offset - 100), offset)
    if not (typed and re.search(r"\.(?:py|sh)\b", text[max(offset - _REACH, 0) : offset])):
        return
    # A word stands in for the one that is being typed, and a half-typed code span is closed.
    is_open = text.count("`", line.start, offset) % 2 and "`" not in text[offset : line.end]
    rest = _REST.match(text, offset)
    span = Span(typed.start(), rest.end() if rest else offset)
    whole = f"{text[: span.start]}x{'`' if is_open else ''}{text[span.end :]}"
    code = parse(whole).body.script_at(span.start)
    commands = [each for each in (code.commands if code else ()) if each.span.touches(span.start)]
    run = run_of(commands[-1]) if commands else None
    if not (run and run.script.span.end < span.start):
        return
    if not (interface := interface_run_by(file, run.script)):
        return
    earlier = [word for word in run.arguments if word.span.end < span.start]
    if not (usage := read_words(interface, earlier).usage):
        return
    offered = {name: subcommand.help for name, subcommand in usage.subcommands.items()}
    offered |= {name: flag.help for name, flag in interface.flags_of(usage).items()}
    for name, help in offered.items():
        if name.startswith(typed[0]) and re.fullmatch(r"[\w-]+", name):
            yield Completion(name, "value", span, name, printable(shorten(collapse(help), 100)))
