"""Makes a skill reach more assistants, by the fewest links in their roots."""

import os
from collections.abc import Iterator, Sequence
from itertools import combinations, count
from typing import NamedTuple

from skills_ls.assistants import PROFILES, PROJECT_ROOTS, Area, Place, Profile, overlooks
from skills_ls.disk.environment import Environment
from skills_ls.disk.files import explain
from skills_ls.disk.links import is_folder_link, make_link, remove_link
from skills_ls.disk.origins import source_of
from skills_ls.disk.reader import DiskReader
from skills_ls.disk.sources import folder_of, keep_current, lasting_path
from skills_ls.index.copies import compare_copies
from skills_ls.index.placement import Placement
from skills_ls.index.snapshot import Skill, Snapshot
from skills_ls.managing.changes import Change, Outcome
from skills_ls.text.paths import from_home, is_within, relative
from skills_ls.text.words import series
from skills_ls.workspace.checked_files import saved_skill


class Spot(NamedTuple):
    """Where a link could go, and who would then find the skill."""

    path: str
    readers: frozenset[Profile]


class Linker:
    def __init__(self, snapshot: Snapshot, environment: Environment, is_dry_run: bool) -> None:
        self._snapshot, self._environment, self._is_dry_run = snapshot, environment, is_dry_run

    def link(self, copies: Sequence[Skill], targets: Sequence[Profile]) -> Iterator[Change]:
        """`copies` are the skills that one name stands for, the strongest first."""
        skill = copies[0]
        namesakes = [*copies, *self._snapshot.named(skill.name)]
        missing = []
        for target in targets:
            if route := next(filter(None, (found_route(s, target) for s in namesakes)), None):
                where = self._shown(os.path.dirname(route.path))
                yield _change(
                    skill, [target], "unchanged", f"{target.title} already finds {where}."
                )
            else:
                missing.append(target)
        if not missing:
            return
        if refusal := self._refusal(copies):
            yield _change(skill, missing, "failed", refusal)
            return
        project = _project_of(skill)
        spots = spots_for(skill.placement.folder_name, project, missing, self._environment)
        free = [spot for spot in spots if not os.path.lexists(spot.path)]
        for spot in fewest(free):
            yield self._make(skill, spot, project)
        for target in missing:
            if not any(target in spot.readers for spot in free):
                yield _change(skill, [target], "failed", self._why_not(skill, target, spots))

    def unlink(self, copies: Sequence[Skill], targets: Sequence[Profile]) -> Iterator[Change]:
        for skill in copies:
            routes = [r for r in skill.placements if r.root.scope in ("project", "user")]
            links = [r for r in routes if is_folder_link(os.path.dirname(r.path))]
            found = [r for r in links if any(not overlooks(t, r.place()) for t in targets)]
            gone = dict.fromkeys(map(_real_link, found))
            kept_routes = (route for route in skill.placements if _real_link(route) not in gone)
            left = skill._replace(placements=tuple(kept_routes))
            for link in gone:
                yield self._remove(skill, left, link)
            for target in targets:
                if kept := found_route(left, target):
                    where = self._shown(os.path.dirname(kept.path))
                    message = f"{target.title} finds {where}, which is no link and so stays."
                    yield _change(skill, [target], "failed", message)
                elif not found_route(skill, target):
                    yield _change(
                        skill, [target], "unchanged", f"{target.title} has no link to it."
                    )

    def _refusal(self, copies: Sequence[Skill]) -> str | None:
        skill, contents = copies[0], DiskReader(self._snapshot.plan.boundary)
        root = skill.placement.root
        if root.plugin:
            return f"`{skill.name}` is a plugin's, whose folder changes with each update."
        if root.kind == "command":
            return f"`{skill.name}` is a command, which has no folder to link."
        for other in copies[1:]:
            files = skill.placement.location, other.placement.location
            if not compare_copies(contents, *files).is_identical:
                folders = [self._shown(each.placement.directory) for each in (skill, other)]
                return f"`{skill.name}` has copies that differ. Name {series(folders, 'or')}."
        return None

    def _why_not(self, skill: Skill, target: Profile, spots: list[Spot]) -> str:
        if taken := next((spot for spot in spots if target in spot.readers), None):
            return f"{self._shown(taken.path)} is already there, and is left as it is."
        scope = "in this project" if _project_of(skill) else "in your home"
        return f"{target.title} has no root {scope} in which it is known to follow a link."

    def _make(self, skill: Skill, spot: Spot, project: str | None) -> Change:
        folder, readers = skill.placement.directory, sorted(spot.readers, key=lambda p: p.rank)
        source = source_of(folder, self._snapshot.plan, self._environment)
        try:
            if source:
                store = os.path.realpath(folder_of(source, self._environment))
                folder = lasting_path(folder, store)
                if not self._is_dry_run:
                    keep_current(store)
            if not self._is_dry_run:
                make_link(spot.path, folder, project)
        except OSError as error:
            message = f"{self._shown(spot.path)} cannot be made: {explain(error)}."
            return _change(skill, readers, "failed", message)
        verb = "Would link" if self._is_dry_run else "Linked"
        whom = series([reader.title for reader in readers])
        message = f"{verb} {self._shown(spot.path)} to {self._shown(folder)}, for {whom}."
        message = " ".join([message, *self._drops(skill, readers)])
        return _change(skill, readers, "changed", message, spot.path)

    def _drops(self, skill: Skill, readers: Sequence[Profile]) -> Iterator[str]:
        """A sentence for each assistant that finds the link, and cannot read the file."""
        checked = saved_skill(self._snapshot, skill.placement.path)
        for reader in readers:
            prediction = checked.prediction(reader)
            if prediction.verdict == "dropped":
                yield f"But {reader.title} drops it: {prediction.reasons[0].message}."

    def _remove(self, skill: Skill, left: Skill, link: str) -> Change:
        """`left` is the skill with only the routes that stay."""
        routes = [route for route in skill.placements if _real_link(route) == link]
        through_link = skill._replace(placements=tuple(routes))
        readers = [p for p in PROFILES.values() if p.listing and found_route(through_link, p)]
        losers = [profile for profile in readers if not found_route(left, profile)]
        shown = self._shown(os.path.dirname(routes[0].path))
        try:
            if not self._is_dry_run:
                remove_link(link)
        except OSError as error:
            message = f"{shown} cannot be removed: {explain(error)}."
            return _change(skill, readers, "failed", message, link)
        verb = "Would remove" if self._is_dry_run else "Removed"
        message = f"{verb} the link {shown} to {self._shown(skill.placement.directory)}."
        if losers:
            message += f" Without it, the skill is lost to {series([p.title for p in losers])}."
        if not left.placements:
            message += " No other root leads to that folder, so `link` cannot put it back."
        change = _change(skill, losers or readers, "changed", message, link)
        return change._replace(has_undo=bool(left.placements))

    def _shown(self, path: str) -> str:
        home, folders = self._environment.home, self._snapshot.plan.folders
        projects = [folder for folder in folders if not (home and is_within(home, folder))]
        if len(projects) == 1 and is_within(os.path.dirname(path), projects[0]):
            return relative(path, projects[0])
        return from_home(path, home)


