"""Which unused skills to switch off, so that an assistant's listing has room for the rest."""

import sys
from bisect import bisect_left
from collections.abc import Mapping
from typing import NamedTuple

from skills_ls.assistants import Profile
from skills_ls.assistants.listings import Lister
from skills_ls.index.switches import setting_of
from skills_ls.managing.overview import Overview
from skills_ls.managing.use import Usage
from skills_ls.workspace.standings import Opener, Standing


class Room(NamedTuple):
    names: list[str]
    """To switch off."""
    excess: int
    """By how much the listing is still too long then."""


def make_room(
    profile: Profile,
    lister: Lister,
    overview: Overview,
    usages: Mapping[Profile, Usage],
) -> Room:
    """As few as it takes: first those that no assistant has used, and of them the largest."""
    listed = [each for each in overview.assistants[profile].skills if each.line_state]
    opener = overview.opener
    used_here = used_names(overview, [usages[profile]])
    used_anywhere = used_names(overview, list(usages.values()))

    def order(standing: Standing) -> tuple[bool, int]:
        entry = standing.entry
        size = len(entry.name + entry.description if lister.has_descriptions else entry.name)
        return standing.member.skill.name in used_anywhere, -size

    spare = (
        each.member.skill.name
        for each in sorted(listed, key=order)
        if each.member.skill.name not in used_here and can_switch_off(each, profile, opener)
    )
    names = list(dict.fromkeys(spare))

    def excess(taken: int) -> int:
        off = set(names[:taken])
        rest = [each.entry for each in listed if each.member.skill.name not in off]
        listing = lister.fit(rest, lister.budget)
        # A listing a little over its budget may cut only the assistant's built-in skills.
        is_whole = listing.lines == lister.fit(rest, sys.maxsize).lines
        return 0 if is_whole else max(listing.uncut_size - lister.budget, 0)

    needed = bisect_left(range(len(names)), True, key=lambda taken: excess(taken) == 0)
    return Room(sorted(names[:needed]), excess(needed))


def used_names(overview: Overview, usages: list[Usage]) -> set[str]:
    """With their folders' names, for `disable` takes either, and all copies at once."""
    skills = (row.skill for row in overview.rows)
    return {
        name
        for skill in skills
        if any(skill.identity in usage.tallies for usage in usages)
        for name in (skill.name, *(route.folder_name for route in skill.placements))
    }


def can_switch_off(standing: Standing, profile: Profile, opener: Opener) -> bool:
    """Not a plugin's, and not one for which the project's settings would overrule the user's."""
    member = standing.member
    if profile.switch is None or member.plugin or member.placement.root.kind != "skill":
        return False
    _, label = setting_of(opener.open(member), profile)
    return not label or label.startswith("~/")
