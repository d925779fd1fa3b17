"""The files that a command names, against the rules on files and the protected paths.

We cannot know what every program does with its arguments. So a denied path among them is `deny`
for the few programs that we know, and `ask` for all others.
"""

import os
import re
from collections.abc import Iterator
from itertools import pairwise

from skills_ls.permissions.files import Surroundings, denial, is_protected, whole_path
from skills_ls.permissions.rules import ASK, Decision, Rules, decided
from skills_ls.syntax.operands import COPIERS, changed_by, has_option, operands_of
from skills_ls.syntax.shell import Command, Word
from skills_ls.syntax.wrappers import Unwrapped, unwrap
from skills_ls.text.paths import is_within

_OPENS_NO_FILE = ("echo", "printf", "true", "false", ":", "pwd", "ls", "cd", "test", "[")
_READERS = ("cat", "head", "tail", "wc", "nl", "cut", "diff", "sed", "cp")
_ONLY_READERS = ("cat", "head", "tail", "wc", "nl", "cut", "diff", "grep", "stat")
_SEARCHERS = ("rg", "ag", "ack")
# A glob matches a hidden name only if it starts with the dot, as `.gi*` does.
_HIDDEN_BY_GLOB = r"(?:^|/)\.[^/]*[*?\[{]"
_HIDDEN_IN_BRACES = r"(?:^|/)\{(?:[^}]*,)?\."
_OUTPUT_OPTION = r"-[A-Za-z]*[oO]|-{0,2}out[\w-]*"


def decide_operands(
    rules: Rules, command: Command, around: Surroundings, *, has_moved: bool
) -> Iterator[Decision]:
    """Yields only objections. After `cd`, the script `has_moved`, and no relative path is known."""
    unwrapped = unwrap(command.words)
    written = changed_by(unwrapped)
    if any(has_moved or _may_be_protected(word, around) for word in written):
        yield ASK
    if any(is_protected(path, around) for path in _other_destinations(unwrapped)):
        yield ASK
    may_write = unwrapped.program not in _ONLY_READERS
    if may_write and any(_may_be_protected(word, around) for word in _outputs(unwrapped)):
        yield ASK
    if _removes_too_much(unwrapped, around):
        yield ASK

    if not (rules.on("Read").deny or (may_write and rules.on("Edit").deny)):
        return
    read = operands_of(unwrapped) if unwrapped.program in _READERS else []
    for word in (*read, *written):
        if rule := denial(rules, word.text, around, writes=word in written):
            yield decided(rule, None)

    named = [*command.assignments, *(word for each in unwrapped.wrappers for word in each.words)]
    if unwrapped.program not in _OPENS_NO_FILE:
        named += unwrapped.words
        if has_moved or unwrapped.gets_more_words or _searches_folder(unwrapped):
            yield ASK
    if any(_may_be_denied(rules, word, around, writes=may_write) for word in named):
        yield ASK


def _may_be_protected(word: Word, around: Surroundings) -> bool:
    may_expand_to_hidden = re.search(f"{_HIDDEN_BY_GLOB}|{_HIDDEN_IN_BRACES}", word.text)
    return is_protected(word.text, around) or bool(may_expand_to_hidden and not word.is_literal)


def _other_destinations(command: Unwrapped) -> Iterator[str]:
    """What a copy may write besides its last operand."""
    if command.program not in COPIERS:
        return
    for source in operands_of(command)[:-1]:
        yield os.path.basename(source.text.rstrip("/"))  # in a folder, a copy keeps its name
    for before, word in pairwise(command.words):
        if word.text.startswith("-"):
            yield from _paths_in(word.text)  # as in `--target-directory=.git`
            if before is not command.words[0]:
                yield before.text  # as in `install a .git/b -m 755`


def _outputs(command: Unwrapped) -> Iterator[Word]:
    """What any program is told to write by custom: `-o a`, `-oa`, `--output=a` or `out=a`."""
    for before, word in pairwise(command.words):
        if re.fullmatch(_OUTPUT_OPTION, before.text):
            yield word
        if key := re.match(f"(?:{_OUTPUT_OPTION})=|-[oO]", word.text):
            yield word._replace(text=word.text[key.end() :])


def _removes_too_much(command: Unwrapped, around: Surroundings) -> bool:
    """Whether it may remove a folder of the root, the home or the working directory."""
    if command.program not in ("rm", "rmdir"):
        return False
    takes_folders = command.program == "rmdir" or has_option(command, "rR", "--recursive")
    if takes_folders and command.gets_more_words:
        return True
    for word in operands_of(command):
        path = word.text.removesuffix("*") if word.text.rpartition("/")[2] == "*" else word.text
        if takes_folders and not word.is_literal:
            before_glob = re.split(r"[*?\[]", path)[0]
            if re.search(r"[$`{]|^~[^/]", path) or ".." in path.removeprefix(before_glob):
                return True
            if before_glob != path:
                path = os.path.dirname(before_glob)
        if _is_critical(whole_path(path, around), around):
            return True
    return False


def _is_critical(path: str, around: Surroundings) -> bool:
    parent = os.path.dirname(path)
    is_at_the_top = os.path.dirname(parent) == parent
    spellings = (path, around.real_path(path))
    kept = (around.folder, around.home)
    return is_at_the_top or any(is_within(each, folder) for each in kept for folder in spellings)


def _searches_folder(command: Unwrapped) -> bool:
    """These enter the working directory without being told."""
    is_recursive = has_option(command, "rRd", "--.*recurs", "--directories")
    return command.program in _SEARCHERS or (command.program.endswith("grep") and is_recursive)


def _may_be_denied(rules: Rules, word: Word, around: Surroundings, *, writes: bool) -> bool:
    """A denied file may lie in any folder, and a glob or a variable may stand for one."""
    if not word.is_literal:
        return True
    return any(
        denial(rules, path, around, writes=writes) or around.is_folder(whole_path(path, around))
        for path in _paths_in(word.text)
    )


def _paths_in(word: str) -> set[str]:
    """Also in `--file=.env`, `-f.env`, `HEAD:.env`, `@.env` and `open('.env')`."""
    paths = {word, word.partition("=")[2], *re.findall(r"[\w.~+-][\w./~+-]*|/[\w./~+-]+", word)}
    if letters := re.match(r"-[A-Za-z]{1,8}", word):
        paths.update(word[start:] for start in range(2, letters.end() + 1))
    return paths - {""}
