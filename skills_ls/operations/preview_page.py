"""A preview in words, as the editors show it beside a skill."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, TypedDict

from skills_ls.assistants import PROFILES, Profile
from skills_ls.index.checked import CheckedSkill
from skills_ls.index.listings import Member, as_installed, found_by
from skills_ls.index.snapshot import Skill, Snapshot
from skills_ls.operations.preview import MEASURED, Preview, PreviewResult, body_of, listing_of
from skills_ls.operations.request import About, InvalidParams, Path, Request, existing
from skills_ls.text.escape import markdown_block, markdown_text, printable
from skills_ls.text.words import count, first_few
from skills_ls.workspace.checked_files import open_skill
from skills_ls.workspace.state import Workspace

_NAMED_PLUGINS = 5
_STATES = {
    "shortened": "Shortened",
    "name-only": "Shown by name only",
    "omitted": "Left out",
    "hidden": "Not for the model",
}


class Page(TypedDict):
    text: str
    assistants: list[dict[str, str]]


@dataclass(frozen=True, kw_only=True)
class PreviewPage(Request[Page]):
    location: Annotated[Path | None, About("a skill; by default, the listing")] = None
    assistant: Annotated[str | None, About("by default, the skill's main target")] = None

    needs_library = True

    def run(self, workspace: Workspace) -> Page:
        if self.assistant and self.assistant not in (known := [each.id for each in MEASURED]):
            raise InvalidParams(f"`assistant` takes {', '.join(known)}, not `{self.assistant}`")
        request = Preview(self.assistant or "", folder=self.folder, unsaved=True)
        lookups = request.lookups(workspace)
        snapshot = lookups.unrecorded
        if skill := snapshot.at(os.path.realpath(self.location or os.sep)):
            checked = open_skill(skill.placement.path, lookups, lookups.document(skill.identity))
            profile = PROFILES[self.assistant] if self.assistant else _main_target(checked)
            neighbours, assumption = _listed_here(snapshot, profile)
            member = next((each for each in neighbours if each.skill is skill), None)
            if member is None:
                member = as_installed(snapshot, skill, profile)
                neighbours.append(member)
                assumption.append(
                    "It does not find the skill here. This is as if it were installed."
                )
            listing = listing_of(profile, neighbours, lookups)
            alone, body = listing_of(profile, [member], lookups), body_of(profile, member, lookups)
            parts = _own_parts(skill, listing, alone, body)
        else:
            if self.location:
                existing(self.location)
            targets = (PROFILES[target] for target in snapshot.plan.settings.targets)
            usual = next((each for each in targets if each.listing), _USUAL)
            profile = PROFILES[self.assistant] if self.assistant else usual
            neighbours, assumption = _listed_here(snapshot, profile)
            listing = listing_of(profile, neighbours, lookups)
            parts = [
                "## The listing",
                *summary(listing, markdown_text),
                markdown_block(listing["text"] or ""),
            ]
        title = f"# What {profile.title} {profile.version} sends to its model"
        assistants = [{"id": each.id, "title": each.title} for each in MEASURED]
        return {"text": "\n\n".join([title, *assumption, *parts]) + "\n", "assistants": assistants}


def summary(listing: PreviewResult, as_text: Callable[[str], str] = printable) -> list[str]:
    """Its size, and the skills that it does not show in full."""
    skills, budget, unit = listing["skills"], listing["budget"], listing["unit"]
    taken = listing["size"]
    size = f"{taken:,} of {count(budget, unit)}" if budget else count(taken, unit)
    sentence = f"The listing of {count(len(skills), 'skill')} takes {size}"
    if listing["uncutSize"] > taken:
        sentence += f", and would take {listing['uncutSize']:,} uncut"
    lines = [f"{sentence}."]
    for state, words in _STATES.items():
        if names := [as_text(skill["name"]) for skill in skills if skill["state"] == state]:
            lines.append(f"{words} ({len(names)}): {', '.join(names)}")
    return lines


def _own_parts(
    skill: Skill, listing: PreviewResult, alone: PreviewResult, body: PreviewResult
) -> list[str]:
    own = next((e for e in listing["skills"] if e["location"] == skill.placement.location), None)
    state = own["state"] if own else "omitted"
    why = f" The reason: {markdown_text(own['reason'])}." if own and own["reason"] else ""
    # Alone in the listing, the entry is uncut.
    entry = [] if state == "full" else [f"**{_STATES[state]}.**{why}"]
    if alone["text"]:
        if state != alone["skills"][0]["state"]:
            entry.append("With room for it, its entry would be:")
        entry.append(markdown_block(alone["text"]))
    parts = ["## In every prompt", *entry, *summary(listing, markdown_text), "## When activated"]
    if body["reason"]:  # it may quote the skill
        parts.append(markdown_text(body["reason"]))
    else:
        parts.append(markdown_block((body["text"] or "").rstrip(), "markdown"))
    if commands := "\n".join(body["commands"]):
        parts += ["## Commands that it runs first", markdown_block(commands, "sh")]
    return parts


def _richness(profile: Profile) -> tuple[bool, bool]:
    """The preview that says most is of an assistant that shows descriptions, and may cut them."""
    lister = profile.listing
    return bool(lister and lister.has_descriptions), bool(lister and lister.budgets)


_USUAL = max(MEASURED, key=_richness)


def _main_target(skill: CheckedSkill) -> Profile:
    measured = [profile for profile in skill.targets if profile.listing]
    return max(measured, key=lambda p: (not skill.is_guest(p), _richness(p)), default=_USUAL)


def _listed_here(snapshot: Snapshot, profile: Profile) -> tuple[list[Member], list[str]]:
    """What it finds and what the workspace publishes, and a sentence on what that assumes."""
    library = (each for each in snapshot.skills if each.placement.root.scope == "library")
    installed = (as_installed(snapshot, each, profile) for each in library)
    published = [member for member in installed if member.plugin]
    plugins = list(dict.fromkeys(member.plugin for member in published))
    # The workspace's version of a plugin stands in for one that is installed already.
    found = [member for member in found_by(snapshot, profile) if member.plugin not in plugins]
    if not plugins:
        return found, []
    names = first_few([markdown_text(name) for name in plugins], _NAMED_PLUGINS)
    beside = f", beside the {count(len(found), 'skill')} that it finds now" if found else ""
    sentence = f"This is as if all that the workspace publishes were installed ({names}){beside}."
    return [*found, *published], [sentence]
