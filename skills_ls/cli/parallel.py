"""Checks many files on every core."""

import gc
import os
import signal
import sys
from collections.abc import Iterator

from skills_ls.index.snapshot import Snapshot
from skills_ls.rules.registry import all_rules
from skills_ls.service.checking import Fixing, Report, check_file
from skills_ls.syntax.document import Document

# A forked process starts with our imports and the snapshot; a spawned one must load them.
_START, _FILES_PER_PROCESS = ("fork", 40) if sys.platform == "linux" else ("spawn", 400)
_BATCH = 16
_KEPT_CHARACTERS = 32 << 20


class Parsed:
    """As many of a scan's documents as are worth their memory, to spare a second parse."""

    def __init__(self) -> None:
        self._documents: dict[str, Document] = {}
        self._room = _KEPT_CHARACTERS

    def keep(self, path: str, document: Document) -> None:
        self._room -= len(document.text)
        if self._room > 0:
            self._documents[path] = document

    def take(self, path: str) -> Document | None:
        return self._documents.pop(path, None)


_job: tuple[Snapshot, Fixing, Parsed]


def check_files(
    snapshot: Snapshot, paths: list[str], fixing: Fixing, parsed: Parsed
) -> Iterator[Report]:
    """Reports in the order of `paths`."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    processes = min(cores, len(paths) // _FILES_PER_PROCESS, 32)
    if processes < 2:
        yield from (check_file(snapshot, path, fixing, parsed.take(path)) for path in paths)
        return
    import multiprocessing  # slow to import

    all_rules()
    gc.freeze()  # or each process would copy the pages that its collector visits
    job = snapshot, fixing, parsed if _START == "fork" else Parsed()
    with multiprocessing.get_context(_START).Pool(processes, _begin, job) as pool:
        yield from pool.imap(_check, paths, _BATCH)


def _begin(snapshot: Snapshot, fixing: Fixing, parsed: Parsed) -> None:
    global _job
    _job = snapshot, fixing, parsed
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends us, without a traceback each


def _check(path: str) -> Report:
    snapshot, fixing, parsed = _job
    return check_file(snapshot, path, fixing, parsed.take(path))
