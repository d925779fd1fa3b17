"""Finds the repository around a folder."""

import os
from contextlib import suppress

from skills_ls.disk.files import read_text
from skills_ls.text.paths import is_on_drive_of, lineage


def up_to_repository(folder: str) -> list[str]:
    """`folder` and its parents up to the repository's root. Empty if it lies in no repository."""
    folders = []
    for parent in lineage(folder):
        folders.append(parent)
        if os.path.lexists(os.path.join(parent, ".git")):
            return folders
    return []


def git_folder(top: str) -> str:
    """In a linked work tree and in a submodule, `.git` is a file that names the folder."""
    path = os.path.join(top, ".git")
    with suppress(OSError, ValueError):
        named = os.path.join(top, read_text(path).removeprefix("gitdir:").strip())
        return named if is_on_drive_of(named, top) else path
    return path


def project_lineage(folder: str) -> list[str]:
    """The same, but without a repository it is `folder` alone."""
    return up_to_repository(folder) or [folder]


def possible_plugin_roots(folder: str) -> list[str]:
    """The same, but without a repository it goes up to the top of the disk."""
    return up_to_repository(folder) or list(lineage(folder))
