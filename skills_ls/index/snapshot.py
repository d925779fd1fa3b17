"""All skills at one moment: who is served under each name, and why the others are not."""

import os
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from operator import attrgetter
from typing import Literal, NamedTuple, TypeVar

from skills_ls.config.settings import Settings, matches_any
from skills_ls.index.boundary import UNBOUNDED, Boundary
from skills_ls.index.placement import Found, Placement, Root
from skills_ls.index.plugins import Plugin
from skills_ls.index.summary import Summary
from skills_ls.spec.limits import ROOT_DEPTH, SKILL_FILE
from skills_ls.text.paths import is_within, lineage
from skills_ls.text.words import composed, nearest

K = TypeVar("K")
T = TypeVar("T")
Status = Literal["active", "shadowed", "untrusted", "disabled", "denied", "invalid", "library"]
CatalogCut = Literal["shortened", "omitted"]

_CROWD = 300


@dataclass(frozen=True)
class Plan:
    """Where to look, and under which settings."""

    roots: tuple[Root, ...] = ()
    """Strongest first."""
    settings: Settings = field(default_factory=Settings)
    """For the workspace as a whole."""
    folders: Mapping[str, Settings] = field(default_factory=dict)
    """Each workspace folder's own."""
    problems: tuple[str, ...] = ()
    source_problems: tuple[str, ...] = ()
    """Of `sources` that have no usable copy, which a sync mends or reports."""
    boundary: Boundary = UNBOUNDED
    user_folders: Mapping[str, str] = field(default_factory=dict)
    """Where the assistants' folders in the home directory, such as `.codex`, really are."""

    def folder_of(self, path: str) -> str | None:
        holders = (folder for folder in self.folders if is_within(path, folder))
        return max(holders, key=len, default=None)


class Skill(NamedTuple):
    identity: str
    name: str
    summary: Summary
    placement: Placement
    """Its strongest trusted place or, failing that, its strongest."""
    placements: tuple[Placement, ...]
    status: Status
    reason: str | None


