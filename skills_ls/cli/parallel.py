"""Reads, checks or audits many files on every core."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent import futures
from contextlib import suppress
from typing import Any, TypeVar

Result = TypeVar("Result")

# A forked process starts with our imports and the snapshot; a spawned one must load them.
_START, _BATCHES_PER_PROCESS = ("fork", 2) if sys.platform == "linux" else ("spawn", 25)

_job: Callable[[str], Any]
"""Set in each worker as it starts, so that the snapshot does not travel with every batch."""


def on_every_core(
    job: Callable[[str], Result], paths: list[str], batch_size: int = 5
) -> Iterator[Result]:
    """As `map`. What no worker delivers is done in this process.

    `batch_size` is how many paths make about 30 ms of work.
    """
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    processes = min(cores, len(paths) // batch_size // _BATCHES_PER_PROCESS, 32)
    delivered = 0
    if processes > 1:
        # A sandbox may allow no more processes or no semaphores, and a worker may be killed.
        with suppress(OSError, NotImplementedError, futures.BrokenExecutor):
            for result in _from_workers(job, paths, batch_size, processes):
                delivered += 1
                yield result
    yield from map(job, paths[delivered:])


def _from_workers(
    job: Callable[[str], Result], paths: list[str], batch_size: int, processes: int
) -> Iterator[Result]:
    gc.freeze()  # or each process would copy the pages that its collector visits
    context = multiprocessing.get_context(_START)
    pool = futures.ProcessPoolExecutor(processes, context, _start_worker, (job,))
    try:
        yield from pool.map(_work, paths, chunksize=batch_size)
    finally:
        pool.shutdown(cancel_futures=True)
        for worker in multiprocessing.active_children():  # left if a later one could not start
            worker.kill()


def _start_worker(job: Callable[[str], Any]) -> None:
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends us, without a traceback each
    threading.Thread(target=_end_with_the_parent, daemon=True).start()


def _end_with_the_parent() -> None:
    """A pool's worker would wait for ever on a parent that was killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(path: str) -> Any:
    return _job(path)
