"""Which skill a name means, and whether the caller may have it."""

import os
from enum import IntEnum
from typing import Literal

from skills_ls.config.settings import matches_any
from skills_ls.index.snapshot import Skill, Snapshot
from skills_ls.text.words import nearest, shorten

Invoker = Literal["model", "user"]


class Code(IntEnum):
    EMPTY_NAME = 1
    UNKNOWN = 2
    CANNOT_LOAD = 3
    NOT_FOR_MODEL = 4
    HOST_COMMAND = 5
    DENIED = 6
    UNTRUSTED = 7
    NOT_FOR_USER = 8
    DISABLED = 9
    BAD_PATH = 10


class Refusal(Exception):
    def __init__(self, code: Code, message: str, suggestions: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.code, self.message, self.suggestions = code, message, suggestions


def resolve(snapshot: Snapshot, name: str, invoker: Invoker) -> Skill:
    """The active skill of this name. Raises Refusal, which quotes nothing untrusted."""
    if not name:
        raise Refusal(Code.EMPTY_NAME, "The skill's name is empty.")
    shown = f'"{shorten(name, 200)}"'
    named = [skill for skill in snapshot.named(name) if skill.placement.root.scope != "library"]
    named = named or _invalid_in_folder(snapshot, name)
    trusted = [skill for skill in named if skill.placement.root.trusted]
    by_status = {skill.status: skill for skill in reversed(trusted)}

    if skill := by_status.get("active"):
        if _may_invoke(skill, invoker):
            return skill
        why = f" {skill.reason}" if skill.reason else ""
        if invoker == "model":
            raise Refusal(Code.NOT_FOR_MODEL, f"Only the user can invoke the skill {shown}.{why}")
        raise Refusal(Code.NOT_FOR_USER, f"Only the model can invoke the skill {shown}.{why}")
    if snapshot.plan.settings.is_host_command(name):
        raise Refusal(Code.HOST_COMMAND, f"{shown} is one of the assistant's own commands.")
    if skill := by_status.get("denied"):
        raise Refusal(Code.DENIED, f"The skill {shown} is denied. {skill.reason}")
    if skill := by_status.get("disabled"):
        raise Refusal(Code.DISABLED, f"The skill {shown} is disabled. {skill.reason}")
    if skill := by_status.get("invalid"):
        raise Refusal(Code.CANNOT_LOAD, f"The skill {shown} is invalid. {skill.reason}")
    if named:
        raise Refusal(
            Code.UNTRUSTED,
            f"The skill {shown} is in {named[0].placement.root.folder}, which is not trusted. "
            "The user can trust it in the editor, or by running `skills-ls trust` there.",
        )
    raise Refusal(Code.UNKNOWN, f"There is no skill {shown}.", _near_names(snapshot, name, invoker))


def foreign_paths(snapshot: Snapshot, skill: Skill) -> frozenset[str]:
    """What lies in a skill's folder but is another's, and so cannot be read through this one."""
    own = skill.placement
    # A `SKILL.md` directly in a root has the root's other skills in its folder.
    holds_root = os.path.dirname(own.path) == own.root.path
    below = os.path.join(own.directory, "")
    paths = set()
    for other in snapshot.skills_below(own.directory):
        place = other.placement
        if other is skill:
            continue
        if (holds_root and place.root == own.root) or _is_restricted(snapshot, other):
            paths.add(other.identity)
            if place.root.kind == "skill":
                paths.update((place.directory, os.path.dirname(other.identity)))
    return frozenset(path for path in paths if path.startswith(below))


def _is_restricted(snapshot: Snapshot, skill: Skill) -> bool:
    """By the settings and not by its status, since a broken skill may be restricted too."""
    # Neither a sample nor an untrusted folder's link may hide the files of a trusted skill.
    if not skill.placement.root.trusted:
        return False
    settings = snapshot.plan.settings
    return (
        settings.permissions.of(skill.name) in ("ask", "deny")
        or matches_any(skill.name, settings.disabled)
        or settings.is_host_command(skill.name)
        or not skill.summary.model_invocable
    )


def _invalid_in_folder(snapshot: Snapshot, name: str) -> list[Skill]:
    """The name of a broken skill is only a guess, so its folder's name means it too."""
    plugin, _, folder = name.rpartition(":")
    return [
        skill
        for skill in snapshot.in_folder_named(folder)
        if skill.status == "invalid"
        and skill.placement.root.scope != "library"
        and skill.placement.root.plugin == plugin
    ]


def _may_invoke(skill: Skill, invoker: Invoker) -> bool:
    return skill.summary.model_invocable if invoker == "model" else skill.summary.user_invocable


def _near_names(snapshot: Snapshot, name: str, invoker: Invoker) -> tuple[str, ...]:
    active = (skill for skill in snapshot.skills if skill.status == "active")
    usable = [skill for skill in active if _may_invoke(skill, invoker)]
    also_called = [
        skill.name
        for skill in usable
        if name in (skill.name.rpartition(":")[2], skill.placement.folder_name)
    ]
    near = nearest(name, (skill.name for skill in usable))
    return tuple(dict.fromkeys(also_called + near))[:3]
