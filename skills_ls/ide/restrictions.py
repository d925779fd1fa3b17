"""What holds a skill or a file back by its name or its path, and would not after a rename."""

import os
from collections.abc import Iterator

from skills_ls.assistants import PROFILES
from skills_ls.config.settings import Settings, matches_any
from skills_ls.ide.files import Files
from skills_ls.index.snapshot import Skill, Snapshot
from skills_ls.index.switches import is_held_back
from skills_ls.text.edits import Move
from skills_ls.text.paths import relative


def lifted_by_name(skill: Skill, name: str, files: Files) -> str | None:
    """A sentence on what restricts the skill, as it is typed or as it is saved, but not `name`."""
    saved = files.as_saved(skill)
    for old in dict.fromkeys([saved.name, skill.name]):
        every = (saved.snapshot.plan.settings, saved.settings)
        if setting := next((found for each in every for found in _lifted(each, old, name)), None):
            return _restricts(f"The `{setting}` setting", old)
    for profile in PROFILES.values():
        if is_held_back(saved, profile) and not is_held_back(saved, profile, renamed=name):
            return _restricts(f"A setting of {profile.in_sentence}", saved.name)
    return None


def lifted_by_move(snapshot: Snapshot, move: Move, files: Files) -> str | None:
    """A sentence on what hides a moved file by its path, from git or from the checks."""
    project = snapshot.plan.folder_of(move.old)
    settings = snapshot.plan.folders.get(project or "", snapshot.plan.settings)
    moves = files.moved_files(move)
    for old, new in moves:
        shown = relative(old, project or os.path.dirname(move.old))
        if settings.exclude.match(old) and not settings.exclude.match(new):
            return f"The `exclude` setting holds `{shown}` by its path. Add the new path there."
        if settings.levels_for(old).items() - settings.levels_for(new).items():
            return f"The `overrides` setting holds `{shown}` by its path. Add the new path there."
    return files.no_longer_ignored(move, moves)


def _lifted(settings: Settings, old: str, new: str) -> Iterator[str]:
    if matches_any(old, settings.disabled) and not matches_any(new, settings.disabled):
        yield "disabled"
    before, after = settings.permissions.of(old), settings.permissions.of(new)
    if before in ("deny", "ask") and after not in ("deny", before):
        yield "permissions"


def _restricts(subject: str, name: str) -> str:
    return f"{subject} restricts `{name}` by name. Add the new name there."
