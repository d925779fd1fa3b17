"""What the plugin around a skill starts by itself.

Unlike `index/plugins.py`, this reads every file that any host might, and tells what it cannot read.
"""

import json
import os
from collections.abc import Callable, Iterator
from typing import Any

from skills_ls.audit import declared
from skills_ls.audit.powers import Power
from skills_ls.disk.files import read_text
from skills_ls.disk.repository import possible_plugin_roots
from skills_ls.spec.manifests import MARKETPLACE_PATHS, PLUGIN_PATHS
from skills_ls.syntax.document import Document
from skills_ls.text.paths import is_on_drive_of, is_within

Reader = Callable[[Any], Iterator[declared.Declared]]
_KEYS: dict[str, Reader] = {
    "hooks": declared.hooks,
    "monitors": declared.hooks,
    "lspServers": declared.hooks,
    "mcpServers": declared.servers,
}
_DEFAULT_FILES: dict[str, Reader] = {
    "hooks/hooks.json": declared.hooks,
    "hooks.json": declared.hooks,
    "com.github.copilot/hooks/hooks.json": declared.hooks,
    "monitors/monitors.json": declared.hooks,
    ".lsp.json": declared.hooks,
    ".mcp.json": declared.servers,
    "mcp.json": declared.servers,
}


class PluginPowers:
    """Its powers, with absolute paths, and the files that could not be read."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.powers: list[Power] = []
        self.unread: list[str] = []

    def read_files(self) -> None:
        for name in PLUGIN_PATHS:
            path = _join(self.root, name)
            if loaded := self.load(path, self.root):
                self.read_manifest(path, *loaded)
        for name, read in _DEFAULT_FILES.items():
            self._read_file(_join(self.root, name), read)

    def read_manifest(self, path: str, document: Document, manifest: Any) -> None:
        if not isinstance(manifest, dict):
            return
        self._add(path, document, declared.helper_commands(manifest))
        experimental = manifest.get("experimental")
        for part in (manifest, experimental if isinstance(experimental, dict) else {}):
            for key, read in _KEYS.items():
                value = part.get(key)
                for each in value if isinstance(value, list) else [value]:
                    if not isinstance(each, str):
                        self._add(path, document, read(each))
                    elif each.endswith((".mcpb", ".dxt")):
                        self._add(path, document, iter([("mcp-server", each, each)]))
                    elif "\0" not in each:
                        self._read_file(_join(self.root, each), read)

    def load(self, path: str, top: str) -> tuple[Document, Any] | None:
        is_local = is_on_drive_of(path, top)
        if is_local and not os.path.lexists(path):
            return None
        try:
            if is_local and is_within(os.path.realpath(path), top):
                text = read_text(path)
                return Document(text), json.loads(text)
        except (OSError, ValueError, RecursionError):
            pass
        self.unread.append(path)
        return None

    def _read_file(self, path: str, read: Reader) -> None:
        if loaded := self.load(path, self.root):
            self._add(path, loaded[0], read(loaded[1]))

    def _add(self, path: str, document: Document, found: Iterator[declared.Declared]) -> None:
        try:
            self.powers += (power._replace(path=path) for power in declared.placed(found, document))
        except RecursionError:
            self.unread.append(path)


class PluginFinder:
    """Finds the plugins around skills. It lives for one audit, and reads each folder once."""

    def __init__(self) -> None:
        self._by_folder: dict[str, PluginPowers | None] = {}
        self._entries: dict[str, list[tuple[str, str, Document, Any]]] = {}

    def around(self, skill_folder: str) -> list[PluginPowers]:
        found = []
        for folder in possible_plugin_roots(skill_folder):
            if folder not in self._by_folder:
                self._by_folder[folder] = self._plugin_at(folder)
            if plugin := self._by_folder[folder]:
                found.append(plugin)
        return found

    def _plugin_at(self, folder: str) -> PluginPowers | None:
        listed = (entry for top in possible_plugin_roots(folder) for entry in self._listed_in(top))
        entries = [entry[1:] for entry in listed if entry[0] == folder]
        # A plugin needs no manifest, and a skill may bring an `mcp.json` of its own.
        marks = (*PLUGIN_PATHS, "hooks/hooks.json", "SKILL.md")
        if not entries and not any(os.path.lexists(_join(folder, mark)) for mark in marks):
            return None
        plugin = PluginPowers(folder)
        plugin.read_files()
        for entry in entries:
            plugin.read_manifest(*entry)
        return plugin

    def _listed_in(self, top: str) -> list[tuple[str, str, Document, Any]]:
        """Each local plugin of the marketplaces here: its folder, then where its entry stands."""
        if top not in self._entries:
            self._entries[top] = []
            for path in (_join(top, name) for name in MARKETPLACE_PATHS):
                document, marketplace = PluginPowers(top).load(path, top) or (Document(""), None)
                for source, entry in _local_entries(marketplace):
                    self._entries[top].append((_join(top, source), path, document, entry))
        return self._entries[top]


def _local_entries(marketplace: Any) -> Iterator[tuple[str, Any]]:
    match marketplace:
        case {"plugins": list(entries)}:
            for entry in entries:
                match entry, marketplace.get("metadata"):
                    case {"source": str(name)}, {"pluginRoot": str(base)} if "/" not in name:
                        yield f"{base}/{name}", entry
                    case {"source": str(source) | {"path": str(source)}}, _:
                        yield source, entry


def _join(folder: str, path: str) -> str:
    return os.path.normpath(os.path.join(folder, path))
