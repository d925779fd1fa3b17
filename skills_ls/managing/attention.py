"""What needs attention among a user's skills, the most useful first, each with its command."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from skills_ls.assistants import Profile
from skills_ls.index.lookups import Lookups
from skills_ls.index.switches import settings_files
from skills_ls.managing.changes import Action, Step
from skills_ls.managing.overview import Overview, Row
from skills_ls.managing.room import can_switch_off, make_room, used_names
from skills_ls.managing.use import Usage, day
from skills_ls.text.command_lines import check_command, command_line
from skills_ls.text.tokens import estimate_tokens
from skills_ls.text.words import count, first_few, series

_NAMED = 4

Kind = Literal["settings", "dropped", "cut", "copies-differ", "not-found", "unused", "copies"]


class Concern(NamedTuple):
    kind: Kind
    message: str
    command: str | None
    names: Sequence[str] = ()
    """All the skills that it is about. The message names only a few."""
    targets: Sequence[str] = ()
    step: Step | None = None
    """What `command` does, if it is a whole `link` or `disable`."""


def concerns_of(
    overview: Overview, usages: Mapping[Profile, Usage], home: str | None
) -> list[Concern]:
    assistants, lookups = overview.assistants, overview.opener.lookups
    return [
        *(each for profile in assistants for each in _ignored_settings(profile, lookups)),
        *_dropped(overview.rows, home),
        *filter(None, (_cut(profile, overview, usages) for profile in assistants)),
        *_copies(overview.rows, differ=True),
        *filter(None, (_not_found(profile, overview) for profile in assistants)),
        *_unused(overview, usages),
        *_copies(overview.rows, differ=False),
    ]


def linkable(profile: Profile, rows: Sequence[Row]) -> list[Row]:
    """The user's and the project's skills of which the assistant finds no copy."""
    found = {row.skill.name for row in rows if row.cells[profile].state != "not-found"}
    lacking = {
        row.skill.name: row
        for row in reversed(rows)
        if row.skill.name not in found
        and row.skill.placement.root.kind == "skill"
        and not row.skill.placement.root.plugin
        and not row.skill.summary.problem
    }
    return list(reversed(lacking.values()))


def actions_of(overview: Overview) -> dict[str, dict[str, Action]]:
    """By a skill's identity and an assistant's id, the operation that would change its state."""
    opener = overview.opener
    actions: dict[str, dict[str, Action]] = {row.skill.identity: {} for row in overview.rows}
    for profile in overview.assistants:
        lacking = {row.skill.name for row in linkable(profile, overview.rows)}
        for row in overview.rows:
            offered = actions[row.skill.identity]
            state, _, standing = row.cells[profile]
            if standing is None:
                if row.skill.name in lacking:
                    offered[profile.id] = "link"
            elif state not in ("dropped", "shadowed") and can_switch_off(standing, profile, opener):
                offered[profile.id] = "enable" if state == "off" else "disable"
    return actions


def _ignored_settings(profile: Profile, lookups: Lookups) -> Iterator[Concern]:
    project = lookups.workspace_folder(None)
    files = settings_files(lookups, profile.switch, project) if profile.switch else {}
    for label, content in files.items():
        if content.fault:
            message = f"{profile.title} cannot use `{label}`, nor a switch in it: {content.fault}."
            yield Concern("settings", message, None, targets=[profile.id])


def _dropped(rows: Sequence[Row], home: str | None) -> Iterator[Concern]:
    for row in rows:
        cells = {profile: cell for profile, cell in row.cells.items() if cell.state == "dropped"}
        if cells:
            who = series([profile.title for profile in cells])
            verb = "drops" if len(cells) == 1 else "drop"
            message = f"{who} {verb} `{row.skill.name}`: {next(iter(cells.values())).reason}."
            # Unless the assistant is named, `check` shows some of its drops only as hints.
            ids = [profile.id for profile in cells]
            command = check_command(row.skill.placement.location, home, ids)
            yield Concern("dropped", message, command, [row.skill.name], ids)


def _cut(profile: Profile, overview: Overview, usages: Mapping[Profile, Usage]) -> Concern | None:
    standings = overview.assistants[profile]
    names = [each.member.skill.name for each in standings.skills if each.is_cut]
    if not (names and profile.listing and standings.listing):
        return None
    over = count(standings.listing.uncut_size - profile.listing.budget, profile.listing.unit)
    message = (
        f"{profile.title} has no room for {count(len(names), 'skill')}, which may never trigger:"
        f" {some_names(names)}. Its listing is {over} too long."
    )
    command: str | None = f"skills-ls disable NAME... --target {profile.id}"
    advice = "Switch off what you do not use."
    if not usages:
        advice = "Switch off what you do not use; `status --usage` names it."
    step = None
    if usage := usages.get(profile):
        room = make_room(profile, profile.listing, overview, usages)
        step = Step("disable", room.names, [profile.id]) if room.names else None
        command = step.as_command() if step else None
        unused = f"{count(len(room.names), 'skill')} that it has not used since {day(usage.since)}"
        if not room.names:
            advice = f"It has used all that you can switch off since {day(usage.since)}."
        elif room.excess:
            still = count(room.excess, profile.listing.unit)
            advice = f"Without the {unused}, it is still {still} too long."
        else:
            advice = f"It fits without {unused}."
    return Concern("cut", f"{message} {advice}", command, names, [profile.id], step)


def _unused(overview: Overview, usages: Mapping[Profile, Usage]) -> Iterator[Concern]:
    """The skills that cost tokens in every prompt, and that no log shows in use."""
    used, costs, targets = used_names(overview, list(usages.values())), Counter[str](), set()
    for profile in usages:
        for each in overview.assistants[profile].skills:
            name = each.member.skill.name
            if each.text and name not in used and can_switch_off(each, profile, overview.opener):
                costs[name] += estimate_tokens(each.text)
                targets.add(profile)
    if not (names := [name for name, _ in costs.most_common()]):
        return
    profiles = [profile for profile in usages if profile in targets]
    since = day(max(usages[profile].since for profile in profiles))
    message = (
        f"{count(len(names), 'listed skill')} {'was' if len(names) == 1 else 'were'} not used in"
        f" {series([profile.title for profile in profiles], 'or')} since {since}."
        f" The costliest first: {some_names(names)}."
    )
    ids = [profile.id for profile in profiles]
    step = Step("disable", names[:_NAMED], ids)
    yield Concern("unused", message, step.as_command(), names, ids, step)


def _not_found(profile: Profile, overview: Overview) -> Concern | None:
    if not (names := [row.skill.name for row in linkable(profile, overview.rows)]):
        return None
    ids = [profile.id]
    message = f"{profile.title} does not find {count(len(names), 'skill')}: {some_names(names)}."
    if any(each.is_cut for each in overview.assistants[profile].skills):
        return Concern("not-found", f"{message} Make room before you link more.", None, names, ids)
    step = Step("link", names, ids)
    return Concern("not-found", message, link_command(names, ids), names, ids, step)


def link_command(names: Sequence[str], ids: Sequence[str]) -> str:
    """For all that these assistants do not find."""
    if len(names) > _NAMED:
        return command_line("link", (), ids, "--all")
    return command_line("link", names, ids)


def _copies(rows: Sequence[Row], differ: bool) -> Iterator[Concern]:
    differing = {row.skill.name for row in rows if any(each.differs for _, each in row.copies)}
    copied = dict.fromkeys(row.skill.name for row in rows if row.copies)
    if not (names := [name for name in copied if (name in differing) == differ]):
        return
    has = f"{count(len(names), 'skill')} {'has' if len(names) == 1 else 'have'}"
    command = command_line("status", names[:_NAMED])
    if differ:
        message = f"{has} copies that differ, so one may be outdated: {some_names(names)}."
        yield Concern("copies-differ", message, command, names)
    else:
        message = (
            f"{has} identical copies, where a link would keep them alike: {some_names(names)}."
        )
        yield Concern("copies", message, command, names)


def some_names(names: Sequence[str]) -> str:
    return first_few([f"`{name}`" for name in names], _NAMED)
