"""Checks many files on every core."""

import gc
import os
import signal
import sys
from collections.abc import Iterator

from skills_ls.index.snapshot import Snapshot
from skills_ls.rules.registry import all_rules
from skills_ls.service.checking import Fixing, Report, check_file

# A forked process starts with our imports and the snapshot; a spawned one must load them.
_START, _FILES_PER_PROCESS = ("fork", 40) if sys.platform == "linux" else ("spawn", 400)
_BATCH = 16

_job: tuple[Snapshot, Fixing]


def check_files(snapshot: Snapshot, paths: list[str], fixing: Fixing) -> Iterator[Report]:
    """Reports in the order of `paths`."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    processes = min(cores, len(paths) // _FILES_PER_PROCESS, 32)
    if processes < 2:
        yield from (check_file(snapshot, path, fixing) for path in paths)
        return
    import multiprocessing  # slow to import

    all_rules()
    gc.freeze()  # or each process would copy the pages that its collector visits
    with multiprocessing.get_context(_START).Pool(processes, _begin, (snapshot, fixing)) as pool:
        yield from pool.imap(_check, paths, _BATCH)


def _begin(snapshot: Snapshot, fixing: Fixing) -> None:
    global _job
    _job = snapshot, fixing
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends us, without a traceback each


def _check(path: str) -> Report:
    return check_file(_job[0], path, _job[1])
