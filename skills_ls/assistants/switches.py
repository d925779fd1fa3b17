"""The settings by which an assistant's user switches a skill off."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Switched(NamedTuple):
    """What such a setting can know a skill by."""

    name: str
    folder_name: str
    path: str


class Switch(NamedTuple):
    user_files: tuple[str, ...]
    project_files: tuple[str, ...]
    """A later file wins, and these win over the user's."""
    is_off: Callable[[object, Switched], bool | None]
    """Given one file's content. None if that file says nothing of the skill."""
    is_held_back: Callable[[object, Switched], bool | None] | None = None
    """The same for any restriction, if the assistant has milder ones than "off"."""
    rule_lists: tuple[tuple[str, ...], ...] = ()
    """The nested keys of each list in which a rule such as `Skill(name)` restricts a skill."""


def setting(content: object, *keys: str) -> Any:
    """The value under these nested keys, or None."""
    for key in keys:
        content = content.get(key) if isinstance(content, dict) else None
    return content


def listed(content: object, *keys: str) -> list[Any]:
    value = setting(content, *keys)
    return value if isinstance(value, list) else []
