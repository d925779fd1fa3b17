"""The plugins that manifests in the workspace declare, and the parts that each publishes."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from skills_ls.assistants import PROFILES, Profile
from skills_ls.spec.manifests import FORMATS, manifest_at
from skills_ls.syntax.manifests import Declaration, Part, read_manifest
from skills_ls.text.escape import printable
from skills_ls.text.paths import is_within, lineage

_PARTS = ("skills", "commands", "agents", "hooks", "mcpServers")
_USUAL = {"hooks": "hooks/hooks.json", "mcpServers": ".mcp.json"}


class Plugin(NamedTuple):
    """What one manifest, or one entry of a marketplace, says of a plugin."""

    root: str
    name: str
    version: str | None
    manifest: str
    """The path of the file that says so."""
    format: str
    parts: Mapping[str, tuple[str, ...]]
    """The absolute paths under each of the keys `skills`, `commands` and so on that it has."""
    marketplace: str | None = None
    """The marketplace's name, if this is an entry."""
    marketplace_root: str | None = None

    @property
    def manifest_root(self) -> str:
        """The folder that its manifest speaks for."""
        return self.marketplace_root or self.root

    @property
    def is_claudes(self) -> bool:
        return self.format in ("claude-plugin", "claude-marketplace")


class Publication(NamedTuple):
    """How a skill gets to one assistant."""

    plugin: Plugin
    is_own: bool
    """The plugin has a manifest that was written for this assistant."""


def read_plugins(path: str, text: str) -> tuple[Plugin, ...] | None:
    """None if the file is no manifest. One that is not JSON still makes its folder a plugin."""
    if not (found := manifest_at(path, text)):
        return None
    format, root = found
    manifest = read_manifest(text)
    if format.role == "plugin":
        return (_plugin(manifest.own, root, path, format.id),)
    plugins = []
    for entry in manifest.entries:
        if home := source_folder(root, entry):
            plugin = _plugin(entry, home, path, format.id)
            listed_in = manifest.own.name or ""
            plugins.append(plugin._replace(marketplace=listed_in, marketplace_root=root))
    return tuple(plugins)


def source_folder(marketplace_root: str, entry: Declaration) -> str | None:
    """None for a plugin that lies outside its marketplace."""
    source = entry.local_source
    return inside(marketplace_root, source.folder(marketplace_root)) if source else None


def inside(root: str, written: str) -> str | None:
    """The absolute path that a manifest means; None if that lies outside `root`."""
    path = os.path.normpath(os.path.join(root, written))
    return path if is_within(path, root) and "\0" not in path else None


def publications(plugins: Sequence[Plugin], folder: str) -> dict[Profile, Publication]:
    """Who reaches the skill in `folder`, and how. `plugins` are those around it, nearest first."""
    plugins = _without_bystanders(plugins, folder)
    readers = (profile for profile in PROFILES.values() if plugins and profile.plugins.formats)
    return {each: found for each in readers if (found := _publication(each, plugins, folder))}


def plugin_name(plugins: Sequence[Plugin], folder: str) -> str | None:
    """The name of the plugin that publishes the skill, by a host that it is meant for."""
    found = sorted(publications(plugins, folder).values(), key=lambda each: not each.is_own)
    return found[0].plugin.name if found else None


def _without_bystanders(plugins: Sequence[Plugin], folder: str) -> list[Plugin]:
    """A marketplace may have an entry for each skill. Of those for others, one stands for all."""
    holders = set(lineage(folder)) if plugins else set()
    kept: dict[object, Plugin] = {}
    for number, plugin in enumerate(plugins):
        is_bystander = holders.isdisjoint(plugin.parts.get("skills", holders))
        kept.setdefault((plugin.root, plugin.manifest) if is_bystander else number, plugin)
    return list(kept.values())


def _publication(profile: Profile, plugins: Sequence[Plugin], folder: str) -> Publication | None:
    reading = profile.plugins
    for root in dict.fromkeys(plugin.root for plugin in plugins):
        here = [p for id in reading.formats for p in plugins if (p.root, p.format) == (root, id)]
        manifest = next((plugin for plugin in here if plugin.marketplace is None), None)
        entries = [plugin for plugin in here if plugin.marketplace is not None]
        # Of several marketplaces too, it reads only the first.
        entries = [entry for entry in entries if entry.format == entries[0].format]
        for entry in entries or filter(None, [manifest]):
            depth = 1 if (manifest or entry).format == "portable-plugin" else reading.depth
            folders = _skill_folders(manifest, entry, adds=reading.skills_key_adds)
            is_lone = folder == root and not any("skills" in each.parts for each in here)
            if is_lone or any(_holds(each, folder, depth) for each in folders):
                is_own = any(plugin.format in reading.own_formats for plugin in here)
                return Publication(manifest or entry, is_own)
    return None


def part_paths(plugins: Iterable[Plugin], key: str) -> list[str]:
    """Where these plugins keep their `commands`, `agents`, `hooks` or `mcpServers`."""
    paths: list[str] = []
    for plugin in plugins:
        usual = os.path.join(plugin.root, os.path.normpath(_USUAL.get(key, key)))
        # A manifest's hooks and servers add to the usual file. Its other parts replace the folder.
        paths += (
            (usual, *plugin.parts.get(key, ()))
            if key in _USUAL
            else plugin.parts.get(key, (usual,))
        )
    return list(dict.fromkeys(paths))


def _skill_folders(manifest: Plugin | None, entry: Plugin, adds: bool) -> tuple[str, ...]:
    usual = (os.path.join(entry.root, "skills"),)
    if not adds:
        return (manifest or entry).parts.get("skills") or usual
    listed = entry.parts.get("skills", ())
    # Plugins that share their marketplace's folder each list their own part of its `skills`.
    if listed and entry.root == entry.marketplace_root:
        return listed + usual if entry.root in listed else listed
    return usual + listed + (manifest.parts.get("skills", ()) if manifest else ())


def _holds(listed: str, folder: str, depth: int | None) -> bool:
    if not is_within(folder, listed):
        return False
    return depth is None or folder[len(listed) :].count(os.sep) <= depth


def _plugin(declared: Declaration, root: str, manifest: str, format: str) -> Plugin:
    name = printable(declared.name or os.path.basename(root))
    known = getattr(FORMATS[format].shape, "keys", {})
    is_entry = FORMATS[format].role == "marketplace"
    keys = (key for key in _PARTS if declared.parts.get(key) and (is_entry or key in known))
    parts = {key: _paths(root, declared.parts[key]) for key in keys}
    return Plugin(root, name, declared.version, manifest, format, parts)


def _paths(root: str, parts: Iterable[Part]) -> tuple[str, ...]:
    # A glob counts as the folder that it starts from.
    paths = (inside(root, part.path.partition("*")[0]) for part in parts if part.path)
    return tuple(filter(None, paths))