def found_route(skill: Skill, profile: Profile) -> Placement | None:
    routes = (route for route in skill.placements if route.root.kind == "skill")
    return next((route for route in routes if not overlooks(profile, route.place())), None)


def spots_for(
    name: str, project: str | None, targets: Sequence[Profile], environment: Environment
) -> list[Spot]:
    """In the roots of `project` or, without one, of the home. The most widely read come first."""
    area: Area = "project" if project else "user"
    users_roots = dict.fromkeys(
        root for profile in PROFILES.values() for root in profile.search.user
    )
    spots = []
    for label in PROJECT_ROOTS if project else users_roots:
        left_by = () if project else environment.left_by(label)
        place = Place(area, label, (name,), linked_folder=True, left_by=left_by)
        readers = [t for t in targets if not t.search.anywhere and not overlooks(t, place)]
        below = os.path.normpath(label)
        root = os.path.join(project, below) if project else environment.user_path(label)
        # A root in a stranger's repository may itself be a link, into the user's home.
        if readers and root and (not project or is_within(os.path.realpath(root), project)):
            spots.append(Spot(os.path.join(root, name), frozenset(readers)))
    return spots


def fewest(spots: Sequence[Spot]) -> Sequence[Spot]:
    """Enough of them for every assistant that any of them reaches."""

    def reached(chosen: Sequence[Spot]) -> frozenset[Profile]:
        return frozenset().union(*(spot.readers for spot in chosen))

    choices = (chosen for size in count() for chosen in combinations(spots, size))
    return next(chosen for chosen in choices if reached(chosen) == reached(spots))


def _real_link(route: Placement) -> str:
    """Where the route's folder is entered. Two routes share it if one root links to the other."""
    root, name = os.path.split(os.path.dirname(route.path))
    return os.path.join(os.path.realpath(root), name)


def _project_of(skill: Skill) -> str | None:
    """The folder whose roots its links go into. None for the home's."""
    root = skill.placement.root
    return root.base if root.scope == "project" else root.folder


def _change(
    skill: Skill,
    targets: Sequence[Profile],
    outcome: Outcome,
    message: str,
    path: str | None = None,
) -> Change:
    return Change(skill.name, tuple(target.id for target in targets), outcome, message, path)
