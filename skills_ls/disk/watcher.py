"""Tells which paths may have changed. Whatever it does not cover, its owner polls."""

import logging
import os
import sys
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver, ObservedWatch

from skills_ls.disk.survey import Survey
from skills_ls.spec.limits import NEVER_ENTERED
from skills_ls.text.paths import is_within
from skills_ls.text.words import composed

# Reading a file fires events too, and acting on those would loop. Two schedules with different
# filters overwrite each other's mask, so there is only this one.
_CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileAttribEvent,
    events.FileDeletedEvent,
    events.FileMovedEvent,
    events.DirCreatedEvent,
    events.DirAttribEvent,
    events.DirDeletedEvent,
    events.DirMovedEvent,
    events.EventsLostEvent,
]
_MOST_WATCHES = 32


class Changes(NamedTuple):
    paths: set[str]
    trees: set[str]
    """Folders below which anything may have changed."""
    unheard: set[str]
    """Folders whose watch has just begun, so that what was read from them may be out of date."""


class Watcher(events.FileSystemEventHandler):
    def __init__(self, wake: Callable[[], None], survey: Callable[[], Survey]) -> None:
        self._wake = wake
        self._survey = survey
        self._surveys: dict[str, Survey] = {}
        """On Linux, for each watched folder, what was left out when its watch began."""
        self._lock = threading.Lock()
        self._changes = Changes(set(), set(), set())
        self._observer: BaseObserver | None = None
        self._watches: dict[str, tuple[ObservedWatch, int | None]] = {}
        self._refused: set[str] = set()

    def watch(self, folders: Iterable[str]) -> bool:
        """Watch these real paths and no others, and say whether that changed what is covered.

        Call it often: a folder that was deleted or replaced stays silent until it is renewed.
        """
        before = dict(self._watches)
        wanted: list[str] = []
        for folder in sorted(set(folders) - self._refused):
            if os.path.isdir(folder) and not any(_reaches(other, folder) for other in wanted):
                wanted.append(folder)
        del wanted[_MOST_WATCHES:]
        alive = self._live_watches()
        for folder, (watch, inode) in before.items():
            if folder not in wanted or watch not in alive or inode != _inode(folder):
                self._drop(folder)
        kept = len(self._watches)
        for folder in wanted:
            if folder not in self._watches:
                self._add(folder)
        dropped_any, added_any = kept < len(before), len(self._watches) > kept
        return dropped_any or added_any

    def covers(self, path: str) -> bool:
        if not any(_reaches(folder, path) for folder in self._watches):
            return False
        if not self._leaves_out(path):
            return True
        return not (self._leaves_out(os.path.dirname(path)) or os.path.isdir(path))

    def tell(self, path: str, is_tree: bool = False) -> None:
        """Take a change that someone else has seen."""
        with self._lock:
            self._changes.paths.update((path, os.path.dirname(path)))
            if is_tree:
                self._changes.trees.add(path)
        self._wake()

    def drain(self) -> Changes:
        with self._lock:
            changes, self._changes = self._changes, Changes(set(), set(), set())
        return changes

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        is_tree = event.is_directory and not isinstance(event, events.DirAttribEvent)
        folders = list(self._watches)
        for reported in filter(None, (event.src_path, event.dest_path)):
            path = _as_watched(os.fsdecode(reported), folders)
            # Outside Linux, a watch reports all that happens in `.git` and `node_modules` too.
            holders = [folder for folder in folders if is_within(path, folder)]
            parent, name = os.path.split(path)
            if not holders or path in holders or any(_reaches(each, parent) for each in holders):
                self.tell(path, is_tree and not event.is_synthetic and name not in NEVER_ENTERED)

    def close(self) -> None:
        if self._observer:
            self._observer.stop()

    def _leaves_out(self, path: str) -> bool:
        return any(
            survey.leaves_out(path)
            for folder, survey in list(self._surveys.items())
            if survey.routes and _reaches(folder, path)
        )

    def _live_watches(self) -> set[ObservedWatch]:
        if self._observer and not self._observer.is_alive():
            self._observer.unschedule_all()
            self._observer = None
        emitters = self._observer.emitters if self._observer else ()
        return {emitter.watch for emitter in emitters if emitter.is_alive()}

    def _add(self, folder: str) -> None:
        try:
            if self._observer is None:
                self._observer = _start_observer(self._leaves_out)
            if sys.platform == "linux":
                self._surveys[folder] = self._survey()
            inode = _inode(folder)
            watch = self._observer.schedule(self, folder, recursive=True, event_filter=_CHANGES)
        except FileNotFoundError:
            return
        except Exception as error:  # whatever went wrong, polling can take over
            logging.getLogger("skills_ls").warning(
                "polling %s instead of watching: %s", folder, error
            )
            self._refused.add(folder)
            return
        self._watches[folder] = watch, inode
        with self._lock:
            self._changes.unheard.add(folder)
        self._wake()

    def _drop(self, folder: str) -> None:
        watch, _ = self._watches.pop(folder)
        self._surveys.pop(folder, None)
        if self._observer:
            with suppress(KeyError, OSError):
                self._observer.unschedule(watch)


def _start_observer(leaves_out: Callable[[str], bool]) -> BaseObserver:
    """Each system's own is importable only there."""
    observer: BaseObserver
    if sys.platform == "linux":
        from skills_ls.disk.inotify import pruning_observer

        observer = pruning_observer(leaves_out)
    elif sys.platform == "win32":
        from watchdog.observers import read_directory_changes, winapi

        # By default a read counts as a change, and acting on that would loop.
        flags = winapi.WATCHDOG_FILE_NOTIFY_FLAGS & ~winapi.FILE_NOTIFY_CHANGE_LAST_ACCESS
        observer = read_directory_changes.WindowsApiObserver(notify_filter=flags)
    else:
        observer = Observer()
    observer.start()
    return observer


def _as_watched(path: str, folders: list[str]) -> str:
    """macOS spells a path as the disk does, which may be in another case or Unicode form."""
    if any(is_within(path, folder) for folder in folders):
        return path
    names = path.split(os.sep)
    for folder in folders:
        depth = len(folder.split(os.sep))
        if composed(os.sep.join(names[:depth])).casefold() == composed(folder).casefold():
            return os.path.join(folder, *names[depth:])
    return path


def _reaches(folder: str, path: str) -> bool:
    return is_within(path, folder) and NEVER_ENTERED.isdisjoint(path[len(folder) :].split(os.sep))


def _inode(path: str) -> int | None:
    try:
        return os.stat(path).st_ino
    except OSError:
        return None
