"""How assistants list skills for their model, and whom they cut when the listing is too long.

Each was inferred from the requests that its measured release sends.
"""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import Literal, NamedTuple

from skills_ls.assistants.model import Area
from skills_ls.assistants.parsers.javascript_values import length

State = Literal["full", "shortened", "name-only", "hidden", "omitted"]

# Latin letters, dashes, quotation marks and arrows each take one cell.
_NARROW_TEXT = re.compile(r"[\x00-\x7f\xae-\u02ff\u2010-\u2027\u2190-\u21ff]*")


class ListedSkill(NamedTuple):
    """A skill that the model may invoke, as the assistant has read it."""

    name: str
    description: str
    path: str
    folders: tuple[str, ...]
    """From below its root down to its own folder."""
    area: Area = "project"
    plugin: str = ""
    is_command: bool = False
    root_rank: int = 0
    """Where its root comes among those that the assistant searches in that area."""


class Line(NamedTuple):
    entry: ListedSkill
    state: State
    text: str = ""


class Listing(NamedTuple):
    lines: list[Line]
    size: int
    """With the assistant's built-in skills."""
    uncut_size: int


class Lister(NamedTuple):
    fit: Callable[[Sequence[ListedSkill], int], Listing]
    """Given the budget."""
    budgets: Mapping[str, int] = {}
    """By model, the default one first. Empty if it cuts nothing."""
    unit: Literal["character", "token"] = "character"
    has_descriptions: bool = True
    has_commands: bool = False
    """It lists the files in `.claude/commands` too."""

    @property
    def budget(self) -> int:
        return next(iter(self.budgets.values()), 0)


def _alphabetical(name: str) -> tuple[str, str]:
    """As JavaScript's `localeCompare` orders the signs that names hold."""
    return name.lower().replace("_", "!"), name.swapcase()


def _width(text: str) -> int:
    """In a terminal's cells, as Claude Code counts: a Korean syllable or an emoji takes two."""
    if _NARROW_TEXT.fullmatch(text):
        return len(text)
    from wcwidth import wcswidth  # a tenth of the time that `check` takes to start

    return max(int(wcswidth(text)), 0) or len(text)


# Its own skills come last. All but two always keep their descriptions, of these sizes.
_CLAUDE_BUILT_IN = 6316
_CLAUDE_BUILT_IN_IF_ROOM = (61, 73)
_CLAUDE_UNCOUNTED = 2
"""The line breaks within those descriptions, which have no width."""
_CLAUDE_ORDER = ("user", "project", "elsewhere", "plugin")


def _claude_code(entries: Sequence[ListedSkill], budget: int) -> Listing:
    """Every name stays. Then each description, in turn, is added if it still fits."""

    def rank(entry: ListedSkill) -> tuple[object, ...]:
        is_installed = entry.area == "plugin"
        area = _CLAUDE_ORDER.index(entry.area)
        # It lists the user's skills before their commands, and plugins' commands first.
        sorts_last = not entry.is_command if is_installed else entry.is_command
        return is_installed, sorts_last, area, entry.plugin, _alphabetical(entry.folders[-1])

    room = budget + _CLAUDE_UNCOUNTED
    entries = sorted(entries, key=rank)
    names = [f"- {_claude_name(entry)}" for entry in entries]
    size = uncut = _CLAUDE_BUILT_IN + sum(_width(name) + len("\n") for name in names)
    lines = []
    for entry, name in zip(entries, names, strict=True):
        described = ": " + entry.description.replace("<", "&lt;").replace(">", "&gt;")
        uncut += (cost := _width(described) if entry.description else 0)
        if entry.description and size + cost <= room:
            size += cost
            lines.append(Line(entry, "full", name + described))
        else:
            lines.append(Line(entry, "name-only", name))
    for more in _CLAUDE_BUILT_IN_IF_ROOM:
        if size + more <= room:
            size += more
    size = min(size, budget) if size <= room else size
    return Listing(lines, size, uncut + sum(_CLAUDE_BUILT_IN_IF_ROOM))


def _claude_name(entry: ListedSkill) -> str:
    prefix = f"{entry.plugin}:" if entry.plugin else ""
    name = prefix + entry.name.removeprefix(prefix)
    if entry.is_command or name == (by_folder := prefix + entry.folders[-1]):
        return name
    return f"{by_folder} ({name})"


