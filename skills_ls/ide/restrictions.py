"""What holds a skill or a file back by its name or its path, and would not after a rename."""

import os
from collections.abc import Iterator

from skills_ls.assistants import PROFILES
from skills_ls.config.settings import Settings, matches_any
from skills_ls.ide.files import Files
from skills_ls.index.snapshot import Skill, Snapshot
from skills_ls.index.switches import is_held_back, users_rules
from skills_ls.permissions.calls import denies_name
from skills_ls.permissions.rules import first, read_rules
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
        # A project's own rules are mentions, which the rename changes.
        for label, rules in users_rules(saved, profile):
            for old in dict.fromkeys([saved.name, saved.placement.folder_name]):
                if _is_covered(old, rules) and not _is_covered(name, rules):
                    return _restricts(f"A `Skill` rule in `{label}`", old)
    if name != saved.name and (hidden := _hidden_by(saved.snapshot, skill.identity)):
        return (
            f"`{saved.name}` hides the skill at {hidden.placement.location}, which would be served "
            "in its place. Rename or remove that one."
        )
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


def _is_covered(name: str, rules: list[str]) -> bool:
    on_skills = (rule for rule in read_rules(rules) if rule.tool == "Skill")
    return first(on_skills, lambda pattern: denies_name(pattern, name)) is not None


def _hidden_by(snapshot: Snapshot, identity: str) -> Skill | None:
    if (skill := snapshot.at(identity)) is None or skill.status != "active":
        return None
    return next((each for each in snapshot.named(skill.name) if each.status == "shadowed"), None)


def _restricts(subject: str, name: str) -> str:
    return f"{subject} restricts `{name}` by name. Add the new name there."
