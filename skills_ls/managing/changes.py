"""What `link`, `disable` and `enable` report, and how they find the skills that a user names."""

import os
from collections.abc import Sequence
from typing import Literal, NamedTuple, NotRequired, TypedDict

from skills_ls.index.snapshot import Skill, Snapshot
from skills_ls.spec.limits import SKILL_FILE
from skills_ls.text.command_lines import command_line
from skills_ls.text.escape import well_formed
from skills_ls.text.words import composed, did_you_mean

Outcome = Literal["changed", "unchanged", "failed"]
Action = Literal["link", "enable", "disable"]


class Change(NamedTuple):
    name: str
    targets: tuple[str, ...]
    outcome: Outcome
    message: str
    """Whole sentences. In a dry run it says what would be done."""
    path: str | None = None
    """The link or the settings file."""
    has_undo: bool = True


class StepJson(TypedDict):
    """The other keys are the request of that operation."""

    operation: Action
    names: list[str]
    targets: list[str]
    remove: NotRequired[bool]


class Step(NamedTuple):
    """One run of an operation, which an editor can offer."""

    operation: Action
    names: Sequence[str]
    targets: Sequence[str]
    remove: bool = False

    def as_command(self) -> str:
        flags = ["--remove"] if self.remove else []
        return command_line(self.operation, self.names, self.targets, *flags)

    def as_json(self) -> StepJson:
        step: StepJson = {
            "operation": self.operation,
            "names": list(map(well_formed, self.names)),
            "targets": list(self.targets),
        }
        return {**step, "remove": True} if self.remove else step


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