_COPILOT_BUILT_IN = 767
_COPILOT_NAMES = 4956
"""The room for the names of those that do not fit, each with a comma and a space."""
_COPILOT_PLACES = {"project": "project", "elsewhere": "project", "user": "user", "plugin": "plugin"}


def _copilot_cli(entries: Sequence[ListedSkill], budget: int) -> Listing:
    """Whole entries up to the first that does not fit, then names, and then a count."""

    def rank(entry: ListedSkill) -> tuple[object, ...]:
        area = list(_COPILOT_PLACES).index(entry.area)
        return entry.is_command, area, entry.root_rank, entry.name

    lines = []
    size = uncut = names = 0
    own = _COPILOT_BUILT_IN  # they come after the skills, and before the commands
    for entry in sorted(entries, key=rank):
        if entry.is_command:
            uncut, own = uncut + own, 0
        name, description = (
            escape(text).replace("&#x27;", "&apos;") for text in (entry.name, entry.description)
        )
        text = _xml(name, description, _COPILOT_PLACES[entry.area], indent="")
        uncut += length(text)
        if uncut <= budget:
            size = uncut
            lines.append(Line(entry, "full", text))
        elif (names := names + length(f"{name}, ")) <= _COPILOT_NAMES:
            lines.append(Line(entry, "name-only", name))
        else:
            lines.append(Line(entry, "omitted"))
    uncut += own
    return Listing(lines, uncut if uncut <= budget else size, uncut)


def _codex(entries: Sequence[ListedSkill], budget: int) -> Listing:
    """Names and paths alone, at four bytes a token. `r0` stands for the first root."""
    entries = sorted(entries, key=lambda e: (e.area in ("user", "plugin"), e.name, e.path))
    roots = list(dict.fromkeys(map(_root_of, sorted(entries, key=lambda e: e.area != "user"))))
    numbers = {root: number for number, root in enumerate(roots)}
    lines = []
    size = uncut = 0
    for entry in entries:
        root, below = numbers[_root_of(entry)], "/".join([*entry.folders, "SKILL.md"])
        name = f"{entry.plugin}:{entry.name}" if entry.plugin else entry.name
        text = f"- {name}: (file: r{root}/{below})"
        tokens = math.ceil(len(f"{text}\n".encode(errors="replace")) / 4)
        uncut += tokens
        if size + tokens <= budget:
            size += tokens
            lines.append(Line(entry, "name-only", text))
        else:
            lines.append(Line(entry, "omitted"))
    return Listing(lines, size, uncut)


def _root_of(entry: ListedSkill) -> str:
    return entry.path[: -len("/".join([*entry.folders, "SKILL.md"]))]


def _gemini_cli(entries: Sequence[ListedSkill], _: int) -> Listing:
    backwards = sorted(entries, key=lambda e: (e.area == "user", e.folders), reverse=True)
    return _whole([Line(e, "full", _xml(e.name, e.description, e.path)) for e in backwards])


def _opencode(entries: Sequence[ListedSkill], _: int) -> Listing:
    by_name = sorted(entries, key=lambda entry: _alphabetical(entry.name))
    return _whole([Line(e, "full", _xml(e.name, e.description, e.path)) for e in by_name])


def _whole(lines: list[Line]) -> Listing:
    size = sum(length(line.text) + len("\n") for line in lines)
    return Listing(lines, size, size)


def _xml(name: str, description: str, location: str, indent: str = "  ") -> str:
    tags = {"name": name, "description": description, "location": location}
    inner = "".join(f"{indent}  <{tag}>{text}</{tag}>\n" for tag, text in tags.items())
    return f"{indent}<skill>\n{inner}{indent}</skill>"


CLAUDE_CODE = Lister(
    _claude_code,
    {
        "claude-opus-5-6": 30_000,
        "claude-sonnet-5-6": 30_000,
        "claude-haiku-5-5": 30_000,
        "claude-sonnet-4-5": 8_000,
    },
    has_commands=True,
)
COPILOT_CLI = Lister(_copilot_cli, {"gpt-4.1": 15_000}, has_commands=True)
CODEX = Lister(_codex, {"gpt-6.3-astra": 5_440}, "token", has_descriptions=False)
GEMINI_CLI = Lister(_gemini_cli)
OPENCODE = Lister(_opencode)
