"""The catalog that a skill is tested in."""

import os
from dataclasses import replace
from typing import Any, NamedTuple

from skills_ls.assistants import Profile
from skills_ls.evaluation.models import Api
from skills_ls.index.listings import as_installed, found_by
from skills_ls.index.placement import Found
from skills_ls.index.snapshot import Skill, Snapshot
from skills_ls.operations.preview import listing_of
from skills_ls.runtime.catalog import offered
from skills_ls.runtime.tool import OPENING, build_tool, shaped
from skills_ls.text.escape import well_formed
from skills_ls.workspace.checked_files import new_lookups
from skills_ls.workspace.views import catalog_cut

_LISTED = {"full": None, "shortened": "shortened", "name-only": "shown by name only"}


class Offer(NamedTuple):
    tool: dict[str, Any]
    name: str
    """What the tool calls the tested skill."""
    cut: str | None
    """How its entry is cut, and why, as in "shortened in the catalog, for lack of room"."""


class NotOffered(NamedTuple):
    why: str


def own_offer(snapshot: Snapshot, tested: Skill, api: Api) -> Offer | NotOffered:
    """The tool with our own catalog."""
    world = _among_neighbours(snapshot, tested)
    tool = build_tool(world, "activate_skill", api, world.plan.settings.catalog_budget)
    if tool is None or tested.name not in (each.name for each in offered(world)):
        seen = world.at(tested.identity)
        return NotOffered((seen and seen.reason) or "Only the user can invoke it.")
    cut = catalog_cut(world, tested.name)
    return Offer(tool, tested.name, cut and f"{cut} in the catalog, for lack of room")


def offer_of(target: Profile, snapshot: Snapshot, tested: Skill, api: Api) -> Offer | NotOffered:
    """The tool with the listing that an assistant would send, once the skill is installed."""
    members = {member.skill.identity: member for member in found_by(snapshot, target)}
    for skill in snapshot.skills:
        if _shelf(skill) == _shelf(tested) and skill.identity not in members:
            members[skill.identity] = as_installed(snapshot, skill, target)
    rivals = [member for member in members.values() if not _is_namesake(member.skill, tested)]
    listing = listing_of(target, rivals, new_lookups(snapshot))
    listed = [skill for skill in listing["skills"] if skill["state"] in _LISTED]
    location = well_formed(tested.placement.location)
    if not (own := next((skill for skill in listed if skill["location"] == location), None)):
        advice = f"`skills-ls preview --as {target.id}` and `skills-ls compat` say why"
        return NotOffered(f"It is not in the listing of {target.in_sentence}; {advice}.")
    names = sorted({skill["name"] for skill in listed})
    name = {"type": "string", "enum": names, "description": "The skill's name."}
    schema = {"type": "object", "properties": {"name": name}, "required": ["name"]}
    tool = shaped(api, "activate_skill", f"{OPENING}\n\n{listing['text']}", schema)
    cut = _LISTED[own["state"]]
    return Offer(tool, own["name"], cut and f"{cut} in {target.in_sentence}: {own['reason']}")


def _shelf(skill: Skill) -> str:
    return os.path.dirname(skill.placement.directory)


def _is_namesake(skill: Skill, tested: Skill) -> bool:
    return skill.name == tested.name and skill.identity != tested.identity


def _among_neighbours(snapshot: Snapshot, tested: Skill) -> Snapshot:
    """As if the skill, and those that are published beside it, were installed and trusted.

    That needs no trust, since the model is shown only descriptions and can run nothing.
    """
    found = []
    for skill in snapshot.skills:
        if _is_namesake(skill, tested):
            continue
        is_beside = _shelf(skill) == _shelf(tested)
        if is_beside or skill.status in ("active", "untrusted"):
            root = skill.placement.root._replace(trusted=True)
            if is_beside or root.scope == "library":
                root = root._replace(scope="project")
            found.append(
                Found(skill.identity, skill.summary, (skill.placement._replace(root=root),))
            )
    return replace(snapshot, found=tuple(found))
