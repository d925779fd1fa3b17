"""Lists the files that a search for references may look into."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from skills_ls.disk.listings import is_link
from skills_ls.spec import limits


def files_below(folder: str) -> Iterator[str]:
    """The files below `folder`. Links are left out, so that none is met twice."""
    for entries in islice(_listings(folder), limits.SCAN_FOLDERS):
        yield from (entry.path for entry in entries if not entry.is_dir())


def names_in(folder: str) -> list[str]:
    """That of a folder ends in a slash. Folders such as `node_modules` are left out."""
    with suppress(OSError, ValueError), os.scandir(folder) as found:
        entries = (entry for entry in found if entry.name not in limits.NEVER_ENTERED)
        return [f"{entry.name}/" if entry.is_dir() else entry.name for entry in entries]
    return []


def _listings(top: str) -> Iterator[list[os.DirEntry[str]]]:
    """The entries of each folder, the shallow ones first."""
    folders = [top]
    for folder in folders:
        try:
            with os.scandir(folder) as found:
                entries = sorted(found, key=lambda entry: entry.name)
        except OSError:
            continue
        skipped = limits.NEVER_ENTERED
        if any(entry.name == limits.VIRTUAL_ENVIRONMENT_MARK for entry in entries):
            skipped |= limits.VIRTUAL_ENVIRONMENT_FOLDERS
        kept = [entry for entry in entries if not is_link(entry) and entry.name not in skipped]
        folders += (entry.path for entry in kept if entry.is_dir())
        yield kept
