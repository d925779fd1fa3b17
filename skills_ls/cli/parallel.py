"""Checks or audits many files on every core."""

import gc
import os
import signal
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from skills_ls.index.snapshot import Snapshot
from skills_ls.rules.registry import all_rules
from skills_ls.service.checking import Checking, Report, check_path
from skills_ls.syntax.document import Document

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Result = TypeVar("Result")
_Share = list[tuple[int, list[str]]]
"""The batches of paths for one worker, each after its number."""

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

    def __reduce__(self) -> tuple[type["Parsed"], tuple[()]]:
        """A spawned process gets none: parsing again is quicker than sending them."""
        return Parsed, ()


def check_files(
    snapshot: Snapshot, paths: list[str], how: Checking, parsed: Parsed
) -> Iterator[list[Report]]:
    """The reports for each path in turn."""
    all_rules()  # once, for every forked process
    return on_every_core(_Job(snapshot, how, parsed).check, paths)


def on_every_core(job: Callable[[str], Result], paths: list[str]) -> Iterator[Result]:
    """As `map`. What no worker delivers is done in this process."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    processes = min(cores, len(paths) // _FILES_PER_PROCESS, 32)
    if processes < 2:
        yield from map(job, paths)
        return
    batches = list(enumerate(paths[at : at + _BATCH] for at in range(0, len(paths), _BATCH)))
    shares = [batches[first::processes] for first in range(processes)]
    with closing(_from_workers(job, shares)) as arriving:
        done: dict[int, list[Result]] = {}
        for number, batch in batches:
            while number not in done and (arrived := next(arriving, None)):
                done[arrived[0]] = arrived[1]
            yield from done.pop(number, None) or map(job, batch)


class _Job(NamedTuple):
    snapshot: Snapshot
    how: Checking
    parsed: Parsed

    def check(self, path: str) -> list[Report]:
        return check_path(self.snapshot, path, self.how, self.parsed.take(path))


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
