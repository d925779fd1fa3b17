"""Keeps the diagnostics of closed files current, at a pace that leaves typing alone.

Reported are the files that belong to an open skill and, if the user asks, the whole workspace.
"""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from typing import NamedTuple

from lsprotocol import types

from skills_ls.disk.reader import DiskReader
from skills_ls.index.lookups import Record
from skills_ls.index.snapshot import Snapshot
from skills_ls.lsp.convert import to_diagnostic
from skills_ls.lsp.session import Session
from skills_ls.rules.runner import check
from skills_ls.workspace.checked_files import companions, new_lookups, open_file
from skills_ls.workspace.selection import other_files, skills_outside_workspace

PathTest = Callable[[str], bool]

_TYPING_PAUSE = 0.3
_BATCH_SECONDS = 0.02
_BATCH_FILES = 200
_WORKSPACE = ""
"""Stands for the whole workspace, as the reason why a file is reported."""


class _Checked(NamedTuple):
    diagnostics: list[types.Diagnostic]
    record: Record
    companions: list[str]


class ClosedFiles:
    def __init__(self, session: Session, send: Callable[[str, list[types.Diagnostic]], None]):
        self._session = session
        self._send = send
        self._is_everywhere = self._includes_own = False
        self._files_by_owner: dict[str, set[str]] = {}
        """The paths that each open file, each reported skill and `_WORKSPACE` bring along."""
        self._owners_by_file = defaultdict[str, set[str]](set)
        """Why each closed file is reported."""
        self._records: dict[str, Record] = {}
        self._stale: dict[str, None] = {}
        self._disk_changes: list[PathTest] = []
        self._compared_with: Snapshot | None = None
        self._last_edit = 0.0
        self._task: asyncio.Task[None] | None = None

    def report_everywhere(self, own: bool) -> None:
        """From now on. `own` adds the user's skills outside the workspace."""
        self._includes_own |= own
        self._is_everywhere, self._compared_with = True, None
        self.resume()

    def bring(self, owner: str, paths: Iterable[str]) -> None:
        """Report these files for as long as `owner` names them."""
        before, after = self._files_by_owner.pop(owner, set()), set(paths)
        if after:
            self._files_by_owner[owner] = after
        for path in sorted(after - before):
            self._owners_by_file[path].add(owner)
            if path not in self._records:
                self._stale[path] = None
        for path in before - after:
            self._owners_by_file[path].discard(owner)
            if not self._owners_by_file[path]:
                self._forget(path)
        if after != before:
            self.resume()

    def recheck(self, path: str) -> bool:
        """Say whether the file is reported at all."""
        if path in self._owners_by_file:
            self._stale[path] = None
            self.resume()
        return path in self._owners_by_file

    def typed(self) -> None:
        self._last_edit = time.monotonic()

    def disk_changed(self, touched: PathTest) -> None:
        if self._owners_by_file:
            self._disk_changes.append(touched)
            self.resume()

    def resume(self) -> None:
        if self._task is None or self._task.done():
            self._task = self._session.spawn(self._work())

    def _forget(self, path: str) -> None:
        del self._owners_by_file[path]
        self._records.pop(path, None)
        self._stale.pop(path, None)
        self._send(path, [])
        self.bring(path, ())

    async def _work(self) -> None:
        session = self._session
        while snapshot := session.snapshot:
            is_compared = snapshot is self._compared_with and not self._disk_changes
            if is_compared and not self._stale:
                return
            if (wait := self._last_edit + _TYPING_PAUSE - time.monotonic()) > 0:
                await asyncio.sleep(wait)
            elif is_compared:
                await self._check_some(snapshot)
            else:
                await self._find_stale(snapshot)

    async def _find_stale(self, snapshot: Snapshot) -> None:
        is_new_snapshot, self._compared_with = snapshot is not self._compared_with, snapshot
        changes, self._disk_changes = self._disk_changes, []
        records, reader = dict(self._records), self._session.new_reader()

        def touched(path: str) -> bool:
            return any(change(path) for change in changes)

        def differing() -> list[str]:
            return [
                path
                for path, record in records.items()
                if (is_new_snapshot and record.differs_in(snapshot))
                or (changes and record.differs_on(reader, touched))
            ]

        for path in await self._session.off_loop(differing):
            self.recheck(path)
        if is_new_snapshot:
            job = partial(_workspace_files, snapshot, self._is_everywhere)
            paths = await self._session.off_loop(job)
            if self._includes_own:
                paths += skills_outside_workspace(snapshot)
            self.bring(_WORKSPACE, paths)

    async def _check_some(self, snapshot: Snapshot) -> None:
        paths = list(islice(self._stale, _BATCH_FILES))
        for path in paths:
            del self._stale[path]
        job = partial(self._check_batch, snapshot, self._session.new_reader(), paths)
        done = await self._session.off_loop(job)
        for path in paths[len(done) :]:
            self.recheck(path)
        for path, checked in zip(paths, done, strict=False):
            if path in self._owners_by_file:
                self._records[path] = checked.record
                self._send(path, checked.diagnostics)
                self.bring(path, checked.companions)

    def _check_batch(
        self, snapshot: Snapshot, reader: DiskReader, paths: list[str]
    ) -> list[_Checked]:
        """Results for as many of the paths as fit in one short batch."""
        client, deadline = self._session.client, time.monotonic() + _BATCH_SECONDS
        done = []
        for path in paths:
            lookups = new_lookups(snapshot, reader)
            if file := open_file(path, lookups):
                uri, lines = client.uri(path), file.document.lines
                diagnostics = [to_diagnostic(client, uri, lines, found) for found in check(file)]
                done.append(_Checked(diagnostics, lookups.record, companions(file)))
            else:
                done.append(_Checked([], lookups.record, []))
            if time.monotonic() > deadline:
                break
        return done


def _workspace_files(snapshot: Snapshot, everywhere: bool) -> list[str]:
    plan = snapshot.plan
    folders = [
        folder
        for folder, settings in plan.folders.items()
        if everywhere or settings.workspace_diagnostics
    ]
    skills = [
        skill.placement.location
        for skill in (snapshot.skills if folders else ())
        if skill.placement.root.kind == "skill" and plan.folder_of(skill.identity) in folders
    ]
    return skills + (other_files(snapshot, folders) if folders else [])
