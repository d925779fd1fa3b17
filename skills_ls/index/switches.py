"""Reads an assistant's own settings, to tell whether they switch a skill off."""

import os
import tomllib
from collections.abc import Callable, Iterator
from functools import lru_cache

from skills_ls.assistants import Cause, Profile, Reason
from skills_ls.assistants.switches import Switch, Switched, listed
from skills_ls.index.checked import CheckedSkill
from skills_ls.spec.limits import SKILL_FILE
from skills_ls.syntax.json_tree import JsonError, parse_settings
from skills_ls.syntax.values import to_json


def switched_off(checked: CheckedSkill, profile: Profile) -> Reason | None:
    if (switch := profile.switch) is None:
        return None
    if label := _deciding_file(checked, switch, switch.is_off, _as_switched(checked)):
        remedy = f"Switch it on in `{label}`."
        return Reason(Cause.SWITCHED_OFF, "dropped", f"`{label}` switches it off", remedy)
    return None


def is_held_back(checked: CheckedSkill, profile: Profile, renamed: str | None = None) -> bool:
    """Whether it is off or restricted. With `renamed`, as if it and its folder had that name."""
    if (switch := profile.switch) is None:
        return False
    skill = _as_switched(checked)
    if renamed:
        moved = os.path.join(os.path.dirname(checked.placement.directory), renamed, SKILL_FILE)
        skill = Switched(renamed, renamed, moved)
    return bool(_deciding_file(checked, switch, switch.is_held_back or switch.is_off, skill))


def users_rules(checked: CheckedSkill, profile: Profile) -> Iterator[tuple[str, list[str]]]:
    """Each list of restricting rules in the user's own settings, after the name of its file."""
    if (switch := profile.switch) is None:
        return
    for label in switch.user_files if switch.rule_lists else ():
        path = checked.lookups.user_path(label)
        content = _content((path and checked.lookups.text(path)) or "", label.endswith(".toml"))
        for keys in switch.rule_lists:
            yield f"~/{label}", [rule for rule in listed(content, *keys) if isinstance(rule, str)]


def _as_switched(checked: CheckedSkill) -> Switched:
    return Switched(checked.name, checked.placement.folder_name, checked.identity)


def _deciding_file(
    checked: CheckedSkill,
    switch: Switch,
    question: Callable[[object, Switched], bool | None],
    skill: Switched,
) -> str | None:
    """The strongest file that has an answer, if that answer is yes."""
    lookups, placement = checked.lookups, checked.placement
    project = lookups.workspace_folder(placement.directory) or lookups.workspace_folder(None)
    files = {f"~/{label}": lookups.user_path(label) for label in switch.user_files}
    for label in switch.project_files if project else ():
        files[label] = os.path.join(project or "", os.path.normpath(label))
    for label, path in reversed(files.items()):
        text = lookups.text(path) if path and lookups.exists(path) else None
        answer = question(_content(text, label.endswith(".toml")), skill) if text else None
        if answer is not None:
            return label if answer else None
    return None


@lru_cache(maxsize=16)
def _content(text: str, is_toml: bool) -> object:
    """Cached, as each skill asks. A file that cannot be parsed says nothing."""
    if not is_toml:
        root = parse_settings(text)
        return None if isinstance(root, JsonError) else to_json(root)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        return None
