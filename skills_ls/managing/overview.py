"""What each assistant makes of every skill that it might find from here."""

import posixpath
from collections.abc import Callable, Sequence
from typing import NamedTuple

from skills_ls.assistants import PROFILES, Profile, overlooks
from skills_ls.index.copies import Comparison, compare_copies
from skills_ls.index.listings import found_by
from skills_ls.index.lookups import Lookups
from skills_ls.index.snapshot import Skill
from skills_ls.managing.changes import own_skills
from skills_ls.workspace.standings import Fate, Opener, Standing, Standings, standings_of

_SHARED_FOLDERS = (".agents", ".config/agents")
_MOST_COPIES = 20


class Cell(NamedTuple):
    """One skill with one assistant."""

    state: Fate
    reason: str | None
    standing: Standing | None = None
    """None where it does not find the skill."""


class Row(NamedTuple):
    skill: Skill
    cells: dict[Profile, Cell]
    copies: list[tuple[Skill, Comparison]]


class Overview(NamedTuple):
    assistants: dict[Profile, Standings]
    rows: list[Row]
    """By name."""
    opener: Opener
    """It holds the skills as they were read for `assistants`."""


def overview_of(lookups: Lookups, profiles: Sequence[Profile]) -> Overview:
    snapshot, opener = lookups.unrecorded, Opener(lookups)
    assistants = {p: standings_of(p, found_by(snapshot, p), opener) for p in profiles}
    by_skill = {
        profile: {each.member.skill.identity: each for each in standings.skills}
        for profile, standings in assistants.items()
    }
    found = {identity for standings in by_skill.values() for identity in standings}
    identities = found | {skill.identity for skill in own_skills(snapshot)}
    rows = []
    for skill in snapshot.skills:
        if skill.identity in identities:
            cells = {p: _cell(skill, p, by_skill[p].get(skill.identity)) for p in profiles}
            others = (each for each in snapshot.named(skill.name) if each.identity in identities)
            rows.append(Row(skill, cells, _copies(lookups, skill, list(others))))
    return Overview(assistants, sorted(rows, key=lambda row: row.skill.name.casefold()), opener)


def users_assistants(lookups: Lookups) -> list[Profile]:
    """Those that the user is known to have, or else all that were measured."""
    return known_assistants(lookups) or [
        profile for profile in PROFILES.values() if profile.role == "assistant" and profile.listing
    ]


def known_assistants(lookups: Lookups) -> list[Profile]:
    """The `targets`, or else those with a folder in the home."""
    assistants = [profile for profile in PROFILES.values() if profile.role == "assistant"]
    targets = lookups.settings(None).targets

    def exists(label: str) -> bool:
        return bool((path := lookups.user_path(label)) and lookups.is_folder(path))

    named = [profile for profile in assistants if profile.id in targets]
    return named or [profile for profile in assistants if _is_installed(profile, exists)]


def _is_installed(profile: Profile, exists: Callable[[str], bool]) -> bool:
    if profile.switch:
        return exists(posixpath.dirname(profile.switch.user_files[0]))
    # Many read the folders of others, which says nothing of whether they are there themselves.
    others = (other for other in PROFILES.values() if other is not profile)
    shared = {*_SHARED_FOLDERS, *(posixpath.dirname(r) for p in others for r in p.search.user)}
    return any(map(exists, set(map(posixpath.dirname, profile.search.user)) - shared))


def _cell(skill: Skill, profile: Profile, standing: Standing | None) -> Cell:
    if standing:
        return Cell(standing.state, standing.reason, standing)
    if skill.placement.root.kind == "command":
        if profile.listing:
            return Cell("not-found", "it does not list this command")
        return Cell("unknown", "nothing says whether it lists commands")
    reasons = list(filter(None, (overlooks(profile, route.place()) for route in skill.placements)))
    if doubt := next((reason for reason in reasons if not reason.certain), None):
        return Cell("unknown", doubt.message)
    return Cell("not-found", reasons[0].message if reasons else "it lies below the workspace")


def _copies(lookups: Lookups, skill: Skill, named: list[Skill]) -> list[tuple[Skill, Comparison]]:
    if skill.placement.root.kind != "skill":
        return []
    folders = [each for each in named[:_MOST_COPIES] if each.placement.root.kind == "skill"]
    return [
        (other, compare_copies(lookups, skill.placement.location, other.placement.location))
        for other in folders
        if other.identity != skill.identity
    ]