@dataclass(frozen=True, eq=False)
class Snapshot:
    plan: Plan = field(default_factory=Plan)
    found: tuple[Found, ...] = ()
    walk_warnings: tuple[str, ...] = ()
    """Of the folders and links that the scan passed over."""
    complete: bool = True
    """False if the scan stopped at a limit."""
    plugins: tuple[Plugin, ...] = ()
    """Those that manifests in and above the workspace declare."""
    other_files: tuple[str, ...] = ()
    """What may be a manifest, a command, an agent or a misplaced skill. `classify` decides."""

    @property
    def warnings(self) -> tuple[str, ...]:
        return self.settings_warnings + self.scan_warnings

    @cached_property
    def scan_warnings(self) -> tuple[str, ...]:
        unread = (
            f"{placement.location}: {skill.summary.problem}"
            for skill in self.found
            if not skill.summary.source
            for placement in skill.placements
        )
        return tuple(dict.fromkeys([*self.walk_warnings, *unread]))

    @cached_property
    def settings_warnings(self) -> tuple[str, ...]:
        return (*self.plan.problems, *self.plan.source_problems, *_missed_restrictions(self))

    @cached_property
    def skills(self) -> tuple[Skill, ...]:
        """In order of precedence."""
        return _resolve(self.found, self.plan)

    def holds_the_same(self, other: "Snapshot") -> bool:
        return all(getattr(self, each.name) == getattr(other, each.name) for each in fields(self))

    def at(self, identity: str) -> Skill | None:
        """On macOS, an editor may compose a path that is stored decomposed."""
        return self._by_identity.get(identity) or self._by_identity.get(composed(identity))

    def skill_in(self, real_folder: str) -> Placement | None:
        """A route to the skill whose file lies directly in the folder."""
        return self._by_directory.get(composed(real_folder))

    def skills_below(self, real_folder: str) -> list[Skill]:
        """Those whose file or whose folder lies in it, without a look at every skill."""
        below = os.path.join(real_folder, "")
        found: dict[str, Skill] = {}
        for path_of, skills in self._in_order_of_path:
            at = bisect_left(skills, below, key=path_of)
            while at < len(skills) and path_of(skills[at]).startswith(below):
                found[skills[at].identity] = skills[at]
                at += 1
        return list(found.values())

    def plugins_around(self, real_folder: str) -> tuple[Plugin, ...]:
        """Those whose root is this folder or lies above it, the nearest first."""
        folders = lineage(real_folder) if self.plugins else ()
        return tuple(plugin for folder in folders for plugin in self._by_root.get(folder, ()))

    def named(self, name: str) -> tuple[Skill, ...]:
        """Skills of any status, in order of precedence."""
        return self._by_name.get(name, ())

    def plugins_named(self, name: str) -> tuple[Plugin, ...]:
        return self._plugins_by_name.get(name, ())

    def is_crowded(self, folder: str) -> bool:
        """Whether it holds so many skills that any name is near one of theirs."""
        return self._skills_by_parent[folder] > _CROWD

    @cached_property
    def _skills_by_parent(self) -> Counter[str]:
        return Counter(os.path.dirname(skill.placement.directory) for skill in self.skills)

    def files_named(self, stem: str) -> tuple[str, ...]:
        return self._other_files_by_name.get(f"{stem}.md", ())

    def in_folder_named(self, name: str) -> tuple[Skill, ...]:
        """For assistants that go by the folder's name."""
        return self._by_folder_name.get(name, ())

    def described_like(self, summary: Summary) -> tuple[Skill, ...]:
        """The active skills that the catalog describes with the same set of words."""
        return self._by_wording.get(_wording(summary), ())

    def narrowed(self, folder: str) -> "Snapshot":
        """The snapshot of a workspace that had only this one of its folders."""
        if len(self.plan.folders) == 1:
            return self
        if folder not in self._narrowed:
            settings = self.plan.folders[folder]
            plan = replace(self.plan, settings=settings, folders={folder: settings})
            found = tuple(
                skill._replace(placements=kept)
                for skill in self.found
                if (kept := tuple(p for p in skill.placements if p.root.folder in (None, folder)))
            )
            self._narrowed[folder] = replace(self, plan=plan, found=found)
        return self._narrowed[folder]

    def with_summaries(self, summaries: Mapping[str, Summary]) -> "Snapshot":
        """The snapshot if the skills at these real paths had these headers."""
        if all(self._by_identity[path].summary == new for path, new in summaries.items()):
            return self
        found = (
            each._replace(summary=summaries.get(each.identity, each.summary)) for each in self.found
        )
        return replace(self, found=tuple(found))

    def warm(self) -> None:
        """Build the look-ups now, off the thread that answers keystrokes."""
        _ = self._by_identity, self._by_directory, self._by_name
        _ = self._by_folder_name, self._by_wording, self._in_order_of_path

    @cached_property
    def _narrowed(self) -> dict[str, "Snapshot"]:
        return {}

    @cached_property
    def _by_identity(self) -> dict[str, Skill]:
        exact = {skill.identity: skill for skill in self.skills}
        return {composed(path): exact[path] for path in exact if not path.isascii()} | exact

    @cached_property
    def _by_directory(self) -> dict[str, Placement]:
        routes = (route for skill in reversed(self.skills) for route in reversed(skill.placements))
        return {composed(route.directory): route for route in routes if route.root.kind == "skill"}

    @cached_property
    def _in_order_of_path(self) -> list[tuple[Callable[[Skill], str], list[Skill]]]:
        paths = (attrgetter("identity"), attrgetter("placement.directory"))
        return [(path_of, sorted(self.skills, key=path_of)) for path_of in paths]

    @cached_property
    def _by_root(self) -> dict[str, tuple[Plugin, ...]]:
        return _grouped(self.plugins, lambda plugin: plugin.root)

    @cached_property
    def _plugins_by_name(self) -> dict[str, tuple[Plugin, ...]]:
        return _grouped(self.plugins, lambda plugin: plugin.name)

    @cached_property
    def _other_files_by_name(self) -> dict[str, tuple[str, ...]]:
        return _grouped(self.other_files, lambda path: composed(os.path.basename(path)))

    @cached_property
    def _by_name(self) -> dict[str, tuple[Skill, ...]]:
        return _grouped(self.skills, lambda skill: skill.name)

    @cached_property
    def _by_folder_name(self) -> dict[str, tuple[Skill, ...]]:
        skills = (skill for skill in self.skills if skill.placement.root.kind == "skill")
        return _grouped(skills, lambda skill: skill.placement.folder_name)

    @cached_property
    def _by_wording(self) -> dict[int, tuple[Skill, ...]]:
        active = (skill for skill in self.skills if skill.status == "active")
        return _grouped(active, lambda skill: _wording(skill.summary))


