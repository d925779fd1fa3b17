"""The `preview` operation: what one assistant sends to its model."""

import os
from dataclasses import dataclass
from typing import Annotated, Literal, NotRequired, TypedDict

from skills_ls.assistants import PROFILES, Profile
from skills_ls.assistants.bodies import Call
from skills_ls.assistants.listings import Lister, State
from skills_ls.index.listings import Member, as_installed, found_by
from skills_ls.index.lookups import Lookups
from skills_ls.operations.edited import EditedRequest
from skills_ls.operations.request import About, InvalidParams, Path, existing
from skills_ls.runtime.substitution import split_arguments
from skills_ls.syntax.placeholders import declared_arguments
from skills_ls.text.escape import well_formed
from skills_ls.text.words import composed, nearest, series
from skills_ls.workspace.selection import skills_under
from skills_ls.workspace.standings import Opener, Standing, standings_of
from skills_ls.workspace.state import Workspace

MEASURED = tuple(profile for profile in PROFILES.values() if profile.listing)


class PreviewedSkill(TypedDict):
    name: str
    location: str
    state: State
    description: str | None
    reason: str | None


class PreviewResult(TypedDict):
    text: str | None
    reason: str | None
    evidence: Literal["measured", "unknown"]
    version: str
    skills: NotRequired[list[PreviewedSkill]]
    budget: NotRequired[int | None]
    size: NotRequired[int]
    uncutSize: NotRequired[int]
    unit: NotRequired[str]
    commands: NotRequired[list[str]]


@dataclass(frozen=True)
class Preview(EditedRequest[PreviewResult]):
    """Its listing or, with `name`, the activated body. It is for a person, so it needs no trust."""

    assistant: Annotated[str, About("whose view to show", "ID", flag="--as")]
    name: Annotated[str | None, About("the skill to activate; without it, the listing")] = None
    model: Annotated[str | None, About("the model, which sets the budget", "M", "--model")] = None
    location: Annotated[
        Path | None, About("only the skills under it, as if installed", "PATH", "--path")
    ] = None
    arguments: Annotated[str, About("the skill's arguments", "TEXT", "--arguments")] = ""

    needs_library = True

    def run(self, workspace: Workspace) -> PreviewResult:
        if (profile := PROFILES.get(self.assistant)) is None:
            raise InvalidParams(f"`assistant` takes {', '.join(PROFILES)}, not `{self.assistant}`")
        if self.arguments and self.name is None:
            raise InvalidParams("`arguments` needs the `name` of a skill")
        lookups = self.lookups(workspace)
        snapshot = lookups.unrecorded
        if self.location:
            (paths,) = skills_under(snapshot, [existing(self.location)]).values()
            skills = filter(None, (snapshot.at(os.path.realpath(path)) for path in paths))
            members = [as_installed(snapshot, skill, profile) for skill in skills]
        else:
            members = found_by(snapshot, profile)
        if self.name is None:
            return listing_of(profile, members, lookups, self.model)
        if not self.location:
            members += (as_installed(snapshot, skill, profile) for skill in snapshot.skills)
        return body_of(profile, _named(composed(self.name), members), lookups, self.arguments)


def listing_of(
    profile: Profile, members: list[Member], lookups: Lookups, model: str | None = None
) -> PreviewResult:
    if (lister := profile.listing) is None:
        return {**_unmeasured(profile), "skills": [], "budget": None, "size": 0}
    budget = _budget(profile, lister, model)
    standings = standings_of(profile, members, Opener(lookups), budget)
    listing = standings.listing
    assert listing
    return {
        **_measured(profile, standings.text),
        "skills": list(map(_previewed, standings.skills)),
        "budget": budget or None,
        "size": listing.size,
        "uncutSize": listing.uncut_size,
        "unit": lister.unit,
    }


def body_of(
    profile: Profile, member: Member, lookups: Lookups, arguments: str = ""
) -> PreviewResult:
    if profile.activation is None:
        return {**_unmeasured(profile), "commands": []}
    skill = Opener(lookups).open(member)
    prediction, document = skill.prediction(profile), skill.document
    if prediction.verdict == "dropped" and skill.kind == "skill":
        reason = f"{profile.title} drops this skill: {prediction.reasons[0].message}."
        return {**_measured(profile, ""), "text": None, "reason": reason, "commands": []}
    publication = skill.publications.get(profile)
    variables = {
        "${CLAUDE_SKILL_DIR}": os.path.dirname(member.placement.path),
        "${CLAUDE_PROJECT_DIR}": lookups.workspace_folder(member.placement.path)
        or lookups.workspace_folder(None),
        "${CLAUDE_PLUGIN_ROOT}": publication.plugin.root
        if publication
        else member.placement.root.plugin_root,
    }
    sent = profile.activation(
        Call(
            file_text=document.text,
            body=document.body_span.of(document.text),
            arguments=arguments,
            words=split_arguments(arguments),
            names=declared_arguments(document),
            variables={name: value for name, value in variables.items() if value},
        )
    )
    return {**_measured(profile, sent.text), "commands": list(map(well_formed, sent.commands))}


def _named(name: str, members: list[Member]) -> Member:
    for member in members:
        own = (member.skill.name, member.placement.folder_name)
        if name in own or (member.plugin and name.removeprefix(f"{member.plugin}:") in own):
            return member
    near = nearest(name, [member.skill.name for member in members], limit=1)
    raise InvalidParams(
        f"no skill has the `name` {name}" + "".join(f"; did you mean `{n}`?" for n in near)
    )


def _budget(profile: Profile, lister: Lister, model: str | None) -> int:
    if model is None or not lister.budgets:
        return lister.budget
    if model not in lister.budgets:
        known = series(list(lister.budgets), "or")
        raise InvalidParams(f"`model` must be one that {profile.title} was measured with: {known}")
    return lister.budgets[model]


def _previewed(standing: Standing) -> PreviewedSkill:
    entry, state = standing.entry, standing.in_listing
    prefix = f"{entry.plugin}:" if entry.plugin else ""
    return {
        "name": well_formed(prefix + entry.name.removeprefix(prefix)),
        "location": well_formed(standing.member.skill.placement.location),
        "state": state,
        "description": well_formed(entry.description) if state in ("full", "shortened") else None,
        "reason": standing.reason and well_formed(standing.reason),
    }


def _measured(profile: Profile, text: str) -> PreviewResult:
    version = profile.version
    return {"text": well_formed(text), "reason": None, "evidence": "measured", "version": version}


def _unmeasured(profile: Profile) -> PreviewResult:
    known = series([each.id for each in MEASURED])
    reason = f"What {profile.in_sentence} sends was not measured. It was for {known}."
    return {"text": None, "reason": reason, "evidence": "unknown", "version": profile.version}
