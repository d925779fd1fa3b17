"""Whether we understand every character of a script.

The parser overlooks commands in some places, such as backticks in a here-document. So each word
must have one of a few forms, and only operators may stand between commands.
"""

import re

from skills_ls.syntax.shell import Command, Redirection, Script, Word

_EXPANSION = r"""\$(?:[A-Za-z_]\w*+|\{[A-Za-z_]\w*+\}|\?|\((?:[ \w./:=@%+,-]|'[ \w./-]*+')++\))"""
_PLAIN_WORD = re.compile(
    rf"""(?:[^\x00-\x20\x7f'"`$\\;&|<>()#]|(?<=.)#|\\[^\x00-\x1f]|'[^'\0]*+'|{_EXPANSION}"""
    rf"""|"(?:[^"`$\\\0]|\\[^\0]|{_EXPANSION}|\$(?="))*+")++"""
)
_BLANKS = r"(?:[ \t]++(?:\\\n)?)"
_PLAIN_OPERATOR = re.compile(rf"[0-9]?(?:>>?|&>>?|>&|<|<<<){_BLANKS}*+")
_BETWEEN_WORDS = re.compile(f"{_BLANKS}++")
_OPERATOR = r"[\n;&|)]|\((?![ \t]*+[()])"
_WORD_START = r"(?<![^ \t\n;&|])"
_CONDITION = rf"{_WORD_START}(?:(?:if|then|elif|else)[ \t\n]|fi(?![^ \t\n;&|)]))"
_COMMENT = rf"{_WORD_START}#[^\n]*+"
# A comment must end before the next command, which the parser might have found inside it.
_BETWEEN_COMMANDS = re.compile(rf"(?:{_BLANKS}|{_OPERATOR}|{_CONDITION}|{_COMMENT}\n)*+")
_AFTER_COMMANDS = re.compile(rf"{_BETWEEN_COMMANDS.pattern}(?:{_COMMENT})?")


def is_plain(script: Script, source: str) -> bool:
    """Whether each character is accounted for by a part of a command, or by an operator."""
    done = 0
    for command in script.commands:
        if "command_substitution" in command.nesting:
            continue  # `_EXPANSION` admits only one simple command, which the parser does see
        if command.span.start < done or not _is_plain_command(command, source):
            return False
        if not _BETWEEN_COMMANDS.fullmatch(source, done, command.span.start):
            return False
        done = command.span.end
    return bool(_AFTER_COMMANDS.fullmatch(source, done))


def _is_plain_command(command: Command, source: str) -> bool:
    parts: list[Word | Redirection] = [*command.assignments, *command.words, *command.redirections]
    done = None
    for part in sorted(parts, key=lambda part: part.span):
        if done is not None and not _BETWEEN_WORDS.fullmatch(source, done, part.span.start):
            return False
        word = part.target if isinstance(part, Redirection) else part
        if word is None or not _PLAIN_WORD.fullmatch(word.span.of(source)):
            return False
        if word is not part and not _PLAIN_OPERATOR.fullmatch(
            source, part.span.start, word.span.start
        ):
            return False
        done = part.span.end
    return command.span == (min(part.span.start for part in parts), done)
