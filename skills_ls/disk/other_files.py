"""Gathers, during a scan, the plugins and the files that are checked beside the skills."""

import os
from collections.abc import Iterator

from skills_ls.disk.cache import DiskCache
from skills_ls.disk.listings import Listing
from skills_ls.disk.repository import up_to_repository
from skills_ls.index.plugins import Plugin, part_paths
from skills_ls.spec.file_names import is_in_sample_folder
from skills_ls.spec.manifests import MANIFEST_NAMES, MANIFEST_PATHS
from skills_ls.text.paths import is_within, lineage, relative

_PROMPT_FOLDERS = ("commands", "agents")
_LEVELS_WITHOUT_REPOSITORY = 4


class OtherFiles:
    """The state of one scan. It sees only the folders that are searched for library skills."""

    def __init__(self, cache: DiskCache) -> None:
        self._cache = cache
        self._tops: list[str] = []
        self._manifests: dict[str, tuple[Plugin, ...]] = {}
        self._files: set[str] = set()

    def start(self, top: str) -> None:
        """A skill that is checked alone is still published by the manifests above it."""
        self._tops.append(top)
        nearby = up_to_repository(top) or list(lineage(top))[: _LEVELS_WITHOUT_REPOSITORY + 1]
        for folder in nearby[1:]:
            for place in MANIFEST_PATHS:
                self._read(os.path.join(folder, os.path.normpath(place)))
        for folder in lineage(top):
            if _holds_prompts(folder):
                self._files.update(self._markdown_below(top))

    def visit(self, folder: str, listing: Listing) -> None:
        holds_prompts = folder.endswith(_PROMPT_FOLDERS) and _holds_prompts(folder)
        linked = [name for name in listing.links if name in MANIFEST_NAMES]
        if not (listing.noted or linked or holds_prompts):
            return
        is_sample = is_in_sample_folder(f"{relative(folder, self._tops[-1])}/")
        if is_sample and not self._is_listed(folder):
            return
        if holds_prompts:
            self._files.update(self._markdown_below(folder))
        dead = (name for name in linked if self._is_checked(folder, name))
        for name in (*listing.noted, *dead):
            self._files.add(path := os.path.join(folder, name))
            if name in MANIFEST_NAMES:
                self._read(path)

    def result(self) -> tuple[tuple[Plugin, ...], tuple[str, ...]]:
        plugins = tuple(
            plugin for path in sorted(self._manifests) for plugin in self._manifests[path]
        )
        keys = (*_PROMPT_FOLDERS, "hooks", "mcpServers")
        for place in {place for key in keys for place in part_paths(plugins, key)}:
            for top in self._tops:
                if is_within(place, top) or is_within(top, place):
                    self._files.update(self._files_at(max(place, top, key=len), top))
        return plugins, tuple(sorted(self._files))

    def _read(self, path: str) -> None:
        if (plugins := self._cache.manifests[path]) is not None:
            self._manifests[path] = plugins

    def _is_listed(self, folder: str) -> bool:
        """A plugin may well be called `api-tests`."""
        roots = {each.root for listed in self._manifests.values() for each in listed}
        root = next((parent for parent in lineage(folder) if parent in roots), None)
        return root is not None and not is_in_sample_folder(f"{relative(folder, root)}/")

    def _files_at(self, place: str, top: str) -> Iterator[str]:
        """The file, or the Markdown below the folder, unless the way there holds a link."""
        if place == top:
            yield from self._markdown_below(top)
            return
        *steps, name = relative(place, top).split("/")
        for step in steps:
            if step not in self._cache.listings[top].folders:
                return
            top = os.path.join(top, step)
        listing = self._cache.listings[top]
        if name in listing.folders:
            yield from self._markdown_below(place)
        elif name in self._cache.named_files[top] and self._is_checked(top, name):
            yield place

    def _markdown_below(self, top: str) -> Iterator[str]:
        folders = [top]
        for folder in folders:
            listing = self._cache.listings[folder]
            folders += (os.path.join(folder, name) for name in listing.folders)
            for name in self._cache.markdown_files[folder]:
                if name not in listing.folders and self._is_checked(folder, name):
                    yield os.path.join(folder, name)

    def _is_checked(self, folder: str, name: str) -> bool:
        """A link is not followed, but one that leads nowhere is a fault to report."""
        is_link = name in self._cache.listings[folder].links
        return not is_link or self._cache.links[os.path.join(folder, name)].error is not None


def _holds_prompts(folder: str) -> bool:
    above, name = os.path.split(folder)
    return name in _PROMPT_FOLDERS and os.path.basename(above) == ".claude"
