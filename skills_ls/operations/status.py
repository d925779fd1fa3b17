"""The `status` operation: what each assistant makes of everything that it finds from here."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from datetime import datetime
from typing import Annotated, NotRequired, TypedDict

from skills_ls.assistants import PROFILES, Profile
from skills_ls.disk.origins import Origins
from skills_ls.index.placement import Scope
from skills_ls.index.snapshot import Skill, Snapshot
from skills_ls.index.summary import Kind
from skills_ls.managing.attention import Concern, actions_of, concerns_of
from skills_ls.managing.changes import Action, StepJson, UnknownSkill, skills_named
from skills_ls.managing.overview import Row, overview_of, users_assistants
from skills_ls.managing.use import Tally, Usage, usage_of
from skills_ls.operations.edited import EditedRequest
from skills_ls.operations.request import About, InvalidParams
from skills_ls.text.escape import well_formed
from skills_ls.text.tokens import estimate_tokens
from skills_ls.text.words import no_such
from skills_ls.workspace.standings import Fate, Standings
from skills_ls.workspace.state import Workspace


class Logs(TypedDict):
    since: str
    skippedRecords: int
    skippedLogs: int


class Uses(TypedDict):
    model: int
    user: int
    last: str | None


class AssistantStatus(TypedDict):
    id: str
    title: str
    version: str
    listed: int | None
    """None, as are the figures below, if its listing was not measured."""
    cut: int | None
    tokens: int | None
    budget: int | None
    """None too if it has none."""
    size: int | None
    """What the listing would take of the budget if nothing were cut."""
    unit: str | None
    hasSwitch: bool
    logs: NotRequired[Logs | None]
    """Only with `usage`. None if it has no log that can be read."""


class Copy(TypedDict):
    location: str
    differs: list[str]


class SkillStatus(TypedDict):
    name: str
    location: str
    kind: Kind
    scope: Scope
    origin: str | None
    description: str | None
    links: list[str]
    """The other paths by which assistants reach it."""
    tokens: int
    """The most that it takes in any assistant's listing."""
    tokensIn: dict[str, int]
    bodyTokens: int
    states: dict[str, Fate]
    reasons: dict[str, str]
    cutIn: list[str]
    """The assistants whose budget cost it its description or its place."""
    actions: dict[str, Action]
    copies: list[Copy]
    uses: NotRequired[dict[str, Uses]]


class Attention(TypedDict):
    kind: str
    message: str
    command: str | None
    names: list[str]
    targets: list[str]
    step: StepJson | None


class StatusResult(TypedDict):
    assistants: list[AssistantStatus]
    skills: list[SkillStatus]
    attention: list[Attention]
    warnings: list[str]


@dataclass(frozen=True)
class Status(EditedRequest[StatusResult]):
    """It is for a person, so it needs no trust."""

    names: Annotated[Sequence[str], About("only the skills with these names", flag="")] = ()
    _: KW_ONLY
    targets: Annotated[Sequence[str], About("only this assistant", "ID", "--target")] = ()
    usage: Annotated[bool, About("count uses, from the assistants' local logs")] = False

    needs_library = True

    def run(self, workspace: Workspace) -> StatusResult:
        lookups = self.lookups(workspace)
        snapshot = lookups.unrecorded
        overview = overview_of(lookups, assistants_named(self.targets) or users_assistants(lookups))
        usages = usage_of(overview, workspace.environment) if self.usage else {}
        rows = overview.rows
        concerns = concerns_of(overview, usages, workspace.environment.home)
        if self.names:
            named = {
                skill.name for copies in copies_named(snapshot, self.names) for skill in copies
            }
            rows = [row for row in rows if row.skill.name in named]
            concerns = [each for each in concerns if not named.isdisjoint(each.names)]
        origins = Origins(snapshot.plan, workspace.environment)
        assistants = [_assistant(*each) for each in overview.assistants.items()]
        actions = actions_of(overview)
        skills = [_skill(row, origins, actions[row.skill.identity]) for row in rows]
        if self.usage:
            for assistant, profile in zip(assistants, overview.assistants, strict=True):
                assistant["logs"] = _logs(usages[profile]) if profile in usages else None
            for skill, row in zip(skills, rows, strict=True):
                skill["uses"] = _uses(row, usages)
        return {
            "assistants": assistants,
            "skills": skills,
            "attention": list(map(_attention, concerns)),
            "warnings": list(map(well_formed, [*snapshot.warnings, *origins.warnings])),
        }


