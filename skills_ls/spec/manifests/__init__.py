"""The formats of plugin and marketplace manifests, and which one a file is in."""

import os
import re
from collections.abc import Mapping

from skills_ls.spec.manifests import claude, others
from skills_ls.spec.manifests.format import Format

FORMATS: Mapping[str, Format] = {each.id: each for each in (*claude.FORMATS, *others.FORMATS)}

_PUBLISHING = [each for each in FORMATS.values() if each.role in ("plugin", "marketplace")]
PLUGIN_PATHS, MARKETPLACE_PATHS = (
    tuple(dict.fromkeys(path for each in _PUBLISHING if each.role == role for path in each.paths))
    for role in ("plugin", "marketplace")
)
MANIFEST_PATHS = PLUGIN_PATHS + MARKETPLACE_PATHS
"""From the root of a plugin or marketplace."""
MANIFEST_NAMES = frozenset(path.rpartition("/")[2] for path in MANIFEST_PATHS)

BARE_NAME = "plugin.json"
_OTHER_HOSTS_FOLDER = re.compile(r"\..*plugin")
_NAMES_PARTS = re.compile(r'"(?:skills|agents)"\s*:\s*(?:\[\s*)?"')


def manifest_at(path: str, text: str) -> tuple[Format, str] | None:
    """The format of a plugin's or marketplace's manifest, and the root of its paths."""
    for each in _PUBLISHING:
        for place in each.paths:
            if place != BARE_NAME and path.endswith(ending := os.sep + os.path.normpath(place)):
                return each, path.removesuffix(ending)
    # Many other programs use this name, so the content decides.
    folder, name = os.path.split(path)
    if name == BARE_NAME and not _OTHER_HOSTS_FOLDER.fullmatch(os.path.basename(folder)):
        if others.PORTABLE_SCHEMA in text:
            return FORMATS["portable-plugin"], folder
        if _NAMES_PARTS.search(text):
            return FORMATS["copilot-plugin"], folder
    return None


def manifest_root(path: str) -> str:
    """The folder that the paths in a JSON file start from."""
    folder = os.path.dirname(path)
    for holder in filter(None, map(os.path.dirname, MANIFEST_PATHS)):
        if folder.endswith(ending := os.sep + os.path.normpath(holder)):
            return folder.removesuffix(ending)
    return folder
