"""Archives, synced sources and installed plugins for a test."""

import json
import zipfile

from tests.support.doors import run_json
from tests.support.trees import write


def pack(file, entries, method=zipfile.ZIP_DEFLATED):
    """A zip of contents by name or `ZipInfo`."""
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return {"archive": str(file)}


def with_mode(name, mode):
    info = zipfile.ZipInfo(name)
    info.external_attr = mode << 16
    return info


def flags(*sources):
    return "--settings", json.dumps({"sources": sources})


def sync(project, *sources, **more):
    return run_json("sync", *flags(*sources), cwd=project, **more)["sources"]


def served(project, *args, **more):
    """Each active skill's description by its name, and the warnings."""
    listed = run_json("list", *args, cwd=project, **more)
    active = (skill for skill in listed["skills"] if skill["status"] == "active")
    return {skill["name"]: skill["description"] for skill in active}, listed["warnings"]


def store(home):
    return home / ".local/share/skills-ls/sources"


def change_json(file, change):
    value = json.loads(file.read_bytes()) if file.exists() else {}
    change(value)
    write(file.parent, {file.name: json.dumps(value)})


def switch(settings_file, name, is_on):
    def change(settings):
        settings.setdefault("enabledPlugins", {})[f"{name}@market"] = is_on

    change_json(settings_file, change)


def install(home, name, files, version="1.0.0", enabled=True, **row):
    """Install a plugin as Claude Code does, and return its folder."""
    plugins = home / ".claude/plugins"
    folder = write(plugins / "cache/market" / name / version, files)

    def change(index):
        rows = index.setdefault("plugins", {}).setdefault(f"{name}@market", [])
        rows.append({"scope": "user", "installPath": str(folder), "version": version} | row)
        index["version"] = 2

    change_json(plugins / "installed_plugins.json", change)
    if enabled is not None:
        switch(home / ".claude/settings.json", name, enabled)
    return folder
