"""Finds the repository around a folder."""

import os

from skills_ls.text.paths import lineage


def up_to_repository(folder: str) -> list[str]:
    """`folder` and its parents up to the repository's root. Empty if it lies in no repository."""
    folders = []
    for parent in lineage(folder):
        folders.append(parent)
        if os.path.lexists(os.path.join(parent, ".git")):
            return folders
    return []


def project_lineage(folder: str) -> list[str]:
    """The same, but without a repository it is `folder` alone."""
    return up_to_repository(folder) or [folder]


def possible_plugin_roots(folder: str) -> list[str]:
    """The same, but without a repository it goes up to the top of the disk."""
    return up_to_repository(folder) or list(lineage(folder))
