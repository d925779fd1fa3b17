"""Which plugin a file belongs to, by the nearest manifest above it.

Unlike `index/plugins.py`, this reads the unsaved text of manifests, and keeps their spans.
"""

import json
import os
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from skills_ls.ide.files import Files
from skills_ls.spec.manifests import MARKETPLACE_PATHS, PLUGIN_PATHS, manifest_root
from skills_ls.text.edits import Span
from skills_ls.text.paths import is_within, lineage

_OPENING_OF_OBJECT = re.compile(r'\{(?=\s*")')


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


def plugin_of(path: str, files: Files) -> OwningPlugin | None:
    entries: list[MarketplaceEntry] = []
    for folder in lineage(os.path.dirname(path)):
        texts = (files.text(os.path.normpath(os.path.join(folder, name))) for name in PLUGIN_PATHS)
        manifests = [_object_at(text, text.find("{"))[0] for text in texts if text]
        if manifests:
            names = (manifest.get("name") for manifest in manifests)
            named = frozenset(name for name in names if isinstance(name, str))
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


def entries_in(marketplace: str, files: Files) -> Iterator[MarketplaceEntry]:
    """The entries that can be read, even while the rest of the file is half typed."""
    text, base = files.text(marketplace) or "", manifest_root(marketplace)
    plugin_root = re.search(r'"pluginRoot"\s*:\s*"([^"]*)"', text)
    for opening in _OPENING_OF_OBJECT.finditer(text):
        entry, end = _object_at(text, opening.start())
        name, source = entry.get("name"), entry.get("source")
        if not (isinstance(name, str) and source):
            continue
        if isinstance(source, dict):
            source = source.get("path") if source.get("source") == "local" else None
        span = Span(opening.start(), end)
        if not isinstance(source, str):
            yield MarketplaceEntry(span, name, None, "", base, [])
            continue
        start = base
        if plugin_root and "/" not in source and source != ".":
            start = os.path.normpath(os.path.join(base, plugin_root[1]))
        root = os.path.normpath(os.path.join(start, source))
        listed = entry.get("skills")
        paths = listed if isinstance(listed, list) else [listed]
        skills = [os.path.normpath(os.path.join(root, p)) for p in paths if isinstance(p, str)]
        yield MarketplaceEntry(span, name, root, source, start, skills)


def _object_at(text: str, start: int) -> tuple[dict[str, Any], int]:
    """The JSON object that opens at `start`, and its end. Empty if there is none."""
    try:
        return json.JSONDecoder().raw_decode(text, start) if start >= 0 else ({}, 0)
    except (ValueError, RecursionError):
        return {}, start
