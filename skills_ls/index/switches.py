"""Reads an assistant's own settings, to tell whether they switch a skill off."""

import os
import tomllib
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from skills_ls.assistants import PROFILES, Cause, Profile, Reason
from skills_ls.assistants.switches import Level, Switch, Switched, listed
from skills_ls.index.checked import CheckedSkill
from skills_ls.index.listings import Excess, Overflow, excess_of
from skills_ls.index.lookups import Lookups
from skills_ls.spec.limits import SKILL_FILE
from skills_ls.syntax.json_tree import JsonError, parse_settings
from skills_ls.syntax.values import to_json
from skills_ls.text.command_lines import command_line
from skills_ls.text.lines import BOM


class Setting(NamedTuple):
    level: Level = "on"
    label: str = ""
    """The file that says so, as in `~/.claude/settings.json`."""


class Content(NamedTuple):
    value: object = None
    fault: str | None = None
    """Why the assistant does not take the file, as a clause."""


def setting_of(checked: CheckedSkill, profile: Profile, renamed: str | None = None) -> Setting:
    """With `renamed`, as if the skill and its folder had that name."""
    lookups, placement = checked.lookups, checked.placement
    if (switch := profile.switch) is None or placement.root.plugin:
        return Setting()
    project = lookups.workspace_folder(placement.directory) or lookups.workspace_folder(None)
    if not (files := settings_files(lookups, switch, project)):
        return Setting()
    skill = as_switched(checked, profile)
    if renamed:
        moved = os.path.join(os.path.dirname(placement.directory), renamed, SKILL_FILE)
        skill = Switched(renamed, renamed, (moved,))
    return _setting_in(files, profile, skill)


def as_switched(checked: CheckedSkill, profile: Profile) -> Switched:
    """By the name that this assistant reads."""
    paths = (checked.identity, *(each.path for each in checked.placements))
    if checked.kind == "command":
        return Switched(checked.name, checked.name, paths)
    name = checked.prediction(profile).name or checked.name
    return Switched(name, checked.placement.folder_name, paths)


def switched_off(checked: CheckedSkill, profile: Profile) -> Reason | None:
    level, label = setting_of(checked, profile)
    if level != "off":
        return None
    remedy = f"Switch it on in `{label}`."
    if label.startswith("~/"):
        remedy = f"Run `{command_line('enable', [checked.name], [profile.id])}`."
    return Reason(Cause.SWITCHED_OFF, "dropped", f"`{label}` switches it off", remedy)


def is_held_back(checked: CheckedSkill, profile: Profile, renamed: str | None = None) -> bool:
    """Whether it is off or restricted."""
    return setting_of(checked, profile, renamed).level != "on"


def users_rules(checked: CheckedSkill, profile: Profile) -> Iterator[tuple[str, list[str]]]:
    """Each list of restricting rules in the user's own settings, after the name of its file."""
    if (switch := profile.switch) is None or not switch.rule_lists:
        return
    for label, content in settings_files(checked.lookups, switch, None).items():
        for keys in switch.rule_lists:
            yield label, [rule for rule in listed(content.value, *keys) if isinstance(rule, str)]


def remaining_excesses(overflow: Overflow, checked: CheckedSkill) -> list[Excess]:
    """Without the skills that the assistants' settings switch off, or list by name alone."""
    if overflow.plugin:
        return list(overflow.excesses)
    lookups = checked.lookups
    project = lookups.workspace_folder(checked.identity)
    remaining = []
    for excess in overflow.excesses:
        profile, entries = PROFILES[excess.assistant], {}
        files = settings_files(lookups, profile.switch, project) if profile.switch else {}
        for identity, entry in excess.entries.items():
            skill = Switched(entry.name, entry.folders[-1], (identity, entry.path))
            level = "on" if entry.plugin else _setting_in(files, profile, skill).level
            if level in ("on", "name-only"):
                entries[identity] = entry if level == "on" else entry._replace(description="")
        remaining.append(excess if entries == excess.entries else excess_of(profile, entries))
    return list(filter(None, remaining))


def _setting_in(files: dict[str, Content], profile: Profile, skill: Switched) -> Setting:
    for label, content in reversed(files.items()):
        if profile.switch and (level := profile.switch.level(content.value, skill)):
            return Setting(level, label)
    return Setting()


def settings_paths(lookups: Lookups, switch: Switch, project: str | None) -> dict[str, str]:
    """By their label, the weakest first."""
    paths = {f"~/{label}": lookups.user_path(label) for label in switch.user_files}
    for label in switch.project_files if project else ():
        paths[label] = os.path.join(project or "", os.path.normpath(label))
    return {label: path for label, path in paths.items() if path}


def settings_files(lookups: Lookups, switch: Switch, project: str | None) -> dict[str, Content]:
    """Those that exist, by their label, the weakest first."""
    paths = settings_paths(lookups, switch, project)
    texts = {label: lookups.text(path) for label, path in paths.items() if lookups.exists(path)}
    return {label: content_of(text, switch) for label, text in texts.items() if text}


@lru_cache(maxsize=16)
def content_of(text: str, switch: Switch) -> Content:
    """As the assistant reads it. Cached, as each skill asks."""
    text = text.removeprefix(BOM)
    value: object
    if switch.syntax == "TOML":
        try:
            value = tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            return Content(fault=f"it is not TOML ({error})")
    else:
        comments, last_commas = "comments" in switch.syntax, "commas" in switch.syntax
        root = parse_settings(text if text.strip() else "{}", comments, last_commas)
        if isinstance(root, JsonError):
            line = text.count("\n", 0, root.offset) + 1
            return Content(fault=f"it is not {switch.syntax} (line {line}: {root.problem})")
        value = to_json(root)
    fault = switch.fault(value) if isinstance(value, dict) else "it is not an object"
    return Content(fault=fault) if fault else Content(value)
