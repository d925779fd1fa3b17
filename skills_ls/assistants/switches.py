"""The settings by which an assistant's user switches a skill off."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

Level = Literal["on", "ask", "name-only", "hidden", "off"]
"""`hidden` keeps a skill from the model, and leaves it to the user."""
Syntax = Literal["JSON", "JSON with comments", "JSON with comments and last commas", "TOML"]


class Switched(NamedTuple):
    """What such a setting can know a skill by."""

    name: str
    folder_name: str
    paths: tuple[str, ...]
    """Of its file, with links followed or not."""

    def is_named_by(self, table: object) -> bool:
        return setting(table, "name") == self.name or setting(table, "path") in self.paths


class Switch(NamedTuple):
    user_files: tuple[str, ...]
    project_files: tuple[str, ...]
    """A later file wins, and these win over the user's."""
    syntax: Syntax
    level: Callable[[object, Switched], Level | None]
    """Given one file's content. None if that file says nothing of the skill."""
    keys: tuple[str, ...]
    """They lead to a list of names, a list of tables in TOML, or a table by name."""
    off_value: str = ""
    """A name's value in that table. Empty for a list."""
    goes_by_folder: bool = False
    ignores_case: bool = False
    takes_patterns: bool = False
    """In that table a later pattern wins, and a value in its place stands for `*`."""
    fault: Callable[[object], str | None] = lambda content: None
    """What else makes the assistant ignore the whole file."""
    rule_lists: tuple[tuple[str, ...], ...] = ()
    """The nested keys of each list in which a rule such as `Skill(name)` restricts a skill."""

    def name_of(self, skill: Switched) -> str:
        return skill.folder_name if self.goes_by_folder else skill.name


def setting(content: object, *keys: str) -> Any:
    """The value under these nested keys, or None."""
    for key in keys:
        content = content.get(key) if isinstance(content, dict) else None
    return content


def listed(content: object, *keys: str) -> list[Any]:
    value = setting(content, *keys)
    return value if isinstance(value, list) else []
