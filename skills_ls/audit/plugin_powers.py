"""What the plugin around a skill starts by itself.

Unlike `index/plugins.py`, this reads every file that any host might, and tells what it cannot read.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from skills_ls.audit import declared
from skills_ls.audit.powers import Power
from skills_ls.disk.files import read_text
from skills_ls.disk.repository import possible_plugin_roots
from skills_ls.spec.manifests import MARKETPLACE_PATHS, PLUGIN_PATHS
from skills_ls.syntax.document import Document
from skills_ls.syntax.json_tree import JsonError
from skills_ls.syntax.manifests import Declaration, Manifest, manifest_of
from skills_ls.syntax.nodes import Node
from skills_ls.syntax.shaped import text_at
from skills_ls.syntax.values import to_json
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
            if loaded := self.load_manifest(path):
                document, manifest = loaded
                self.read_declaration(path, document, manifest.own)
        for name, read in _DEFAULT_FILES.items():
            self._read_file(_join(self.root, name), read)

    def read_declaration(self, path: str, document: Document, plugin: Declaration) -> None:
        helpers = declared.helper_commands({"headersHelper": text_at(plugin.node, "headersHelper")})
        self._add(path, document, helpers, plugin.node)
        for key, read in _KEYS.items():
            for part in plugin.parts.get(key, ()):
                if (written := part.path) is None:
                    self._add(path, document, read(to_json(part.node)), part.node)
                elif written.endswith((".mcpb", ".dxt")):
                    bundled = declared.Declared("mcp-server", written, written)
                    self._add(path, document, iter([bundled]), part.node)
                elif "\0" not in written:
                    self._read_file(_join(self.root, written), read)

    def load_manifest(self, path: str) -> tuple[Document, Manifest] | None:
        if loaded := self._load(path):
            document, root = loaded
            return document, manifest_of(root)
        return None

    def _load(self, path: str) -> tuple[Document, Node] | None:
        is_local = is_on_drive_of(path, self.root)
        if is_local and not os.path.lexists(path):
            return None
        with suppress(OSError, ValueError):
            if is_local and is_within(os.path.realpath(path), self.root):
                document = Document(read_text(path))
                if not isinstance(document.json, JsonError):
                    return document, document.json
        self.unread.append(path)
        return None

    def _read_file(self, path: str, read: Reader) -> None:
        if loaded := self._load(path):
            document, root = loaded
            self._add(path, document, read(to_json(root)), root)

    def _add(
        self, path: str, document: Document, found: Iterator[declared.Declared], node: Node
    ) -> None:
        powers = declared.placed(found, document, start=node.span.start)
        self.powers += (power._replace(path=path) for power in powers)


class _Marketplaces(NamedTuple):
    """Those in one folder."""

    entries: dict[str, list[tuple[str, Document, Declaration]]]
    """By a plugin's folder: each entry for it, after the file that holds the entry."""
    unread: list[str]


class PluginFinder:
    """Finds the plugins around skills. It lives for one audit, and reads each folder once."""

    def __init__(self) -> None:
        self._by_folder: dict[str, PluginPowers | None] = {}
        self._marketplaces: dict[str, _Marketplaces] = {}

    def around(self, skill_folder: str) -> list[PluginPowers]:
        found = []
        for folder in possible_plugin_roots(skill_folder):
            if folder not in self._by_folder:
                self._by_folder[folder] = self._plugin_at(folder)
            if plugin := self._by_folder[folder]:
                found.append(plugin)
        return found

    def _plugin_at(self, folder: str) -> PluginPowers | None:
        above = [self._marketplaces_in(top) for top in possible_plugin_roots(folder)]
        entries = [entry for each in above for entry in each.entries.get(folder, ())]
        plugin = PluginPowers(folder)
        # A marketplace that cannot be read may give a hook to any folder below it.
        plugin.unread += self._marketplaces_in(folder).unread
        # A plugin needs no manifest, and a skill may bring an `mcp.json` of its own.
        marks = (*PLUGIN_PATHS, "hooks/hooks.json", "SKILL.md")
        if not entries and not any(os.path.lexists(_join(folder, mark)) for mark in marks):
            return plugin if plugin.unread else None
        plugin.read_files()
        for entry in entries:
            plugin.read_declaration(*entry)
        return plugin

    def _marketplaces_in(self, top: str) -> _Marketplaces:
        if top not in self._marketplaces:
            reader = PluginPowers(top)
            found = self._marketplaces[top] = _Marketplaces({}, reader.unread)
            for path in (_join(top, name) for name in MARKETPLACE_PATHS):
                document, manifest = reader.load_manifest(path) or (Document(""), None)
                for entry in manifest.entries if manifest else ():
                    # The repository that an entry names may well be this one.
                    if entry.source:
                        listed = found.entries.setdefault(entry.source.folder(top), [])
                        listed.append((path, document, entry))
        return self._marketplaces[top]


def _join(folder: str, path: str) -> str:
    return os.path.normpath(os.path.join(folder, path))
