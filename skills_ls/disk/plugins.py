"""The roots of the Claude Code plugins that are installed and enabled.

`installed_plugins.json` maps `<plugin>@<marketplace>` to a list of installs, each with `scope`,
`installPath` and, for one project, `projectPath`.
A single install in place of the list counts as the user's. The other rules follow the
documentation of Claude Code 2.1.240.
"""

import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from skills_ls.disk.environment import Environment
from skills_ls.disk.files import explain, read_text
from skills_ls.index.placement import Root
from skills_ls.index.summary import Kind
from skills_ls.spec.limits import SKILL_FILE
from skills_ls.syntax.manifests import UNDECLARED, Declaration, Manifest, Part, read_manifest
from skills_ls.syntax.shaped import node_at
from skills_ls.syntax.values import to_json
from skills_ls.text.paths import is_within

SETTINGS_FILES = ("settings.json", "settings.local.json")
"""In a project's `.claude`, weakest first."""

_MANAGED_SETTINGS = {
    "darwin": "/Library/Application Support/ClaudeCode/managed-settings.json",
    "win32": r"C:\Program Files\ClaudeCode\managed-settings.json",
}.get(sys.platform, "/etc/claude-code/managed-settings.json")
_SCOPES = ("managed", "local", "project", "user")
"""Strongest first."""
_FOR_ONE_PROJECT = ("local", "project")

_UNSPELLABLE = re.compile("[\0\ud800-\udfff]")

Json = Mapping[str, Any]
Parsed = TypeVar("Parsed")


class Project(NamedTuple):
    folder: str
    bases: Sequence[str]
    """The folder, and its parents in the repository."""
    settings_files: Sequence[str]
    """Those in `bases` that are trusted."""


class _Install(NamedTuple):
    id: str
    path: str


def plugin_roots(
    projects: Iterable[Project], environment: Environment, problems: list[str]
) -> Iterator[Root]:
    if not (store := environment.plugins_folder()):
        return
    files = _Files(problems)
    installed = files.table(os.path.join(store, "installed_plugins.json"), "plugins")
    if not installed:
        return
    users, managed = environment.user_path(".claude/settings.json"), _managed_settings()
    wanted = {
        project.folder: _enabled_installs(
            installed, project, [users, *_project_settings(project), *managed], store, files
        )
        for project in list(projects) or [Project("", (), ())]
    }
    for install in dict.fromkeys(install for chosen in wanted.values() for install in chosen):
        folders = [folder for folder, chosen in wanted.items() if install in chosen]
        for root in _roots(install, store, files):
            if len(folders) == len(wanted):
                yield root
            else:
                yield from (root._replace(folder=folder) for folder in folders)


class _Files:
    """Reads each JSON file once for a plan. A missing one is empty; a bad one is a problem too."""

    def __init__(self, problems: list[str]) -> None:
        self.problems = problems
        self.bad: set[str] = set()
        self._read: dict[str, Json] = {}
        self._manifests: dict[str, Manifest] = {}

    def whole(self, path: str) -> Json:
        if path not in self._read:
            self._read[path] = self._parsed(path, _parse) or {}
        return self._read[path]

    def manifest(self, path: str) -> Manifest:
        if path not in self._manifests:
            self._manifests[path] = self._parsed(path, _parse_manifest) or Manifest(UNDECLARED)
        return self._manifests[path]

    def _parsed(self, path: str, parse: Callable[[str], Parsed]) -> Parsed | None:
        try:
            return parse(read_text(path).strip() or "{}")
        except (OSError, ValueError, RecursionError) as error:
            if os.path.lexists(path):
                self.bad.add(path)
                self.problems.append(f"{path} cannot be read ({explain(error)})")
            return None

    def table(self, path: str, key: str) -> Json:
        if isinstance(value := self.whole(path).get(key) or {}, dict):
            return value
        self.bad.add(path)
        self.problems.append(f"{path}: `{key}` must be an object")
        return {}


@lru_cache(maxsize=256)
def _parse(text: str) -> Json:
    """Cached, as the plan is polled."""
    if isinstance(value := json.loads(text), dict):
        return value
    raise ValueError("it is not a JSON object")


@lru_cache(maxsize=256)
def _parse_manifest(text: str) -> Manifest:
    """Cached, as the plan is polled and a marketplace can be long."""
    if (manifest := read_manifest(text)).problem:
        raise ValueError(manifest.problem)
    return manifest


def _managed_settings() -> list[str]:
    """Weakest first."""
    folder = f"{os.path.splitext(_MANAGED_SETTINGS)[0]}.d"
    try:
        names = sorted(os.listdir(folder))
    except OSError:
        names = []
    parts = (name for name in names if name.endswith(".json") and not name.startswith("."))
    return [_MANAGED_SETTINGS, *(os.path.join(folder, name) for name in parts)]


def _project_settings(project: Project) -> list[str]:
    """Weakest first. Above the folder, only the local file at the repository's root counts."""
    shared, local = SETTINGS_FILES
    places = [(project.folder, shared), (project.folder, local)]
    places += [(root, local) for root in project.bases[-1:]]
    paths = (os.path.join(base, ".claude", name) for base, name in places)
    return [path for path in paths if path in project.settings_files]


