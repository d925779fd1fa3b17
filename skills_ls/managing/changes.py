"""What `link`, `disable` and `enable` report, and how they find the skills that a user names."""

import os
import shlex
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from skills_ls.index.snapshot import Skill, Snapshot
from skills_ls.spec.limits import SKILL_FILE
from skills_ls.text.words import composed, nearest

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
        near = nearest(name, (skill.name for skill in snapshot.skills), limit=1)
        hint = f"; did you mean `{near[0]}`?" if near else ""
        raise UnknownSkill(f"there is no skill `{written}`{hint}")
    unique = list({skill.identity: skill for skill in found}.values())
    return [skill for skill in unique if skill.placement.root.scope != "library"] or unique


def command_line(verb: str, names: Iterable[str], targets: Sequence[str] = (), *more: str) -> str:
    """A name that starts with a hyphen must not become a flag."""
    names = list(dict.fromkeys(names))
    flags = [*(word for target in targets for word in ("--target", target)), *more]
    is_odd = any(name.startswith("-") for name in names)
    words = [*flags, "--", *names] if is_odd else [*names, *flags]
    return shlex.join(["skills-ls", verb, *words])