def assistants_named(targets: Sequence[str]) -> list[Profile]:
    known = [profile.id for profile in PROFILES.values() if profile.role == "assistant"]
    ids = dict.fromkeys(target for given in targets for target in given.split(","))
    if unknown := [target for target in ids if target not in known]:
        raise InvalidParams(no_such("assistant", unknown[0], known))
    return [PROFILES[target] for target in ids]


def copies_named(snapshot: Snapshot, names: Sequence[str]) -> list[list[Skill]]:
    try:
        return [skills_named(snapshot, name) for name in dict.fromkeys(names)]
    except UnknownSkill as error:
        raise InvalidParams(str(error)) from None


def _assistant(profile: Profile, standings: Standings) -> AssistantStatus:
    lister, listing = profile.listing, standings.listing
    return {
        "id": profile.id,
        "title": profile.title,
        "version": profile.version,
        "listed": sum(bool(each.text) for each in standings.skills) if lister else None,
        "cut": sum(each.is_cut for each in standings.skills) if lister else None,
        "tokens": estimate_tokens(standings.text) if lister else None,
        "budget": (lister.budget or None) if lister else None,
        "size": listing.uncut_size if listing else None,
        "unit": lister.unit if lister else None,
        "hasSwitch": profile.switch is not None,
    }


def _skill(row: Row, origins: Origins, actions: dict[str, Action]) -> SkillStatus:
    skill, location = row.skill, row.skill.placement.location
    routes = (route.path for route in skill.placements if route.root.scope != "library")
    tokens = {
        profile.id: estimate_tokens(cell.standing.text) if cell.standing else 0
        for profile, cell in row.cells.items()
    }
    origin = origins.of(skill)
    return {
        "name": skill.name,
        "location": well_formed(location),
        "kind": skill.placement.root.kind,
        "scope": skill.placement.root.scope,
        "origin": origin and well_formed(origin),
        "description": skill.summary.description,
        "links": [well_formed(path) for path in dict.fromkeys(routes) if path != location],
        "tokens": max(tokens.values(), default=0),
        "tokensIn": tokens,
        "bodyTokens": skill.summary.body_tokens,
        "states": {profile.id: cell.state for profile, cell in row.cells.items()},
        "reasons": {p.id: well_formed(cell.reason) for p, cell in row.cells.items() if cell.reason},
        "cutIn": [p.id for p, cell in row.cells.items() if cell.standing and cell.standing.is_cut],
        "actions": actions,
        "copies": [
            {
                "location": well_formed(other.placement.location),
                "differs": list(map(well_formed, comparison.differs)),
            }
            for other, comparison in row.copies
        ],
    }


def _logs(usage: Usage) -> Logs:
    return {
        "since": _written(usage.since),
        "skippedRecords": usage.skipped_records,
        "skippedLogs": usage.skipped_logs,
    }


def _uses(row: Row, usages: Mapping[Profile, Usage]) -> dict[str, Uses]:
    tallies = {p.id: usage.tallies.get(row.skill.identity, Tally()) for p, usage in usages.items()}
    return {
        id: {"model": model, "user": user, "last": _written(last) if last else None}
        for id, (model, user, last) in tallies.items()
    }


def _written(time: datetime) -> str:
    return time.isoformat(timespec="seconds").replace("+00:00", "Z")


def _attention(concern: Concern) -> Attention:
    return {
        "kind": concern.kind,
        "message": well_formed(concern.message),
        "command": concern.command and well_formed(concern.command),
        "names": list(concern.names),
        "targets": list(concern.targets),
        "step": concern.step.as_json() if concern.step else None,
    }
