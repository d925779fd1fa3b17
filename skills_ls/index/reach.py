"""Whether an assistant gets to a skill: whether it looks there, and no other copy wins."""

from typing import Literal

from skills_ls.assistants import Place, Profile, Reason, clash_key, overlooks, winners
from skills_ls.assistants.causes import Cause
from skills_ls.index.checked import CheckedSkill
from skills_ls.index.snapshot import Skill
from skills_ls.index.switches import setting_of, switched_off
from skills_ls.text.command_lines import command_line

_MOST_NAMESAKES = 20


def absence(skill: CheckedSkill, profile: Profile) -> Reason | None:
    """Why the assistant does not use this copy of the skill; None if it may."""
    if profile in skill.publications:
        return switched_off(skill, profile)
    own = next((place for place in skill.places if not overlooks(profile, place)), None)
    if own is None:
        return _overlooked(skill, profile)
    if reason := switched_off(skill, profile):
        return reason
    copies = [] if profile.search.anywhere else _other_copies(skill, profile, own)
    kept = winners(profile, [own, *(place for _, place in copies)])
    if kept is None or 0 in kept:
        return None
    winner = copies[kept[0] - 1][0].placement.location
    remedy = "Rename or remove one of the two."
    return Reason(Cause.SHADOWED, "dropped", f"it uses {winner} instead", remedy)


def mending(skill: CheckedSkill, profile: Profile) -> Literal["link", "enable"] | None:
    """The operation that would end its absence, if one would."""
    reason = absence(skill, profile)
    if reason and reason.cause is Cause.SWITCHED_OFF:
        return "enable" if setting_of(skill, profile).label.startswith("~/") else None
    is_unfound = reason and reason.certain and reason.cause is Cause.NOT_DISCOVERED
    return "link" if is_unfound and would_follow_link(skill, profile) else None


def _overlooked(skill: CheckedSkill, profile: Profile) -> Reason | None:
    reason = overlooks(profile, skill.places[0])
    if not (reason and reason.certain and would_follow_link(skill, profile)):
        return reason
    if copies := _other_copies(skill, profile, skill.places[0]):
        message = f"{reason.message}, but finds {copies[0][0].placement.location}"
        remedy = "Keep that copy alike, or put a link to this one in its place."
        return Reason(Cause.SHADOWED, "dropped", message, remedy)
    # Moving the skill would take it from the assistants that find it now.
    return reason._replace(remedy=link_remedy(skill.name, profile.id))


def would_follow_link(skill: CheckedSkill, profile: Profile) -> bool:
    """Whether it has a root, in the skill's project or home, in which a link would do."""
    area, search = skill.places[0].area, profile.search
    roots = {"project": search.project, "user": search.user}.get(area, ())
    places = (Place(area, root, ("skill",), linked_folder=True) for root in roots)
    return not all(overlooks(profile, place) for place in places)


def link_remedy(name: str, target: str) -> str:
    return f"Run `{command_line('link', [name], [target])}`."


def _other_copies(checked: CheckedSkill, profile: Profile, own: Place) -> list[tuple[Skill, Place]]:
    key, folder = clash_key(profile, checked.name, own), checked.placement.root.folder
    lookups = checked.lookups
    namesakes = lookups.in_folder_named if profile.search.clash_by_folder else lookups.named
    copies = []
    for skill in namesakes(key)[:_MOST_NAMESAKES]:
        root = skill.placement.root
        if skill.identity == checked.identity or skill.status == "invalid" or root.kind != "skill":
            continue
        # An assistant is started in one workspace folder, and sees no other.
        near = (p for p in skill.placements if not folder or p.root.folder in (None, folder))
        places = (placement.place() for placement in near)
        if place := next((place for place in places if not overlooks(profile, place)), None):
            copies.append((skill, place))
    return copies
