"""Where each skill that an assistant finds stands with it: listed, cut, switched off or lost."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from skills_ls.assistants import Profile
from skills_ls.assistants.listings import ListedSkill, Lister, Listing, State
from skills_ls.index.checked import CheckedSkill
from skills_ls.index.listings import Member, clashes
from skills_ls.index.lookups import Lookups
from skills_ls.index.switches import setting_of
from skills_ls.workspace.checked_files import open_skill

Fate = Literal[State, "off", "dropped", "shadowed", "not-found", "unknown"]


class Standing(NamedTuple):
    member: Member
    entry: ListedSkill
    state: Fate
    reason: str | None = None
    """A clause, for any state but `full`."""
    text: str = ""
    """What the listing holds of it."""
    is_cut: bool = False
    """It has less than it would if the listing had room."""
    line_state: State | None = None

    @property
    def in_listing(self) -> State:
        """What the model gets of it. Of copies that vary, one stands for all."""
        return self.line_state or ("hidden" if self.state == "hidden" else "omitted")


class Standings(NamedTuple):
    skills: list[Standing]
    """Those in the listing come first, in its order."""
    listing: Listing | None
    """None for an assistant whose listing was not measured."""

    @property
    def text(self) -> str:
        return "\n".join(standing.text for standing in self.skills if standing.text)


class Opener:
    """Reads each skill once, for however many assistants."""

    def __init__(self, lookups: Lookups) -> None:
        self.lookups = lookups
        self._opened: dict[str, CheckedSkill] = {}

    def open(self, member: Member) -> CheckedSkill:
        path = member.placement.path
        if path not in self._opened:
            skill = open_skill(path, self.lookups, self.lookups.document(member.skill.identity))
            is_skill = member.placement.root.kind == "skill"
            self._opened[path] = skill if is_skill else replace(skill, kind="command")
        return self._opened[path]


def standings_of(
    profile: Profile, members: Sequence[Member], opener: Opener, budget: int | None = None
) -> Standings:
    read = [_as_read(profile, member, opener.open(member)) for member in members]
    loading: list[Standing] = []
    others: list[Standing] = []
    for each in read:
        is_waiting = each.state == "hidden" and each.member.waits_for_paths(profile)
        (others if each.state == "dropped" or is_waiting else loading).append(each)
    rivalries = clashes(profile, [(each.member, each.entry.name) for each in loading])
    offered: dict[str, Standing] = {}
    for each, rivalry in zip(loading, rivalries, strict=True):
        if each.state != "off" and rivalry and not rivalry.is_certain:
            reason = "it has several copies of this name, and which one it uses varies"
            each = each._replace(state="unknown", reason=reason)
        elif each.state != "off" and rivalry:
            reason = f"it uses {rivalry.winner.placement.location} instead"
            each = each._replace(state="shadowed", reason=reason)
        is_kept = rivalry is None or rivalry.winner == each.member
        if is_kept and each.state in ("full", "name-only", "unknown"):
            offered[each.entry.path] = each
        else:
            others.append(each)
    if (lister := profile.listing) is None:
        reason = "it loads the skill, but what it sends to its model was not measured"
        unmeasured = (each._replace(state="unknown", reason=reason) for each in offered.values())
        return Standings([*unmeasured, *others], None)
    listing = lister.fit([each.entry for each in offered.values()], budget or lister.budget)
    listed = [_as_listed(offered[e.path], state, text, lister) for e, state, text in listing.lines]
    return Standings(listed + others, listing)


def _as_read(profile: Profile, member: Member, skill: CheckedSkill) -> Standing:
    """`full` stands for any skill whose description the model is meant to get."""
    name, description = member.skill.name, member.skill.summary.description
    if skill.kind == "command" and not profile.reads_commands:  # its loader is one for skills
        return Standing(member, member.entry(profile, name, description or ""), "full")
    prediction = skill.prediction(profile)
    name = (prediction.name if skill.kind == "skill" else None) or name
    entry = member.entry(profile, name, prediction.description or "")
    if prediction.verdict == "dropped":
        return Standing(member, entry, "dropped", prediction.reasons[0].message)
    level, label = setting_of(skill, profile)
    if level == "off":
        return Standing(member, entry, "off", f"`{label}` switches it off")
    if level == "hidden":
        return Standing(member, entry, "hidden", f"`{label}` leaves it to the user")
    if prediction.model_invocable is False:
        reason = "it is manual-only, waits for its `paths`, or has no description"
        return Standing(member, entry, "hidden", reason)
    if level == "name-only":
        reason = f"`{label}` lists it by name alone"
        return Standing(member, entry._replace(description=""), "name-only", reason)
    if prediction.verdict == "unknown":
        return Standing(member, entry, "unknown", prediction.reasons[0].message)
    return Standing(member, entry, "full")


def _as_listed(standing: Standing, state: State, text: str, lister: Lister) -> Standing:
    is_meant = standing.state == "name-only"
    shown, pitch = standing.entry.description, standing.member.skill.summary.pitch
    reason, is_cut = None, False
    if state == "name-only" and not lister.has_descriptions:
        reason = "it lists every skill by name and path alone"
    elif state != "full" and not is_meant:
        reason, is_cut = "its listing has no room", True
    elif shown.endswith("…") and not pitch.endswith("…"):
        state, reason = "shortened", "the description is longer than it shows"
    standing = standing._replace(text=text, is_cut=is_cut, line_state=state)
    return standing if standing.state != "full" else standing._replace(state=state, reason=reason)
