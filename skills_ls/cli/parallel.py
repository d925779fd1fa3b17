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
_Share = list[tuple[int, list[str]]]
"""The batches of paths for one worker, each after its number."""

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
    shares = [batches[first::processes] for first in range(processes)]
    with closing(_from_workers(job, shares)) as arriving:
        done: dict[int, list[Result]] = {}
        for number, batch in batches:
            while number not in done and (arrived := next(arriving, None)):
                done[arrived[0]] = arrived[1]
            yield from done.pop(number, None) or map(job, batch)


def _from_workers(
    job: Callable[[str], Result], shares: list[_Share]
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
            for share in shares:
                reader, writer = context.Pipe(duplex=False)
                pipes.append(reader)
                inherited = pipes if _START == "fork" else []
                with writer:
                    worker = context.Process(target=_work, args=(job, share, writer, inherited))
                    worker.start()
                workers.append(worker)
        while pipes:
            ready: list[Any] = connection.wait(pipes)
            for pipe in ready:
                try:
                    yield pipe.recv()
                except (EOFError, OSError):
                    pipes.remove(pipe)
    finally:
        for worker in workers:
            worker.kill()
            worker.join()


def _work(
    job: Callable[[str], object], share: _Share, writer: "Connection", inherited: list["Connection"]
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends us, without a traceback each
    for reader in inherited:
        reader.close()  # so that a write fails once the parent is gone
    with suppress(BrokenPipeError):
        for number, batch in share:
            writer.send((number, [job(path) for path in batch]))
