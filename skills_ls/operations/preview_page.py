"""A preview in words, as the editors show it beside a skill."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, TypedDict

from skills_ls.assistants import PROFILES, Profile
from skills_ls.index.checked import CheckedSkill
from skills_ls.index.listings import Member, as_installed, found_by
from skills_ls.index.snapshot import Skill, Snapshot
from skills_ls.operations.preview import MEASURED, Preview, PreviewResult, body_of, listing_of
from skills_ls.operations.request import About, InvalidParams, Path, Request
from skills_ls.text.escape import markdown_block, markdown_text, printable
from skills_ls.text.words import count
from skills_ls.workspace.checked_files import open_skill
from skills_ls.workspace.state import Workspace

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
    location: Annotated[Path | None, About("a skill, or a folder of them")] = None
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
            member, neighbours, is_found = _listed_with(snapshot, skill, profile)
            listing = listing_of(profile, neighbours, lookups)
            alone, body = listing_of(profile, [member], lookups), body_of(profile, member, lookups)
            parts = _own_parts(skill, listing, alone, body)
            if not is_found:
                parts.insert(0, "It does not find the skill here. This is as if it were installed.")
        else:
            targets = (PROFILES[target] for target in snapshot.plan.settings.targets)
            usual = next((each for each in targets if each.listing), _USUAL)
            profile = PROFILES[self.assistant] if self.assistant else usual
            listing = replace(request, assistant=profile.id, location=self.location).run(workspace)
            parts = [
                "## The listing",
                *summary(listing, markdown_text),
                markdown_block(listing["text"] or ""),
            ]
        title = f"# What {profile.title} {profile.version} sends to its model"
        assistants = [{"id": each.id, "title": each.title} for each in MEASURED]
        return {"text": "\n\n".join([title, *parts]) + "\n", "assistants": assistants}


def summary(listing: PreviewResult, as_text: Callable[[str], str] = printable) -> list[str]:
    """Its size, and the skills that it does not show in full."""
    skills, budget, unit = listing["skills"], listing["budget"], listing["unit"]
    size = (
        f"{listing['size']:,} of {count(budget, unit)}" if budget else count(listing["size"], unit)
    )
    sentence = f"The listing of {count(len(skills), 'skill')} takes {size}"
    uncut = f", and would take {listing['uncutSize']:,} uncut"
    lines = [f"{sentence}{uncut * (listing['uncutSize'] > listing['size'])}."]
    for state, words in _STATES.items():
        if names := [as_text(skill["name"]) for skill in skills if skill["state"] == state]:
            lines.append(f"{words} ({len(names)}): {', '.join(names)}")
    return lines


def _own_parts(
    skill: Skill, listing: PreviewResult, alone: PreviewResult, body: PreviewResult
) -> list[str]:
    states = {each["location"]: each["state"] for each in listing["skills"]}
    state = states.get(skill.placement.location, "omitted")
    # Alone in the listing, the entry is uncut.
    entry = [] if state == "full" else [f"**{_STATES[state]}.**"]
    if alone["text"]:
        is_cut = state != alone["skills"][0]["state"]
        entry += ["With room for it, its entry would be:"] * is_cut + [
            markdown_block(alone["text"])
        ]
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


def _listed_with(
    snapshot: Snapshot, skill: Skill, profile: Profile
) -> tuple[Member, list[Member], bool]:
    """The skill, all that share a listing with it, and whether the assistant gets to it."""
    found = found_by(snapshot, profile)
    if own := next((member for member in found if member.skill is skill), None):
        return own, found, True
    own = as_installed(snapshot, skill, profile)
    if not own.plugin:
        return own, [*found, own], False
    library = (each for each in snapshot.skills if each.placement.root.scope == "library")
    published = (as_installed(snapshot, each, profile) for each in library)
    return own, [member for member in published if member.plugin == own.plugin] or [own], True
