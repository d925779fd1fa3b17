"""What scans have read from disk, kept until a check finds it changed.

A scan is a function of these entries, so a scan after `recheck` equals a fresh one.
"""

import os
import time
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import suppress
from typing import Any, Generic, NamedTuple, TypeVar

from skills_ls.disk.files import Saved, explain, read_saved
from skills_ls.disk.listings import list_folder
from skills_ls.disk.survey import Survey
from skills_ls.index.plugins import Plugin, read_plugins
from skills_ls.index.summary import Kind, Summary, summarize
from skills_ls.text.lines import BOM

T = TypeVar("T")
Mapper = Callable[[Callable[[str], Any], list[str]], Iterable[Any]]
"""As `map`, but it may use other processes."""

_CLOCK_TICK_NS = 50_000_000
_COARSE_CLOCK_TICK_NS = 2_000_000_000


class Target(NamedTuple):
    """Where a link leads."""

    path: str
    is_folder: bool = False
    error: str | None = None


class Shelf(Generic[T]):
    """The results of one kind of read, by path, each with the file's state at that time."""

    def __init__(self, read: Callable[[str], T]) -> None:
        self._read = read
        self._kept: dict[str, tuple[int | None, T]] = {}
        self._used: dict[str, tuple[int | None, T]] = {}

    def __getitem__(self, path: str) -> T:
        entry = self._used.get(path) or self._kept.get(path) or (_stamp(path), self._read(path))
        self._used[path] = entry
        return entry[1]

    def keep(self, path: str, stamp: int | None, value: T) -> None:
        self._kept[path] = stamp, value

    def __contains__(self, path: str) -> bool:
        return path in self._kept

    def __iter__(self) -> Iterator[str]:
        return iter(self._kept)

    def drop_unused(self) -> None:
        self._kept, self._used = self._used, {}

    def recheck(self, paths: Iterable[str], failed: Container[str] = ()) -> bool:
        """Read again those of `paths` that differ or `failed`, and say whether any result does."""
        changed = False
        for path in paths:
            if entry := self._kept.get(path):
                stamp = _stamp(path)
                if stamp is None or stamp != entry[0] or path in failed:
                    value = self._read(path)
                    changed |= value != entry[1]
                    self._kept[path] = stamp, value
        return changed


class DiskCache:
    """Links are kept by their own path, and all else by its real path."""

    def __init__(self, mapper: Mapper | None = None) -> None:
        self._mapper = mapper
        self.listings = Shelf(list_folder)
        self.markdown_files = Shelf(lambda path: _list_files(path, (".md",)))
        self.named_files = Shelf(lambda path: _list_files(path, (".md", ".json")))
        """Those that a manifest may name."""
        self.skills = Shelf(lambda path: self._summarize(path, "skill"))
        self.commands = Shelf(lambda path: self._summarize(path, "command"))
        self.manifests = Shelf(self._read_manifest)
        self.links = Shelf(_follow)
        self.survey = Survey()
        self._failed: set[str] = set()
        """Files to try again. When another program lets go of one, no event or time shows it."""
        self._real = (
            self.listings,
            self.markdown_files,
            self.named_files,
            self.skills,
            self.commands,
            self.manifests,
        )

    def read_ahead(self, skills: Iterable[str]) -> None:
        """Read these all at once, if there is a mapper to share out the work."""
        if self._mapper:
            paths = [path for path in skills if path not in self.skills]
            for path, entry in zip(paths, self._mapper(_read_skill, paths), strict=True):
                if entry:
                    self.skills.keep(path, *entry)

    def real_paths(self) -> Iterator[str]:
        return (path for shelf in self._real for path in shelf)

    def recheck(self, paths: Iterable[str]) -> bool:
        """Check `paths`, and every link, since no watcher sees where a chain of links ends."""
        failed, self._failed = self._failed, set()
        paths = failed.union(paths)
        changes = [shelf.recheck(paths, failed) for shelf in self._real]
        return self.links.recheck(list(self.links)) or any(changes)

    def drop_unused(self) -> None:
        """Forget what the scan that has just ended did not ask for."""
        for shelf in (*self._real, self.links):
            shelf.drop_unused()

    def _read(self, path: str) -> Saved:
        saved = read_saved(path)
        if saved.document.fault and saved.document.fault.kind == "unreadable":
            self._failed.add(path)
        return saved

    def _summarize(self, path: str, kind: Kind) -> Summary:
        return summarize(*self._read(path), kind)

    def _read_manifest(self, path: str) -> tuple[Plugin, ...] | None:
        """None for a file that is missing, is no manifest, or lies behind a link."""
        if not os.path.isfile(path) or os.path.realpath(path) != path:
            return None
        return read_plugins(path, self._read(path).document.text.removeprefix(BOM))


def _read_skill(path: str) -> tuple[int | None, Summary] | None:
    """None for one that fails, which is then read again where that can be reported."""
    with suppress(Exception):
        stamp, saved = _stamp(path), read_saved(path)
        if saved.source:
            return stamp, summarize(*saved)
    return None


def _stamp(path: str) -> int | None:
    """None for a file so fresh that another change could leave its times as they are."""
    try:
        status = os.stat(path)
    except OSError as error:
        return error.errno
    changed = status.st_ctime_ns if os.name == "posix" else status.st_mtime_ns
    tick = _CLOCK_TICK_NS if changed % 10**9 else _COARSE_CLOCK_TICK_NS
    if abs(time.time_ns() - changed) < tick:
        return None
    return hash((status.st_ino, status.st_size, status.st_mtime_ns, changed))


def _list_files(path: str, suffixes: tuple[str, ...]) -> tuple[str, ...]:
    try:
        return tuple(sorted(name for name in os.listdir(path) if name.lower().endswith(suffixes)))
    except OSError:  # the folder's listing has the error
        return ()


def _follow(path: str) -> Target:
    try:
        return Target(os.path.realpath(path, strict=True), os.path.isdir(path))
    except OSError as error:
        return Target(path, error=explain(error))
