"""Walks a plan's roots and finds every skill, and every route to it."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from skills_ls.disk.cache import DiskCache
from skills_ls.disk.files import unreadable
from skills_ls.disk.listings import Listing
from skills_ls.disk.other_files import OtherFiles
from skills_ls.index.boundary import Boundary, skipped
from skills_ls.index.placement import Found, Placement, Root
from skills_ls.index.snapshot import Plan, Snapshot
from skills_ls.index.summary import Summary, summarize
from skills_ls.spec import limits
from skills_ls.text.guard import guarded
from skills_ls.text.paths import is_within

Progress = Callable[[int], None]
"""Called now and then with the number of skills found so far."""

_FOLDERS_PER_REPORT = 500
# So many of a workspace's folders, the shallow ones first, are kept and watched whatever they hold.
_FOLDERS_KEPT = 1500


def scan(plan: Plan, cache: DiskCache, progress: Progress | None = None) -> Snapshot:
    walk = _Walk(cache, plan.boundary, progress)
    # An untrusted root must not use up the folder limit before the trusted ones are read.
    for root in sorted(plan.roots, key=lambda root: not root.trusted):
        walk.search(root)
    plugins, other_files = walk.other_files.result()
    cache.drop_unused()
    rank = {root: rank for rank, root in enumerate(plan.roots)}
    found = []
    for identity, placements in walk.placements.items():
        if len(placements) > 1:
            placements.sort(key=lambda placement: rank[placement.root])
        found.append(Found(identity, walk.summaries[identity], tuple(placements)))
    return Snapshot(plan, tuple(found), tuple(walk.warnings), walk.complete, plugins, other_files)


def is_mere_document(path: str, summary: Summary) -> bool:
    """Outside the roots, a `skill.md` that does not look like a skill is just a document."""
    return not path.endswith(limits.SKILL_FILE) and not (summary.name and summary.description)


class _Folder(NamedTuple):
    path: str
    real: str
    depth: int = 0
    linked: bool = False
    inside_skill: bool = False
    is_surveyed: bool = False
    """Only those of its subfolders that matter are entered."""


class _Walk:
    """The state of one scan."""

    def __init__(self, cache: DiskCache, boundary: Boundary, progress: Progress | None) -> None:
        self.placements: dict[str, list[Placement]] = {}
        self.summaries: dict[str, Summary] = {}
        self.warnings: dict[str, None] = {}
        self.complete = True
        self.other_files = OtherFiles(cache)
        self._cache = cache
        self._boundary = boundary
        self._progress = progress
        self._entered = 0
        self._room = _FOLDERS_KEPT

    def search(self, root: Root) -> None:
        """Breadth first, so that the shortest route to a folder is the one taken."""
        target = self._cache.links[root.path]
        if target.error:
            self._warn(f"{root.path} cannot be read ({target.error})")
        elif target.path != root.path and not self._may_follow(root.path, target.path):
            return
        elif not target.is_folder:
            if root.kind == "command" and root.path.lower().endswith(".md"):
                self._add(Placement(root.path, os.path.dirname(target.path), root), target.path)
            return
        if root.scope == "library" and not target.error:
            self.other_files.start(target.path)
        pending = deque([] if target.error else [_Folder(root.path, target.path)])
        seen = set[str]()
        while pending and self._may_enter(root):
            folder = pending.popleft()
            if folder.real not in seen:
                seen.add(folder.real)
                with guarded("scan", folder.path):
                    pending += self._enter(root, folder)
        if root.scope == "library" and self._cache.survey.searched > limits.SCAN_FOLDERS:
            self._stop(root)

    def _may_enter(self, root: Root) -> bool:
        self._entered += 1
        if self._progress and self._entered % _FOLDERS_PER_REPORT == 0:
            self._progress(len(self.placements))
        if self._entered > limits.SCAN_FOLDERS:
            self._stop(root)
        return self.complete

    def _stop(self, root: Root) -> None:
        self.complete = False
        self._warn(f"{root.path}: the scan stopped at {limits.SCAN_FOLDERS:,} folders")

    def _enter(self, root: Root, folder: _Folder) -> Iterator[_Folder]:
        """Take what the folder holds, and yield the folders to search next."""
        listing = self._cache.listings[folder.real]
        if listing.error:
            self._warn(f"{folder.real} cannot be read ({listing.error})")
        is_skill = False
        if root.kind == "command":
            for name in self._cache.markdown_files[folder.real]:
                if name not in listing.folders:
                    self._take(root, folder, listing, name)
        elif listing.skill_file:
            self._take(root, folder, listing, listing.skill_file)
            is_skill = listing.skill_file == limits.SKILL_FILE

        if root.scope != "library":
            # A stray SKILL.md in a standard root must not hide the skills beside it.
            if is_skill and (folder.depth or not root.label):
                return
            if folder.depth == limits.ROOT_DEPTH:
                if listing.folders:
                    self._warn(
                        f"{folder.real}: folders more than {limits.ROOT_DEPTH} levels below a "
                        "skill root are not searched"
                    )
                return
        elif folder.linked:
            return
        else:
            self.other_files.visit(folder.real, listing)
        yield from self._children(root, folder, listing, is_skill or folder.inside_skill)

    def _children(
        self, root: Root, folder: _Folder, listing: Listing, inside_skill: bool
    ) -> Iterator[_Folder]:
        depth = folder.depth + 1
        path_prefix, real_prefix = os.path.join(folder.path, ""), os.path.join(folder.real, "")
        names: Sequence[str] = listing.folders
        is_surveyed = root.scope == "library" and (folder.is_surveyed or len(names) > self._room)
        if is_surveyed:
            names = self._cache.survey.worth_entering(folder.real, listing.folders)
        elif root.scope == "library":
            self._room -= len(names)
        for name in names:
            real = real_prefix + name
            path = real if path_prefix == real_prefix else path_prefix + name
            yield _Folder(path, real, depth, folder.linked, inside_skill, is_surveyed)
        for name in listing.links:
            path, target = path_prefix + name, self._cache.links[link := real_prefix + name]
            is_concern = root.scope != "library" or inside_skill
            if target.error:
                if root.scope != "library" and not limits.is_skill_file(name):
                    self._warn(f"{link} is a link that cannot be followed ({target.error})")
            elif not target.is_folder:
                if inside_skill:
                    self._may_follow(link, target.path)  # only to warn: rules will not read it
            elif is_within(folder.real, target.path):
                if is_concern:
                    self._warn(f"{link} is a link loop, and is not followed")
            elif self._may_follow(link, target.path):
                yield _Folder(path, target.path, depth, True, inside_skill)

    def _take(self, root: Root, folder: _Folder, listing: Listing, name: str) -> None:
        identity = os.path.join(folder.real, name)
        path = identity if folder.path == folder.real else os.path.join(folder.path, name)
        error = None
        if is_link := name in listing.links:
            link = identity
            identity, _, error = self._cache.links[link]
            if not self._may_follow(link, identity):
                return
        placement = Placement(path, folder.real, root, folder.linked, is_link, folder.inside_skill)
        self._add(placement, identity, error)

    def _add(self, placement: Placement, identity: str, link_error: str | None = None) -> None:
        root = placement.root
        routes = self.placements.get(identity, [])
        if routes and (routes[0].root.kind != root.kind or self._is_known(placement, routes)):
            return
        shelf = self._cache.skills if root.kind == "skill" else self._cache.commands
        summary = summarize(unreadable(link_error)) if link_error else shelf[identity]
        if root.scope == "library" and is_mere_document(placement.path, summary):
            return
        if not summary.source:
            self._warn(f"{placement.location}: {summary.problem}")
        self.summaries[identity] = summary
        self.placements[identity] = [*routes, placement]

    @staticmethod
    def _is_known(placement: Placement, routes: list[Placement]) -> bool:
        """Whether the library's walk has come upon a route that a root has already taken."""
        folders = (None, placement.root.folder)
        return placement.root.scope == "library" and any(
            route.path == placement.path and route.root.folder in folders for route in routes
        )

    def _may_follow(self, link: str, target: str) -> bool:
        """Warns of a refused link, unless it lies beside the paths that were asked about."""
        allowed = self._boundary.lets_scan_follow(link, target)
        if not allowed and self._boundary.holds(link):
            self._warn(skipped(link))
        return allowed

    def _warn(self, warning: str) -> None:
        self.warnings[warning] = None
