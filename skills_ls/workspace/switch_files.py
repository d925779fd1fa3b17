"""Notices a change of the assistants' own settings, which are in no snapshot."""

import os
from collections.abc import Iterator

from skills_ls.assistants import PROFILES
from skills_ls.index.snapshot import Snapshot
from skills_ls.index.switches import settings_paths
from skills_ls.workspace.checked_files import new_lookups


class SwitchFiles:
    def __init__(self) -> None:
        self._stamps: dict[str, object] = {}

    def follow(self, snapshot: Snapshot) -> None:
        """From now on, the files of this snapshot's home and folders."""
        known = self._stamps
        self._stamps = {path: known.get(path, _stamp(path)) for path in _paths(snapshot)}

    def have_changed(self) -> bool:
        """Since the last time that this was asked."""
        before, self._stamps = self._stamps, {path: _stamp(path) for path in self._stamps}
        return before != self._stamps


def _paths(snapshot: Snapshot) -> Iterator[str]:
    lookups = new_lookups(snapshot)
    for switch in filter(None, (profile.switch for profile in PROFILES.values())):
        for folder in (None, *snapshot.plan.folders):
            yield from settings_paths(lookups, switch, folder).values()


def _stamp(path: str) -> object:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns
