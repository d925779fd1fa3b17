"""The kinds of file that are checked, and which kind a path is."""

import os
import posixpath
from typing import Literal, NamedTuple

from skills_ls.assistants.sidecar import SIDECAR
from skills_ls.index.lookups import Lookups
from skills_ls.index.plugins import Plugin, inside, part_paths
from skills_ls.spec.file_names import is_in_sample_folder, is_markdown, is_nearly_skill_file
from skills_ls.spec.limits import SKILL_FILE, is_skill_file
from skills_ls.spec.manifests import BARE_NAME, FORMATS, MANIFEST_NAMES, MANIFEST_PATHS, manifest_at
from skills_ls.spec.manifests.format import Format
from skills_ls.spec.roots import SERVED_PROJECT_ROOTS
from skills_ls.syntax.references import find_rooted_paths
from skills_ls.text.paths import is_within, lineage, relative

FileKind = Literal[
    "skill", "command", "agent", "manifest", "sidecar", "bundled", "script", "misplaced"
]
"""A `script` is one that a plugin's hook runs, outside any skill."""

PROMPTS: tuple[FileKind, ...] = ("skill", "command", "agent")
"""Markdown with frontmatter, which an assistant gives to its model."""
ALL_KINDS: tuple[FileKind, ...] = (*PROMPTS, "manifest", "sidecar", "bundled")
"""But for misplaced files and the scripts of hooks, which few rules read."""

_PROMPT_FOLDERS: dict[str, FileKind] = {"commands": "command", "agents": "agent"}

# For editors, which start a server and ask it of a file only near one of these signs. Their own
# lists are generated from the three.
SKILL_SIGNS = (SKILL_FILE, "skill.md", "Skill.md", "SKILL.MD")
"""A folder that holds one is a skill's."""
PLUGIN_SIGNS = (
    *dict.fromkeys((posixpath.dirname(p) or p,) for p in MANIFEST_PATHS if p != BARE_NAME),
    *((BARE_NAME, part) for part in ("skills", *_PROMPT_FOLDERS, "hooks", "mcp.json")),
)
"""A folder that holds all names of one is a plugin's. Many programs have a `plugin.json`."""
HOST_FOLDERS = (*(f".claude/{name}" for name in _PROMPT_FOLDERS), *SERVED_PROJECT_ROOTS)


class Classified(NamedTuple):
    kind: FileKind
    owner: str | None = None
    """The file of the skill whose folder holds it, or the manifest that runs a script."""
    root: str = ""
    """The folder that a manifest's paths start from, or that a command's name does."""
    format: Format | None = None


def classify(path: str, lookups: Lookups) -> Classified | None:
    """None for a file that has nothing to do with skills. Links above the file are resolved."""
    folder, name = os.path.split(path)
    if is_skill_file(name):
        return Classified("skill")
    owner = next(filter(None, map(lookups.skill_in, lineage(folder))), None)
    if owner is None:
        part = _manifest(path, lookups) or _prompt(path, lookups)
        return part or _misplaced(path) or _script(path, lookups)
    # A skill's folder may also be a plugin's, or hold a sample of one.
    own_path = relative(path, owner.directory)
    part = _manifest(path, lookups) or _prompt(path, lookups)
    if part and is_within(part.root, owner.directory) and not is_in_sample_folder(own_path):
        return part
    return Classified("sidecar" if own_path == SIDECAR else "bundled", owner.location)


def paths_in_plugin(text: str, root: str) -> list[str]:
    """The absolute paths that a manifest names after `${CLAUDE_PLUGIN_ROOT}` and its like."""
    written = (found.path for found in find_rooted_paths(text) if found.origin == "plugin")
    return [path for each in dict.fromkeys(written) if (path := inside(root, each))]


def _script(path: str, lookups: Lookups) -> Classified | None:
    for plugin in lookups.plugins_around(os.path.dirname(path)):
        own_manifest = [plugin.manifest] if plugin.marketplace is None else []
        for holder in (*part_paths([plugin], "hooks"), *own_manifest):
            if path in paths_in_plugin(lookups.document(holder).text, plugin.root):
                return Classified("script", holder, plugin.root)
    return None


def _manifest(path: str, lookups: Lookups) -> Classified | None:
    if not path.endswith(".json"):
        return None
    is_named_so = os.path.basename(path) in MANIFEST_NAMES
    if is_named_so and (found := manifest_at(path, lookups.document(path).text)):
        return Classified("manifest", root=found[1], format=found[0])
    plugins = lookups.plugins_around(os.path.dirname(path))
    for key, role in ("hooks", "hooks"), ("mcpServers", "servers"):
        if users := [plugin for plugin in plugins if path in part_paths([plugin], key)]:
            host = "claude" if _is_claudes_alone(path, users, lookups) else "other"
            return Classified("manifest", root=users[0].root, format=FORMATS[f"{host}-{role}"])
    return None


def _is_claudes_alone(path: str, users: list[Plugin], lookups: Lookups) -> bool:
    """Several hosts read `hooks/hooks.json`, and only Cursor's form of it has a `version`."""
    has_cursors = any(plugin.format == "cursor-plugin" for plugin in users)
    is_cursors = has_cursors and '"version"' in lookups.document(path).text
    return any(plugin.is_claudes for plugin in users) and not is_cursors


def _prompt(path: str, lookups: Lookups) -> Classified | None:
    if not is_markdown(path):
        return None
    folder = os.path.dirname(path)
    for name, kind in _PROMPT_FOLDERS.items():
        place = os.sep.join(["", ".claude", name])
        project, found, _ = path.rpartition(place + os.sep)
        if found:
            return Classified(kind, root=project + place)
    plugins = lookups.plugins_around(folder)
    for key, kind in _PROMPT_FOLDERS.items():
        for place in part_paths(plugins, key):
            if is_within(path, place):
                return Classified(kind, root=place)
    return None


def _misplaced(path: str) -> Classified | None:
    """By its name alone. The rules decide from its content whether it was meant as a skill."""
    folder, name = os.path.split(path)
    is_loose = os.path.basename(folder) == "skills" and (is_markdown(name) or "." not in name)
    return (
        Classified("misplaced")
        if is_loose or name == "skills" or is_nearly_skill_file(name)
        else None
    )