def precedence(
    roots: Iterable[Root],
) -> Callable[[Placement, Summary], tuple[bool, int, int, bool, str]]:
    """A sort key: of two skills with one name, the lesser is served."""
    ranks = {root: rank for rank, root in enumerate(roots)}

    def key(placement: Placement, summary: Summary) -> tuple[bool, int, int, bool, str]:
        root, path = placement.root, placement.path
        is_misnamed = summary.name not in (None, placement.folder_name)
        rank = ranks.get(root, len(ranks))
        return root.kind == "command", rank, path.count(os.sep), is_misnamed, path

    return key


def _resolve(found: Iterable[Found], plan: Plan) -> tuple[Skill, ...]:
    key = precedence(plan.roots)
    placed = [(skill, _serving_place(skill.placements)) for skill in found]
    placed.sort(key=lambda pair: key(pair[1], pair[0].summary))
    winners: dict[str, Placement] = {}
    skills = []
    for (identity, summary, placements), placement in placed:
        name = placement.name_for(summary)
        status, reason = _status(name, summary, placement, plan.settings)
        if status == "active" and (winner := winners.setdefault(name, placement)) != placement:
            status = "shadowed"
            reason = f"The {winner.root.scope} skill at {winner.location} has the same name."
        skills.append(Skill(identity, name, summary, placement, placements, status, reason))
    return tuple(skills)


def _serving_place(placements: tuple[Placement, ...]) -> Placement:
    for placement in placements:
        if placement.root.trusted and placement.root.scope != "library":
            return placement
    return placements[0]


def _status(
    name: str, summary: Summary, placement: Placement, settings: Settings
) -> tuple[Status, str | None]:
    root = placement.root
    if root.kind == "skill" and not placement.path.endswith(SKILL_FILE):
        return "invalid", f"The file is named {os.path.basename(placement.path)}, not {SKILL_FILE}."
    if summary.problem:
        return "invalid", f"It cannot be loaded: {summary.problem}."
    if root.scope == "library":
        if placement.inside_skill:
            return "library", "It lies inside another skill's folder."
        if len((place := placement.place()).folders) > ROOT_DEPTH:
            return "library", f"It lies more than {ROOT_DEPTH} levels below {place.root}."
        return "library", "It lies outside the skill roots, such as .agents/skills."
    if not root.trusted:
        return "untrusted", f"The folder {root.folder} is not trusted."
    if matches_any(name, settings.disabled):
        return "disabled", "The `disabled` setting names it."
    if settings.is_host_command(name):
        return "disabled", "The assistant has a command of this name, says `hostCommands`."
    if settings.permissions.of(name) == "deny":
        return "denied", f"{settings.permissions.fault or 'The `permissions` setting denies it'}."
    return "active", summary.slip


def _missed_restrictions(snapshot: Snapshot) -> Iterator[str]:
    """A restriction may name a skill that is not installed. One that nearly names one is a slip."""
    settings = snapshot.plan.settings
    lists = {
        "disabled": settings.disabled,
        "permissions.deny": settings.permissions.deny,
        "permissions.ask": settings.permissions.ask,
    }
    for key, globs in lists.items():
        plain = [glob for glob in globs if re.fullmatch(r"[\w-]+", glob)]
        if not plain:
            continue
        served = [skill for skill in snapshot.skills if skill.placement.root.scope != "library"]
        names = {skill.name.lower() for skill in served}
        by_alias = {
            alias: skill.name
            for skill in served
            if skill.status == "active" and not matches_any(skill.name, globs)
            for alias in (skill.placement.folder_name, skill.name.rpartition(":")[2])
        }
        for name in plain:
            if name.lower() not in names and (near := nearest(name, by_alias, 1, cutoff=0.8)):
                meant = by_alias[near[0]]
                yield f"`{key}` has `{name}`, which is no skill's name; did you mean `{meant}`?"


def _wording(summary: Summary) -> int:
    return hash(frozenset(re.findall(r"\w+", summary.pitch.casefold())))


def _grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, tuple[T, ...]]:
    groups = defaultdict[K, list[T]](list)
    for item in items:
        groups[key(item)].append(item)
    return {value: tuple(group) for value, group in groups.items()}
