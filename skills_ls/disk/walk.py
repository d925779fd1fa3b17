"""Walks the roots, and notes every route to a skill's file. It opens none of them."""

import os
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skills_ls.disk.cache import DiskCache
from skills_ls.disk.listings import Listing
from skills_ls.disk.other_files import OtherFiles
from skills_ls.index.boundary import Boundary, skipped
from skills_ls.index.placement import Placement, Root
from skills_ls.spec import limits
from skills_ls.text.guard import guarded
from skills_ls.text.paths import is_within

# So many of a workspace's folders, the shallow ones first, are kept and watched whatever they hold.
_FOLDERS_KEPT = 1500


class _Folder(NamedTuple):
    path: str
    real: str
    depth: int = 0
    linked: bool = False
    inside_skill: bool = False
    is_surveyed: bool = False
    """Only those of its subfolders that matter are entered."""


class Walk:
    """The state of one scan."""

    def __init__(self, cache: DiskCache, boundary: Boundary) -> None:
        self.routes: dict[str, tuple[Placement, ...]] = {}
        """By the real path of the file that they lead to."""
        self.broken_links: dict[str, str] = {}
        """Why each of those that is a link cannot be followed."""
        self.warnings: dict[str, None] = {}
        self.complete = True
        self.other_files = OtherFiles(cache)
        self._cache = cache
        self._boundary = boundary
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
                placement = Placement(root.path, os.path.dirname(target.path), root)
                self._add(placement, target.path)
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
            real = sys.intern(real_prefix + name)  # the cache and each later scan keep it too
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
        identity = sys.intern(os.path.join(folder.real, name))
        path = identity if folder.path == folder.real else os.path.join(folder.path, name)
        if is_link := name in listing.links:
            link = identity
            identity, _, error = self._cache.links[link]
            if not self._may_follow(link, identity):
                return
            if error:
                self.broken_links[identity] = error
        placement = Placement(path, folder.real, root, folder.linked, is_link, folder.inside_skill)
        self._add(placement, identity)

    def _add(self, placement: Placement, identity: str) -> None:
        earlier = self.routes.get(identity, ())
        is_other_kind = earlier and earlier[0].root.kind != placement.root.kind
        if not (is_other_kind or _is_known(placement, earlier)):
            self.routes[identity] = (*earlier, placement)

    def _may_follow(self, link: str, target: str) -> bool:
        """Warns of a refused link, unless it lies beside the paths that were asked about."""
        allowed = self._boundary.lets_scan_follow(link, target)
        if not allowed and self._boundary.holds(link):
            self._warn(skipped(link))
        return allowed

    def _warn(self, warning: str) -> None:
        self.warnings[warning] = None


def _is_known(placement: Placement, earlier: tuple[Placement, ...]) -> bool:
    """Whether the library's walk has come upon a route that a root has already taken."""
    folders = (None, placement.root.folder)
    return placement.root.scope == "library" and any(
        each.path == placement.path and each.root.folder in folders for each in earlier
    )
