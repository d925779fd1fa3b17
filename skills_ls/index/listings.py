"""Which skills an assistant lists together, and where they pass its budget."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

from skills_ls.assistants import PROFILES, Place, Profile, clash_key, overlooks, winners
from skills_ls.assistants.listings import ListedSkill
from skills_ls.index.placement import Placement
from skills_ls.index.plugins import publications
from skills_ls.index.snapshot import Skill, Snapshot

_NAMED_SKILLS = 3


class Member(NamedTuple):
    """A skill, by the route on which an assistant meets it."""

    skill: Skill
    placement: Placement
    place: Place
    plugin: str

    def entry(self, profile: Profile, name: str, description: str) -> ListedSkill:
        placement, place = self.placement, self.place
        folders = place.folders if place.area != "elsewhere" else ()
        area = "plugin" if self.plugin else place.area
        is_command = placement.root.kind == "command"
        folders = (name,) if is_command else folders or (placement.folder_name,)
        roots = profile.search.user if area == "user" else profile.search.project
        rank = roots.index(place.root) if place.root in roots else len(roots)
        return ListedSkill(
            name, description, placement.path, folders, area, self.plugin, is_command, rank
        )

    def waits_for_paths(self, profile: Profile) -> bool:
        """Until a file matches, the assistant neither lists it nor lets it shadow a namesake."""
        return bool(self.skill.summary.paths) and "paths" in profile.fields


class Excess(NamedTuple):
    """How far one assistant's listing is over its budget."""

    assistant: str
    size: int
    budget: int
    unit: str
    name_only: int
    omitted: int
    entries: Mapping[str, ListedSkill]
    """What it is offered, by each skill's identity."""


class Overflow(NamedTuple):
    plugin: str
    """Empty for the skills that are found from the workspace."""
    excesses: tuple[Excess, ...]
    longest: tuple[tuple[str, int, str], ...]
    """The name, the length and the file of the longest descriptions in the workspace."""


def found_by(snapshot: Snapshot, profile: Profile) -> list[Member]:
    """What the assistant finds when it starts in the workspace, whatever the files hold."""
    return _found_among(_routes(snapshot), profile)


class _Route(NamedTuple):
    member: Member
    likeness: Place
    """Its place without the names. Skills side by side are all found, or none of them is."""


def _routes(snapshot: Snapshot) -> Iterator[_Route]:
    for skill in snapshot.skills:
        for placement in skill.placements:
            place = placement.place()
            folders = tuple(["." if name.startswith(".") else "a" for name in place.folders])
            member = Member(skill, placement, place, placement.root.plugin)
            yield _Route(member, place._replace(folders=folders))


def _found_among(routes: Iterable[_Route], profile: Profile) -> list[Member]:
    members: dict[str, Member] = {}
    is_overlooked = cache(partial(overlooks, profile))
    lists_commands = bool(profile.listing and profile.listing.has_commands)
    for member, likeness in routes:
        if member.placement.root.kind == "command":
            is_found = lists_commands and (profile.reads_commands or likeness.area == "project")
        else:
            is_found = likeness.level >= 0 and not is_overlooked(likeness)
        if is_found:
            members.setdefault(member.skill.identity, member)
    return list(members.values())


def as_installed(snapshot: Snapshot, skill: Skill, profile: Profile) -> Member:
    placement, folder = skill.placement, skill.placement.directory
    publication = publications(snapshot.plugins_around(folder), folder).get(profile)
    plugin = publication.plugin.name if publication else placement.root.plugin
    return Member(skill, placement, placement.place(), plugin)


class Rivalry(NamedTuple):
    winner: Member
    is_certain: bool
    """If not, `winner` only stands for whichever the assistant picks."""


def clashes(profile: Profile, named: Sequence[tuple[Member, str]]) -> list[Rivalry | None]:
    """For each member, which the assistant knows by that name, the namesake that it loses to."""
    rivals = defaultdict[tuple[str, str], list[int]](list)
    for index, (member, name) in enumerate(named):
        is_command = member.placement.root.kind == "command"
        key = name if is_command else clash_key(profile, name, member.place)
        rivals[member.plugin, key].append(index)
    found: list[Rivalry | None] = [None] * len(named)
    for indexes in (indexes for indexes in rivals.values() if len(indexes) > 1):
        # A skill wins over a command.
        skills = [i for i in indexes if named[i][0].placement.root.kind == "skill"] or indexes
        kept = winners(profile, [named[index][0].place for index in skills])
        winner = named[skills[kept[0] if kept else 0]][0]
        for index in set(indexes) - {skills[each] for each in kept or ()}:
            found[index] = Rivalry(winner, is_certain=kept is not None)
    return found


