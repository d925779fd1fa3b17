"""How Claude Code reads frontmatter. Its loader is not public; this follows what it does."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from skills_ls.assistants.model import DroppedError, Reason
from skills_ls.assistants.parsers.javascript import CLAUDE_CODE_YAML
from skills_ls.assistants.parsers.tree import Table
from skills_ls.assistants.skill_file import SkillFile

_OPENING = re.compile(r"\ufeff?---\s*\n")
_FENCE = "---"
_ENTRY = re.compile(r"([a-zA-Z_-]++):\s++([^\r\u2028\u2029]++)")
_MARKUP = re.compile(r"[{}\[\]*&#!|>%@`]|: ")
_MAY_BE_YAML = re.compile(
    r"""^["'&!|>#]|\s#|^\*[\w-]++(?!\S)|^\[.*[^\]]$|^\[$|^\{[^}]*+$|^\{.*\}$"""
)
_TABS = re.compile(r"(?<![^\r\n])\t++")


class Reading(NamedTuple):
    fields: Table
    body_start: int
    """Just past the dashes that it takes for the closing fence; 0 if it sees no frontmatter."""
    refusals: tuple[Reason, ...] = ()
    """Why it cannot read the YAML, which leaves no fields."""


def read(file: SkillFile) -> Reading:
    """The frontmatter ends at the next `---`, even in the middle of a line."""
    opening = _OPENING.match(file.text)
    if not opening or (end := file.text.find(_FENCE, opening.end())) < 0:
        return Reading(Table(), 0)
    yaml, body_start = file.text[opening.end() : end], end + len(_FENCE)
    if file.agreed is not None and file.text[end - 1] == "\n":
        return Reading(file.agreed, body_start)
    refusals: tuple[Reason, ...] = ()
    for attempt in _attempts(yaml):
        try:
            return Reading(file.fields(CLAUDE_CODE_YAML, attempt), body_start)
        except DroppedError as error:
            refusals = refusals or error.reasons
    return Reading(Table(), body_start, refusals)


def _attempts(yaml: str) -> Iterator[str]:
    """As written, then with quotes added. Lines that end in CRLF get them only on a third try."""
    yield yaml
    lines = _TABS.sub(lambda tabs: "  " * len(tabs[0]), yaml).split("\n")
    yield "\n".join(map(_requoted, lines))
    lines = [line.removesuffix("\r") for line in lines]
    changed = (line.partition(":")[2].strip() for line in lines if _requoted(line) != line)
    if "\r\n" in yaml and not any(map(_MAY_BE_YAML.search, changed)):
        yield "\n".join(map(_requoted, lines))


def _requoted(line: str) -> str:
    """It quotes even the `>` of a block, which breaks that value."""
    entry = _ENTRY.fullmatch(line)
    if not entry or not _MARKUP.search(value := entry[2]):
        return line
    if (value[0] in "'\"" and value[0] == value[-1]) or _is_list_or_quoted(value):
        return line
    escaped = value.replace("\\", "\\\\").replace('"', '\\"')
    return f'{entry[1]}: "{escaped}"'


def _is_list_or_quoted(value: str) -> bool:
    with suppress(DroppedError):
        return value[0] in "['\"" and not isinstance(CLAUDE_CODE_YAML(value), Table)
    return False
