"""The thread that keeps a workspace current: it scans, then watches, and polls the rest."""

import os
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import NamedTuple, Protocol

from skills_ls.disk.inputs import Inputs
from skills_ls.disk.watcher import Watcher
from skills_ls.index.snapshot import Snapshot
from skills_ls.text.guard import guarded
from skills_ls.text.paths import lineage
from skills_ls.workspace.state import Workspace

_POLL_SECONDS = 0.3
_BURST_SECONDS = 0.03
_SWEEP_SECONDS = 15
# The indexer rests so many times as long as it worked, to keep an idle server under 1% of a core.
_POLL_REST = 200
_SWEEP_REST = 400
# There, the parents of a watched folder cannot be renamed. An editor holds the workspace anyway.
_WATCHES_ONLY_THE_WORKSPACE = sys.platform == "win32"


class Round(NamedTuple):
    """What one round of the indexer learnt, for those who follow more than the snapshot."""

    holders: set[str]
    """Each path with an event, and the folders above it."""
    trees: tuple[str, ...]
    is_sweep: bool
    is_watched: Callable[[str], bool]

    def touched(self, folder: str) -> bool:
        return folder in self.holders or folder.startswith(self.trees)

    def may_have_changed(self, folder: str) -> bool:
        return self.is_sweep or self.touched(folder) or not self.is_watched(folder)


class Listener(Protocol):
    """Called on the indexer's thread."""

    def scanning(self, found: int) -> None:
        """The first scan goes on."""

    def planned(self, snapshot: Snapshot) -> None:
        """The settings are known; the snapshot has no skills yet."""

    def served(self, snapshot: Snapshot) -> None:
        """The skills to serve are known; the first scan goes on for the library."""

    def changed(self, snapshot: Snapshot) -> None:
        """There is a new snapshot, or the first."""

    def checked(self, ended: Round) -> None:
        """A round has ended."""


class Indexer:
    def __init__(self, workspace: Workspace, listener: Listener) -> None:
        self.workspace = workspace
        self._listener = listener
        self._wake = threading.Event()
        self._watcher = Watcher(self._wake.set, workspace.survey)
        self._waiters: list[Future[None]] = []
        self._thread = threading.Thread(target=self._run, name="indexer", daemon=True)
        self._stopped = False
        self._announced: Snapshot | None = None
        self._unwatched: list[str] = []
        self._scans_seen = 0
        self._next_sweep = time.monotonic() + _SWEEP_SECONDS

    def configure(self, inputs: Inputs) -> Future[None]:
        """Start, or go on with new inputs. The future ends once the snapshot reflects them."""
        self.workspace.inputs = inputs
        applied = Future[None]()
        applied.set_running_or_notify_cancel()
        self._waiters.append(applied)
        self._wake.set()
        if self._thread.ident is None:
            self._thread.start()
        return applied

    def tell(self, path: str) -> None:
        """Take a change to a file that no watch may cover."""
        self._watcher.tell(path)

    def stop(self) -> None:
        self._stopped = True
        self._wake.set()

    def _run(self) -> None:
        with guarded("planning"):
            self._listener.planned(Snapshot(self.workspace.plan()))
            self._listener.served(self.workspace.scan_served(self._listener.scanning))
        poll_cost = 0.0
        while not self._stopped:
            self._wake.clear()
            with guarded("indexing"):
                poll_cost = self._round() or poll_cost
            if self._wake.wait(max(_POLL_SECONDS, poll_cost * _POLL_REST)) and not self._waiters:
                time.sleep(_BURST_SECONDS)
        self._watcher.close()

    def _round(self) -> float | None:
        """The processor time that it took, if it only polled and found nothing."""
        waiters = [self._waiters.pop() for _ in range(len(self._waiters))]
        paths, trees, unheard = self._watcher.drain()
        # Network drives and a full inotify table lose events without a word.
        sweep = time.monotonic() > self._next_sweep
        started = time.thread_time()
        scans = self.workspace.scans
        progress = None if self._announced else self._listener.scanning
        try:
            if sweep:
                self.workspace.forget_survey()
            suspects = None if sweep or unheard else [*paths, *self._unwatched]
            snapshot = self.workspace.refresh(suspects, trees, progress)
            if sweep:
                rest = max(_SWEEP_SECONDS, (time.thread_time() - started) * _SWEEP_REST)
                self._next_sweep = time.monotonic() + rest
            if snapshot is not self._announced:
                self._announced = snapshot
                self._listener.changed(snapshot)
        finally:
            for waiter in waiters:
                waiter.set_result(None)

        # A workspace too large to scan is too large to watch, but its roots are not.
        roots = [r for r in snapshot.plan.roots if snapshot.complete or r.scope != "library"]
        if _WATCHES_ONLY_THE_WORKSPACE:
            roots = [root for root in roots if root.scope == "library"]
        rewatched = self._watcher.watch(os.path.realpath(root.path) for root in roots)
        if rewatched or self.workspace.scans != self._scans_seen:
            self._scans_seen = self.workspace.scans
            read = self.workspace.read_paths()
            self._unwatched = [path for path in read if not self._watcher.covers(path)]

        holders = {folder for path in paths for folder in lineage(path)}
        self._listener.checked(Round(holders, (*trees, *unheard), sweep, self._watcher.covers))
        was_busy = sweep or paths or unheard or rewatched or self.workspace.scans != scans
        return None if was_busy else time.thread_time() - started
