"""Finds the plugins whose content has changed since a revision, while their version stayed."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skills_ls.disk.boundary import leaves
from skills_ls.disk.files import read_bytes, read_document
from skills_ls.index.kinds import paths_in_plugin
from skills_ls.index.plugins import Plugin, part_paths, publications
from skills_ls.index.releases import PluginChange
from skills_ls.index.snapshot import Snapshot
from skills_ls.spec.limits import FILE_BYTES
from skills_ls.text.paths import is_within, lineage, relative

_PARTS = ("commands", "agents", "hooks", "mcpServers")


class State(NamedTuple):
    """A repository at one moment."""

    top: str
    snapshot: Snapshot
    files: Sequence[str]
    """Without those that git ignores, which are not published."""


def unreleased_changes(before: State, now: State) -> Iterator[PluginChange]:
    earlier = {(relative(p.root, before.top), p.name): p for p in _versioned(before)}
    for plugin in _versioned(now):
        old = earlier.get((relative(plugin.root, now.top), plugin.name))
        if old and plugin.version and old.version == plugin.version:
            was, new = _content(before, old), _content(now, plugin)
            changed = sorted(path for path in was | new if was.get(path) != new.get(path))
            if files := tuple(os.path.join(now.top, os.path.normpath(path)) for path in changed):
                yield PluginChange(plugin.manifest, plugin.name, plugin.version, files)


def _versioned(state: State) -> list[Plugin]:
    """A plugin's own version wins over its marketplace's. Without either, any commit updates it."""
    plugins = [p for p in state.snapshot.plugins if p.is_claudes and p.version]
    plugins = [plugin for plugin in plugins if is_within(plugin.root, state.top)]
    with_own = {plugin.root for plugin in plugins if plugin.marketplace is None}
    return [p for p in plugins if p.marketplace is None or p.root not in with_own]


def _content(state: State, plugin: Plugin) -> dict[str, int]:
    """A hash of each file that an assistant loads or runs, by its path from the repository."""
    snapshot, boundary = state.snapshot, state.snapshot.plan.boundary
    own = [p for p in snapshot.plugins_around(plugin.root) if p.root == plugin.root]
    # Entries that share a folder each publish their own part of it.
    own = [
        p
        for p in own
        if p.is_claudes and (p == plugin or None in (p.marketplace, plugin.marketplace))
    ]
    folders = (skill.placement.directory for skill in snapshot.skills_below(plugin.root))
    parts = {folder for folder in folders if publications(own, folder)}
    parts.update(path for key in _PARTS for path in part_paths(own, key))
    for hooks in part_paths(own, "hooks"):
        if not leaves(boundary, hooks):
            parts.update(paths_in_plugin(read_document(hooks).text, plugin.root))
    below = (file for file in state.files if file.startswith(plugin.root))
    files = (file for file in below if not parts.isdisjoint(lineage(file)))
    return {
        relative(file, state.top): _hash(file)
        for file in files
        if os.path.isfile(file) and not leaves(boundary, file)
    }


def _hash(file: str) -> int:
    try:
        # A checkout on Windows has other line ends than the commit.
        return hash(read_bytes(file, FILE_BYTES).replace(b"\r\n", b"\n"))
    except OSError:  # a large file counts by its size
        return os.path.getsize(file)
