"""Sets an assistant's own switch for a skill, in the user's settings."""

import os
import re
from collections.abc import Iterator, Sequence

from skills_ls.assistants import Profile
from skills_ls.assistants.switches import Switch, Switched
from skills_ls.disk.environment import Environment
from skills_ls.disk.files import explain, read_bytes, write_atomically
from skills_ls.disk.replaced_values import note_replaced, replaced_value
from skills_ls.index.listings import Member, found_by
from skills_ls.index.snapshot import Skill, Snapshot
from skills_ls.index.switches import as_switched, content_of, setting_of
from skills_ls.managing.changes import Change, Outcome
from skills_ls.managing.switch_entries import disabled, enabled
from skills_ls.spec.limits import FILE_BYTES
from skills_ls.syntax.json_edits import WrongShape
from skills_ls.text.lines import BOM
from skills_ls.text.paths import from_home
from skills_ls.workspace.checked_files import new_lookups
from skills_ls.workspace.standings import Opener

# OpenCode matches `*` and `?` against every skill, and expands `{env:…}` and `{file:…}`.
_MORE_THAN_A_NAME = re.compile(r"[*?\[{]")


class _LeftAlone(Exception):
    """The message is a clause about the settings file."""


class Switcher:
    def __init__(
        self, snapshot: Snapshot, environment: Environment, profile: Profile, is_dry_run: bool
    ) -> None:
        self._environment, self._profile, self._is_dry_run = environment, profile, is_dry_run
        self._opener = Opener(new_lookups(snapshot))
        self._members = {member.skill.identity: member for member in found_by(snapshot, profile)}

    def set(self, copies: Sequence[Skill], is_on: bool) -> Iterator[Change]:
        """`copies` are the skills that one name stands for. One switch covers those of a name."""
        name, title, switch = copies[0].name, self._profile.title, self._profile.switch
        members = [self._members[s.identity] for s in copies if s.identity in self._members]
        if switch is None:
            yield self._change(name, "failed", f"{title} has no known switch for a skill.")
        elif not members:
            yield self._change(name, "unchanged", f"{title} does not find `{name}`.")
        elif plugin := members[0].plugin:
            verb = "enable" if is_on else "disable"
            message = f"{title} has no switch for one skill of a plugin. To {verb} all of it, "
            yield self._change(name, "failed", f"{message}use `/plugin {verb} {plugin}` there.")
        else:
            by_name = {switch.name_of(self._switched(member)): member for member in members}
            for member in by_name.values():
                yield self._set_one(switch, member, is_on)

    def _switched(self, member: Member) -> Switched:
        return as_switched(self._opener.open(member), self._profile)

    def _set_one(self, switch: Switch, member: Member, is_on: bool) -> Change:
        skill, title = self._switched(member), self._profile.title
        name = skill.folder_name if switch.goes_by_folder else member.skill.name
        if switch.takes_patterns and _MORE_THAN_A_NAME.search(skill.name):
            message = f"{title} would read `{name}` as a pattern in its settings; rename the skill."
            return self._change(name, "failed", message)
        paths = [path for path in map(self._environment.user_path, switch.user_files) if path]
        if not paths:
            return self._change(name, "failed", "There is no home folder to keep a switch in.")
        existing = list(filter(os.path.lexists, paths))
        changed = []
        strongest = existing[-1] if existing else paths[0]
        for path in existing if is_on else [strongest]:
            try:
                if self._edit(path, switch, skill, is_on):
                    changed.append(path)
            except (OSError, _LeftAlone, WrongShape) as error:
                message = f"{self._shown(path)} is left as it is: {explain(error)}."
                return self._change(name, "failed", message, path)
        word = "on" if is_on else "off"
        message = f"`{name}` is already {word} for {title}."
        if changed:
            verb = "Would switch" if self._is_dry_run else "Switched"
            message = f"{verb} `{name}` {word} for {title}, in {self._shown(changed[-1])}."
        # The files were read before the edit, so a user's file that we have edited is outdated.
        level, label = setting_of(self._opener.open(member), self._profile)
        is_settled = bool(changed) and label.startswith("~/")
        if label and (level == "off") == is_on and not is_settled:
            other = "off" if is_on else "on"
            still = f"`{label}` keeps `{name}` {other} for {title}; edit it there."
            message = f"{message} But {still}" if changed else still
            return self._change(name, "failed", message, changed[-1] if changed else None)
        return self._change(name, "changed" if changed else "unchanged", message, *changed[-1:])

    def _edit(self, path: str, switch: Switch, skill: Switched, is_on: bool) -> bool:
        """Whether the file changes."""
        mark, text = _read(path, switch)
        key, replaced = switch.name_of(skill), None
        # Also read for `disable`, so that a damaged record stops it before anything is written.
        earlier_value = replaced_value(self._environment, path, key)
        if is_on:
            new = enabled(text, switch, skill, earlier_value)
        elif switch.level(content_of(text, switch).value, skill) == "off":
            return False
        else:
            new, replaced = disabled(text, switch, skill)
        if new == text:
            return False
        content = content_of(new, switch)
        if content.fault or (switch.level(content.value, skill) == "off") == is_on:
            raise _LeftAlone("another of its settings decides for this skill; edit it there")
        if not self._is_dry_run:
            # In this order, an interruption never loses the value.
            if replaced:
                note_replaced(self._environment, path, key, replaced)
            write_atomically(path, (mark + new).encode(), must_keep_owner=True)
            if not replaced:
                note_replaced(self._environment, path, key, None)
        return True

    def _change(self, name: str, outcome: Outcome, message: str, path: str | None = None) -> Change:
        return Change(name, (self._profile.id,), outcome, message, path)

    def _shown(self, path: str) -> str:
        return from_home(path, self._environment.home)


def _read(path: str, switch: Switch) -> tuple[str, str]:
    """Its byte-order mark, if any, and its text."""
    try:
        text = read_bytes(path, FILE_BYTES).decode() if os.path.exists(path) else ""
    except UnicodeDecodeError:
        raise _LeftAlone("it is not UTF-8") from None
    if os.path.exists(path) and not os.access(path, os.W_OK):
        raise _LeftAlone("it is read-only")
    mark, text = (BOM if text.startswith(BOM) else ""), text.removeprefix(BOM)
    if fault := content_of(text, switch).fault:
        raise _LeftAlone(fault)
    return mark, text if text.strip() or switch.syntax == "TOML" else "{}" + (text or "\n")
