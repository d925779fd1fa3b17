"""Reads logs that hold one JSON record a line, without parsing the lines that cannot matter."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from fnmatch import fnmatch
from typing import BinaryIO, NamedTuple

from skills_ls.usage.records import Reading, UnknownShape, Use, time_of

# Small enough to stay in the processor's cache while each marker is looked for.
_BLOCK_BYTES = 1 << 18
_LONGEST_LINE = 8 << 20
_TIME = re.compile(rb'"(?:timestamp|startTime)": ?"([^"]{10,40})"')


def first_time(head: bytes) -> datetime | None:
    with suppress(UnknownShape):
        if found := _TIME.search(head):
            return time_of(found[1].decode(errors="replace"))
    return None


class LogFormat(NamedTuple):
    folders: Sequence[str]
    """In the home. Logs lie anywhere below them."""
    pattern: str
    """Of a log's path below its folder, with forward slashes."""
    markers: Sequence[bytes]
    """Every record that `uses_of` needs holds one of these."""
    uses_of: Callable[[object, object], Iterable[Use]]
    """Given a record and the marked one before it. It may raise UnknownShape."""
    start_of: Callable[[bytes], datetime | None] = first_time
    """From a log's first bytes. None if such a log may not show every use."""


def read_folder(folder: str, form: LogFormat, reading: Reading) -> None:
    def count_unread(error: OSError) -> None:
        if not isinstance(error, FileNotFoundError):
            reading.skipped_logs += 1

    for parent, _, names in os.walk(folder, onerror=count_unread):
        for name in names:
            path = os.path.join(parent, name)
            below = path.removeprefix(folder).replace(os.sep, "/")
            if fnmatch(below, f"{form.pattern}.zst"):
                reading.skipped_logs += 1
            elif fnmatch(below, form.pattern) and os.path.isfile(path):  # a pipe would block us
                try:
                    with open(path, "rb") as log:
                        read_log(log, form, reading)
                except OSError as error:
                    count_unread(error)


def read_log(log: BinaryIO, form: LogFormat, reading: Reading) -> None:
    if not (head := log.read(_BLOCK_BYTES)):
        return
    if start := form.start_of(head):
        reading.covers(start)
    else:
        reading.skipped_logs += 1
    log.seek(0)
    previous = None
    for block in _blocks(log, reading):
        for line in _marked_lines(block, form.markers):
            try:
                record = json.loads(line)
                for use in form.uses_of(record, previous):
                    reading.add(use)
                previous = record
            except (ValueError, RecursionError):
                reading.skipped_records += 1


def _blocks(log: BinaryIO, reading: Reading) -> Iterator[bytes]:
    """Runs of whole lines. One that is too long to hold is passed over."""
    while block := log.read(_BLOCK_BYTES):
        rest = log.readline(_LONGEST_LINE)
        if len(rest) < _LONGEST_LINE or rest.endswith(b"\n"):
            yield block + rest
            continue
        while rest and not rest.endswith(b"\n"):
            rest = log.readline(_BLOCK_BYTES)
        reading.skipped_records += 1
        yield block[: block.rfind(b"\n") + 1]


def _marked_lines(block: bytes, markers: Sequence[bytes]) -> Iterator[bytes]:
    """And a last line without an end, which was probably torn."""
    last = block.rfind(b"\n") + 1
    spans = {(last, len(block))} if block[last:].strip() else set()
    for marker in markers:
        end = 0
        while (at := block.find(marker, end)) >= 0:
            end = block.find(b"\n", at) + 1 or len(block)
            spans.add((block.rfind(b"\n", 0, at) + 1, end))
    return (block[start:end] for start, end in sorted(spans))
