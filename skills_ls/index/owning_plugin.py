"""Which plugin a file belongs to, by the unsaved text of the nearest manifest above it."""

import os
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple, Protocol

from skills_ls.spec.manifests import MARKETPLACE_PATHS, PLUGIN_PATHS, manifest_at, manifest_root
from skills_ls.syntax.manifests import Manifest, read_manifest, salvaged_entries
from skills_ls.text.edits import Span
from skills_ls.text.paths import is_within, lineage


class Texts(Protocol):
    """A rule's look-ups, or an editor's files."""

    def text(self, path: str) -> str | None: ...


class OwningPlugin(NamedTuple):
    root: str
    names: frozenset[str]
    """Each assistant's manifest may give its own."""


class MarketplaceEntry(NamedTuple):
    span: Span
    name: str
    root: str | None
    """None for a plugin that lies in another repository."""
    source: str
    """The path of its root, as written."""
    source_base: str
    """The folder that `source` starts from."""
    skills: list[str]


def plugin_of(path: str, files: Texts) -> OwningPlugin | None:
    entries: list[MarketplaceEntry] = []
    for folder in lineage(os.path.dirname(path)):
        if manifests := list(_manifests_of(folder, files)):
            named = frozenset(each.own.name for each in manifests if each.own.name)
            return OwningPlugin(folder, named or frozenset([os.path.basename(folder)]))
        for name in (*MARKETPLACE_PATHS, "marketplace.json"):
            entries += entries_in(os.path.normpath(os.path.join(folder, name)), files)
        if holders := [each for each in entries if each.root and is_within(path, each.root)]:
            # Plugins may share one root, and each list its own skills.
            listers = [each for each in holders if any(is_within(path, s) for s in each.skills)]
            root = max((each.root or "" for each in holders), key=len)
            named = frozenset(each.name for each in listers or holders if each.root == root)
            return OwningPlugin(root, named)
    return None


def entries_in(marketplace: str, files: Texts) -> Iterator[MarketplaceEntry]:
    """The entries that can be read, even while the rest of the file is half typed."""
    base = manifest_root(marketplace)
    for entry in _read(files.text(marketplace) or "").entries:
        if entry.name is None:
            continue
        if (source := entry.local_source) is None:
            yield MarketplaceEntry(entry.node.span, entry.name, None, "", base, [])
            continue
        root, start = source.folder(base), os.path.normpath(os.path.join(base, source.base))
        paths = (part.path for part in entry.parts.get("skills", ()))
        skills = [os.path.normpath(os.path.join(root, path)) for path in paths if path]
        yield MarketplaceEntry(entry.node.span, entry.name, root, source.written, start, skills)


def _manifests_of(folder: str, files: Texts) -> Iterator[Manifest]:
    """Not another program's `plugin.json`."""
    for name in PLUGIN_PATHS:
        path = os.path.normpath(os.path.join(folder, name))
        if (text := files.text(path)) and manifest_at(path, text):
            yield _read(text)


@lru_cache(maxsize=16)
def _read(text: str) -> Manifest:
    """Cached, as a rename asks for the plugin of every file that it searches."""
    manifest = read_manifest(text)
    if manifest.problem:
        return manifest._replace(entries=tuple(salvaged_entries(text)))
    return manifest
