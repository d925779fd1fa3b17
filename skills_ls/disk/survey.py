"""Finds the few folders that matter in a large tree, so that no other is kept or watched."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import dropwhile

from skills_ls.disk.listings import Listing, list_folder
from skills_ls.spec import limits
from skills_ls.text.paths import lineage

_PROMPT_FOLDERS = tuple(os.path.join(f"{os.sep}.claude", name) for name in ("commands", "agents"))


@dataclass
class Survey:
    """What is known of the trees that a scan was too large to enter whole. All paths are real."""

    routes: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Each folder on the way to something that matters, with the subfolders searched so far."""
    skill_folders: set[str] = field(default_factory=set)
    searched: int = 0
    """How many folders it has listed."""

    def worth_entering(self, folder: str, names: tuple[str, ...]) -> list[str]:
        """Those of the folder's subfolders with a skill, a manifest or a link below them."""
        known, self.routes[folder] = self.routes.get(folder, ()), names
        if known != names:
            for name in set(names).difference(known):
                self._search(os.path.join(folder, name))
        return [name for name in names if os.path.join(folder, name) in self.routes]

    def notice(self, paths: Iterable[str], trees: Iterable[str]) -> bool:
        """Take in changes among the folders left out, and say whether one of them now matters."""
        before, searched = len(self.routes), self.searched
        for path in paths:
            if self._is_off_the_routes(path) and os.path.isdir(path):
                self._take(path, list_folder(path))
        for tree in trees:
            if self._is_surveyed(tree) and os.path.isdir(tree):
                self._search(tree)
        self.searched = searched  # the limit is for one pass over the workspace
        return len(self.routes) > before

    def leaves_out(self, folder: str) -> bool:
        """Whether nothing at or below the folder mattered. All of a skill's own folders do."""
        return self._is_off_the_routes(folder) and self.skill_folders.isdisjoint(lineage(folder))

    def copy(self) -> "Survey":
        return Survey(dict(self.routes), set(self.skill_folders))

    def _is_surveyed(self, folder: str) -> bool:
        return bool(self.routes) and any(step in self.routes for step in lineage(folder))

    def _is_off_the_routes(self, folder: str) -> bool:
        return folder not in self.routes and self._is_surveyed(folder)

    def _search(self, top: str) -> None:
        pending = [top]
        while pending and self.searched <= limits.SCAN_FOLDERS:
            self.searched += 1
            listing = list_folder(folder := pending.pop())
            self._take(folder, listing)
            prefix = folder + os.sep
            pending += (prefix + name for name in listing.folders)

    def _take(self, folder: str, listing: Listing) -> None:
        """Record the route to the folder from the outermost known one, if it matters."""
        is_plain = not (listing.skill_file or listing.noted or listing.links or listing.error)
        if is_plain and not folder.endswith(_PROMPT_FOLDERS):
            return
        if listing.skill_file:
            self.skill_folders.add(folder)
        # The nearest known one will not do, as a survey may begin above an earlier one.
        for step in dropwhile(lambda step: step not in self.routes, reversed([*lineage(folder)])):
            if step not in self.routes:
                self.routes[step] = (listing if step == folder else list_folder(step)).folders
