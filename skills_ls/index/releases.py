"""What `check --since` knows of a plugin, and a check of one state cannot."""

from typing import NamedTuple


class PluginChange(NamedTuple):
    """A plugin whose content differs from an earlier revision's, under the same version."""

    manifest: str
    """The file that gives the version."""
    name: str
    version: str
    files: tuple[str, ...]
    """The absolute paths of those that were edited, added or removed."""
