"""What an audit gives, as JSON and in a few sentences."""

import os
from collections.abc import Collection, Iterable
from typing import NotRequired, TypedDict

from skills_ls.audit.powers import LIMITS, TITLES, Kind
from skills_ls.spec.limits import is_skill_file
from skills_ls.text.escape import printable
from skills_ls.text.words import collapse, count, first_few, series, shorten

_BRIEF_ITEMS = 4

Origin = tuple[str, str, str]
"""A power's file, kind and detail, which are the same for all skills that share it."""


class ListedPower(TypedDict):
    kind: Kind
    detail: str
    path: str
    line: int
    unrestricted: NotRequired[bool]
    comment: NotRequired[bool]


class SkillAudit(TypedDict):
    name: str
    location: str
    powers: list[ListedPower]
    unread: list[str]


class AuditResult(TypedDict):
    skills: list[SkillAudit]
    titles: dict[Kind, str]
    """A heading for each kind, in the order of a report."""
    limits: str
    """What no audit can see, to show beside the list."""


def is_worth_listing(entry: SkillAudit) -> bool:
    """Every skill is. A command, an agent or a plugin is only if there is something to say."""
    return is_of_skill(entry) or bool(entry["powers"] or entry["unread"])


def is_of_skill(entry: SkillAudit) -> bool:
    return is_skill_file(os.path.basename(entry["location"]))


def counted(entries: Collection[SkillAudit]) -> str:
    """As in "2 skills and 1 plugin"."""
    skills = sum(map(is_of_skill, entries))
    plugins = sum(not os.path.basename(entry["location"]) for entry in entries)
    prompts = len(entries) - skills - plugins
    parts = [count(skills, "skill")] if skills or not entries else []
    if prompts:
        parts.append("1 command or agent" if prompts == 1 else f"{prompts:,} commands or agents")
    if plugins:
        parts.append(count(plugins, "plugin"))
    return series(parts)


def as_result(skills: Iterable[SkillAudit]) -> AuditResult:
    return {"skills": list(skills), "titles": dict(TITLES), "limits": LIMITS}


def in_brief(skill: SkillAudit, without: Collection[Kind] = ()) -> list[str]:
    """A sentence for each kind, where there is no room for a table."""
    sentences = []
    for kind, title in TITLES.items():
        powers = [power for power in skill["powers"] if power["kind"] == kind]
        if powers and kind not in without:
            details = first_few([_briefly(power) for power in powers], _BRIEF_ITEMS)
            sentences.append(f"{title}: {details}.")
    if skill["unread"]:
        sentences.append(f"Could not look into: {first_few(skill['unread'], _BRIEF_ITEMS)}.")
    return list(map(printable, sentences))


def _briefly(power: ListedPower) -> str:
    place = f"{power['path']}:{power['line']}"
    if power["kind"] == "hidden-text":  # what it says may be aimed at the one who decides
        return place
    detail = shorten(collapse(power["detail"]), 100)
    return detail if power["kind"] in ("script", "binary") else f"{detail} ({place})"


def file_of(skill: SkillAudit, path: str) -> str:
    """The absolute form of a path from the skill's folder."""
    return os.path.normpath(os.path.join(os.path.dirname(skill["location"]), path))


def origin_of(skill: SkillAudit, power: ListedPower) -> Origin:
    return file_of(skill, power["path"]), power["kind"], power["detail"]