_overflows = WeakKeyDictionary[Snapshot, dict[str, Overflow]]()


def overflows(snapshot: Snapshot) -> dict[str, Overflow]:
    """Each by the one skill that is told of it: that with the longest description.

    It goes by the summaries, so it reads no file, and is worked out once for a snapshot.
    """
    if snapshot not in _overflows:
        _overflows[snapshot] = _find_overflows(snapshot)
    return _overflows[snapshot]


def _find_overflows(snapshot: Snapshot) -> dict[str, Overflow]:
    found: dict[str, Overflow] = {}
    for folder in snapshot.plan.folders:
        narrowed = snapshot.narrowed(folder)
        excesses = defaultdict[str, list[Excess]](list)
        skills = defaultdict[str, dict[str, Skill]](dict)
        for plugin, profile, members in _listed_together(narrowed):
            if excess := excess_of(profile, _offered(profile, members)):
                excesses[plugin].append(excess)
                skills[plugin] |= {member.skill.identity: member.skill for member in members}
        for plugin, each in excesses.items():
            if longest := _longest(narrowed, skills[plugin].values()):
                found[longest[0][2]] = Overflow(plugin, tuple(each), longest)
    return found


def _listed_together(snapshot: Snapshot) -> Iterator[tuple[str, Profile, list[Member]]]:
    """For each target with a budget, the workspace's skills, and then each plugin's alone."""
    targets = snapshot.plan.settings.targets
    limited = [
        profile
        for profile in PROFILES.values()
        if profile.listing and profile.listing.budgets and (not targets or profile.id in targets)
    ]
    routes = list(_routes(snapshot))
    for profile in limited:
        yield "", profile, _found_among(routes, profile)
    published = defaultdict[tuple[str, Profile], list[Member]](list)
    for skill in snapshot.skills if snapshot.plugins else ():
        placement, folder = skill.placement, skill.placement.directory
        plugins = snapshot.plugins_around(folder)
        for profile, (plugin, is_own) in publications(plugins, folder).items():
            if profile in limited and (is_own or targets) and placement.root.scope == "library":
                member = Member(skill, placement, placement.place(), plugin.name)
                published[plugin.name, profile].append(member)
    for (name, profile), members in published.items():
        yield name, profile, members


def _offered(profile: Profile, members: list[Member]) -> dict[str, ListedSkill]:
    offered = [(member, entry) for member in members if (entry := _estimate(profile, member))]
    rivalries = clashes(profile, [(member, entry.name) for member, entry in offered])
    return {
        member.skill.identity: entry
        for (member, entry), rivalry in zip(offered, rivalries, strict=True)
        if rivalry is None or rivalry.winner == member
    }


def excess_of(profile: Profile, entries: Mapping[str, ListedSkill]) -> Excess | None:
    if (lister := profile.listing) is None:
        return None
    listing = lister.fit(list(entries.values()), lister.budget)
    states = [line.state for line in listing.lines]
    name_only = states.count("name-only") if lister.has_descriptions else 0
    omitted = states.count("omitted")
    if not name_only + omitted:
        return None
    size = listing.uncut_size
    return Excess(profile.id, size, lister.budget, lister.unit, name_only, omitted, entries)


def _estimate(profile: Profile, member: Member) -> ListedSkill | None:
    """None for a skill that the model is not offered."""
    summary, fields = member.skill.summary, profile.fields
    is_manual = not summary.model_invocable and "disable-model-invocation" in fields
    if summary.problem or is_manual or member.waits_for_paths(profile):
        return None
    parts = summary.description, summary.when_to_use if "when_to_use" in fields else None
    name = member.skill.name.removeprefix(f"{member.plugin}:")
    return member.entry(profile, name, " - ".join(filter(None, parts)))


def _longest(snapshot: Snapshot, skills: Iterable[Skill]) -> tuple[tuple[str, int, str], ...]:
    plan = snapshot.plan
    own = [
        (skill.name, len(skill.summary.pitch), skill.identity)
        for skill in skills
        if skill.placement.root.kind == "skill"
        and skill.summary.model_invocable
        and not skill.summary.problem
        and plan.folder_of(skill.identity)
        and not plan.settings.exclude.match(skill.placement.path)
    ]
    return tuple(sorted(own, key=lambda each: (-each[1], each[2]))[:_NAMED_SKILLS])
