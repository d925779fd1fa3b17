"""What a shell command in the body does with a path."""

import re
from typing import NamedTuple

from skills_ls.syntax.body import CodeBlock
from skills_ls.syntax.document import Document
from skills_ls.syntax.operands import COPIERS, CREATORS
from skills_ls.syntax.shell import Command, Word
from skills_ls.syntax.wrappers import unwrap
from skills_ls.text.edits import Span

_OUTPUT_OPTION = r"-[oO]|--(?:out|dest|save)[\w-]*"
_FOLDER_CHANGE = (
    r"\b(?:cd|pushd|chdir|cwd|Set-Location|Push-Location|WORKDIR|working-directory)\b"
    r"|\s(?:-C|--directory|--prefix)\b"
)


class Argument(NamedTuple):
    """A word of a command, or the target of one of its redirections."""

    command: Command
    word: Word

    @property
    def is_program(self) -> bool:
        """The shell runs the file itself, with no interpreter before it."""
        return unwrap(self.command.words).words[:1] == (self.word,)

    @property
    def has_arguments(self) -> bool:
        """Further words follow, and they are no remark such as `- fills in a form`."""
        later = [word.text for word in self.command.words if word.span > self.word.span]
        return bool(later) and not re.fullmatch(r"-+|[—→←].*", later[0])

    @property
    def option(self) -> str:
        """The option whose value it may be: `--input` in `--input a.md` or `--input=a.md`."""
        earlier = [word.text for word in self.command.words if word.span < self.word.span]
        name = self.word.text.partition("=")[0] if "=" in self.word.text else "".join(earlier[-1:])
        return name if name.startswith("-") else ""

    @property
    def is_written(self) -> bool:
        command = self.command
        if self.word not in command.words:
            return any(
                each.writes_file for each in command.redirections if each.target == self.word
            )
        program = unwrap(command.words).program
        if program in COPIERS:
            return self.word == command.words[-1]
        return program in CREATORS or bool(re.fullmatch(_OUTPUT_OPTION, self.option))


def argument_at(document: Document, offset: int) -> Argument | None:
    """None in prose, comments, here-documents and other languages."""
    script = document.body.script_at(offset)
    # A command in a substitution comes after the one around it.
    for command in reversed(script.commands if script else ()):
        if command.span.start > offset:
            continue
        targets = (each.target for each in command.redirections if each.target)
        for word in (*command.words, *command.assignments, *targets):
            if word.span.start <= offset < word.span.end:
                return Argument(command, word)
    return None


def folder_entered(document: Document, offset: int) -> str | None:
    """Where the last `cd` before `offset`, in the same block or span, has gone."""
    if "cd" not in (before := _text_before(document, offset)) and "pushd" not in before:
        return None
    script = document.body.script_at(offset)
    for command in reversed(script.commands if script else ()):
        if command.program in ("cd", "pushd") and command.span.end <= offset:
            return command.words[-1].text if command.words[1:] else "~"
    return None


def may_have_moved(document: Document, offset: int) -> bool:
    """Whether anything before `offset` may change what a relative path means.

    It guards fixes, so it goes by words: any language counts, and so does shell that won't parse.
    """
    return bool(re.search(_FOLDER_CHANGE, _text_before(document, offset)))


def _text_before(document: Document, offset: int) -> str:
    """From the start of the code block or the paragraph."""
    code = document.body.code_at(offset)
    around = code if isinstance(code, CodeBlock) else document.body.passage_at(offset)
    return Span(around.span.start if around else offset, offset).of(document.text)