def _enabled_installs(
    installed: Json, project: Project, settings: list[str | None], store: str, files: _Files
) -> list[_Install]:
    switches: dict[str, object] = {}
    for path in filter(None, settings):
        switches |= files.table(path, "enabledPlugins")
    may_default = files.bad.isdisjoint(settings)  # a bad file may be what switches a plugin off
    chosen = []
    for id in sorted(id for id in installed if switches.get(id, may_default) is True):
        rows = installed[id] if isinstance(installed[id], list) else [installed[id]]
        known = [row for row in rows if isinstance(row, dict) and _is_path(row.get("installPath"))]
        if len(known) < len(rows):
            files.problems.append(f"The plugin {id} has an install in a form that is not known")
        if id not in switches:
            known = [row for row in known if _is_on_by_default(id, row, store, files)]
        if applying := [row for row in known if _applies(row, project)]:
            newest_first = sorted(applying, key=lambda r: str(r.get("lastUpdated", "")))[::-1]
            row = min(newest_first, key=lambda row: _SCOPES.index(row.get("scope", "user")))
            chosen.append(_Install(id, row["installPath"]))
    return chosen


def _is_on_by_default(id: str, row: Json, store: str, files: _Files) -> bool:
    """Not so a project's install, whose switch may be in a file that we do not trust."""
    if row.get("scope") in _FOR_ONE_PROJECT or not os.path.isdir(row["installPath"]):
        return False
    home = os.path.realpath(row["installPath"])
    entry, manifest = _marketplace_entry(id, home, store, files), _manifest(home, files)
    switch = node_at(entry.node, "defaultEnabled") or node_at(manifest.node, "defaultEnabled")
    return switch is None or to_json(switch) is True


def _applies(row: Json, project: Project) -> bool:
    if (scope := row.get("scope", "user")) not in _FOR_ONE_PROJECT:
        return scope in _SCOPES
    if not _is_path(path := row.get("projectPath")):
        return False
    return os.path.normcase(os.path.realpath(str(path))) in map(os.path.normcase, project.bases)


def _roots(install: _Install, store: str, files: _Files) -> Iterator[Root]:
    home = os.path.realpath(_in_local_marketplace(install.id, store, files) or install.path)
    if not os.path.isdir(home):
        files.problems.append(f"The plugin {install.id} is missing from {install.path}")
        return
    manifest = _manifest(home, files)
    listing = _marketplace_entry(install.id, home, store, files)
    name = manifest.name
    plugin = name if name and name.strip() else install.id.partition("@")[0]

    def root_at(path: str, kind: Kind, name: str = "") -> Root:
        return Root(path, "plugin", kind=kind, plugin=plugin, plugin_root=home, command_name=name)

    def declared(kind: Kind) -> list[Root] | None:
        key, roots = f"{kind}s", []
        if key not in manifest.parts and key not in listing.parts:
            return None
        for part in (*manifest.parts.get(key, ()), *listing.parts.get(key, ())):
            if path := _inside(home, part.path):
                roots.append(root_at(path, kind, part.name))
            else:
                files.problems.append(f"The plugin {install.id} has {_unserved(part, key)}")
        return roots

    def usual(kind: Kind) -> list[Root]:
        folder = f"{kind}s"
        path = os.path.join(home, folder)
        if not os.path.isdir(path):
            return []
        if os.path.islink(path) and not _inside(home, folder):
            files.problems.append(f"The plugin {install.id} has a `{folder}` that links out of it")
            return []
        return [root_at(path, kind)]

    skills, commands = declared("skill"), declared("command")
    # Plugins that share their marketplace's folder each list their own part of its `skills`.
    shares_folder = listing.source is not None and listing.source.written in (".", "./")
    if not (skills and listing.parts.get("skills") and shares_folder):
        is_lone = skills is None and os.path.isfile(os.path.join(home, SKILL_FILE))
        yield from usual("skill") or ([root_at(home, "skill")] if is_lone else [])
    yield from skills or ()
    yield from usual("command") if commands is None else commands


def _unserved(part: Part, key: str) -> str:
    if part.name and part.path is None:
        return f"the command `{part.name}` in its manifest, and only a command's file is served"
    shown = json.dumps(to_json(part.node), ensure_ascii=False)[:200]
    return f"{shown} in `{key}`, which is no path inside it"


def _in_local_marketplace(id: str, store: str, files: _Files) -> str | None:
    """Claude Code 2.1.358 reads a plugin of a marketplace folder there, and not from its copy."""
    known = files.whole(os.path.join(store, "known_marketplaces.json")).get(id.partition("@")[2])
    source = known.get("source") if isinstance(known, dict) else None
    if not isinstance(source, dict) or source.get("source") != "directory":
        return None
    if not _is_path(folder := source.get("path")):
        return None
    home = os.path.realpath(str(folder))
    local = _marketplace_entry(id, home, store, files).local_source
    return _inside(home, local.folder(home)) if local else None


def _manifest(home: str, files: _Files) -> Declaration:
    return files.manifest(os.path.join(home, ".claude-plugin", "plugin.json")).own


def _marketplace_entry(id: str, home: str, store: str, files: _Files) -> Declaration:
    """A marketplace can declare a plugin's paths too. A copy in the plugin is of its version."""
    name, _, marketplace = id.partition("@")
    known = files.whole(os.path.join(store, "known_marketplaces.json")).get(marketplace)
    recorded = known.get("installLocation") if isinstance(known, dict) else None
    location = (
        str(recorded) if _is_path(recorded) else os.path.join(store, "marketplaces", marketplace)
    )
    for place in (home, location):
        in_folder = os.path.join(place, ".claude-plugin", "marketplace.json")
        for entry in files.manifest(place if os.path.isfile(place) else in_folder).entries:
            if entry.name == name:
                return entry
    return UNDECLARED


def _inside(home: str, written: str | None) -> str | None:
    if written is None:
        return None
    path = os.path.normpath(os.path.join(home, written))
    exists = is_within(path, home) and os.path.exists(path)
    return path if exists and is_within(os.path.realpath(path), home) else None


def _is_path(value: object) -> bool:
    return isinstance(value, str) and os.path.isabs(value) and not _UNSPELLABLE.search(value)
