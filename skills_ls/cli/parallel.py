"""Reads, checks or audits many files on every core."""

import gc
import os
import signal
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Result = TypeVar("Result")
_Batch = tuple[int, list[str]]
"""Some paths, after the batch's number."""

# A forked process starts with our imports and the snapshot; a spawned one must load them.
_START, _BATCHES_PER_PROCESS = ("fork", 2) if sys.platform == "linux" else ("spawn", 25)


def on_every_core(
    job: Callable[[str], Result], paths: list[str], batch_size: int = 16
) -> Iterator[Result]:
    """As `map`. What no worker delivers is done in this process.

    `batch_size` is how many paths make about 30 ms of work.
    """
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    processes = min(cores, len(paths) // batch_size // _BATCHES_PER_PROCESS, 32)
    if processes < 2:
        yield from map(job, paths)
        return
    starts = range(0, len(paths), batch_size)
    batches = list(enumerate(paths[start : start + batch_size] for start in starts))
    with closing(_from_workers(job, iter(batches), processes)) as arriving:
        done: dict[int, list[Result]] = {}
        for number, batch in batches:
            while number not in done and (arrived := next(arriving, None)):
                done[arrived[0]] = arrived[1]
            yield from done.pop(number, None) or map(job, batch)


def _from_workers(
    job: Callable[[str], Result], batches: Iterator[_Batch], processes: int
) -> Generator[tuple[int, list[Result]], None, None]:
    """Each batch's number and results, as they come, until every worker has ended or died.

    Each worker has a pipe of its own. The standard pools share a queue, which needs semaphores
    that a sandbox may lack, and waits for ever on a worker that was killed while writing to it.
    """
    from multiprocessing import connection, get_context  # slow to import

    gc.freeze()  # or each process would copy the pages that its collector visits
    context: Any = get_context(_START)
    pipes: list[Any] = []
    workers = []
    try:
        with suppress(OSError):  # no more processes are to be had
            for _ in range(processes):
                ours, theirs = context.Pipe()
                pipes.append(ours)
                inherited = pipes if _START == "fork" else []
                with theirs:
                    worker = context.Process(target=_work, args=(job, theirs, inherited))
                    worker.start()
                workers.append(worker)
        while pipes:
            ready: list[Any] = connection.wait(pipes)
            for pipe in ready:
                try:
                    results = pipe.recv()
                    pipe.send(next(batches, None))
                except (EOFError, OSError):
                    pipes.remove(pipe)
                    continue
                if results:
                    yield results
    finally:
        for worker in workers:
            worker.kill()
            worker.join()


def _work(job: Callable[[str], object], pipe: "Connection", inherited: list["Connection"]) -> None:
    """Each message to the parent asks for another batch, so that no core waits for a slow one."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends us, without a traceback each
    for parents_end in inherited:
        parents_end.close()  # so that the pipe fails once the parent is gone
    with suppress(EOFError, ConnectionError):
        pipe.send(None)
        while batch := pipe.recv():
            number, paths = batch
            pipe.send((number, [job(path) for path in paths]))
