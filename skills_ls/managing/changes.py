"""What `link`, `disable` and `enable` report, and how they find the skills that a user names."""

import os
from typing import Literal, NamedTuple

from skills_ls.index.snapshot import Skill, Snapshot
from skills_ls.spec.limits import SKILL_FILE
from skills_ls.text.words import composed, did_you_mean

Outcome = Literal["changed", "unchanged", "failed"]


class Change(NamedTuple):
    name: str
    targets: tuple[str, ...]
    outcome: Outcome
    message: str
    """Whole sentences. In a dry run it says what would be done."""
    path: str | None = None
    """The link or the settings file."""


class UnknownSkill(LookupError):
    pass


def own_skills(snapshot: Snapshot) -> list[Skill]:
    """All that an assistant might find from here, or that the user has synced."""
    return [
        skill
        for skill in snapshot.skills
        if any(route.root.scope not in ("library", "builtin") for route in skill.placements)
    ]


def skills_named(snapshot: Snapshot, written: str) -> list[Skill]:
    """By its name, its folder's name or its path. A library's counts only if no other does."""
    name = composed(written)
    found = [*snapshot.named(name), *snapshot.in_folder_named(name)]
    if not found:
        routes = ((skill, route) for skill in snapshot.skills for route in skill.placements)
        found = [skill for skill, route in routes if route.folder_name == name]
    if not found and "\0" not in written:
        path = os.path.realpath(os.path.expanduser(written))
        found = list(filter(None, map(snapshot.at, (path, os.path.join(path, SKILL_FILE)))))
    if not found:
        hint = did_you_mean(name, (skill.name for skill in snapshot.skills))
        raise UnknownSkill(f"there is no skill `{written}`{hint}")
    unique = list({skill.identity: skill for skill in found}.values())
    return [skill for skill in unique if skill.placement.root.scope != "library"] or unique
