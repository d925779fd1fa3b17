"""Syncs one source: writes a new copy beside the old, then points the record at it."""

import json
import os
import re
import shutil
import stat
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from types import MappingProxyType
from typing import NamedTuple

from filelock import FileLock

from skills_ls.config.settings import GitSource, Source
from skills_ls.disk.environment import Environment
from skills_ls.disk.fetching.archive import open_archive
from skills_ls.disk.fetching.contents import Contents, Report
from skills_ls.disk.fetching.digests import Digests, fetched_digests, keep_digests
from skills_ls.disk.fetching.git import open_repository
from skills_ls.disk.fetching.unpack import unpack
from skills_ls.disk.files import explain, write_atomically
from skills_ls.disk.links import is_folder_link
from skills_ls.disk.sources import (
    CURRENT_LINK,
    FORMAT_VERSION,
    RECORD_FILE,
    Record,
    SourceError,
    address,
    copy_id,
    describe,
    folder_of,
    keep_current,
    path_of,
    read_record,
)
from skills_ls.spec.limits import SKILL_FILE
from skills_ls.text.paths import relative
from skills_ls.text.words import composed

# A payload names the copy's folder, and the conversation that holds it may be resumed much later.
_KEPT_SECONDS = 30 * 24 * 3600
_REPLACED_MARK = ".replaced"


class Synced(NamedTuple):
    revision: str
    location: str
    changed: bool
    warnings: list[str]
    replaced: str | None = None
    """Where the copy before this one lies."""
    fetched_before: Digests = MappingProxyType({})
    """What that copy held before anyone edited it."""


def sync_source(source: Source, environment: Environment, report: Report) -> Synced:
    """Raises SourceError, and then the last good copy is still in use."""
    folder = folder_of(source, environment)
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise SourceError(
            f"{environment.data_folder} cannot be written ({explain(error)}); "
            "set SKILLS_LS_DATA_DIR to a folder that can"
        ) from error
    with _explained():
        report("waiting for another sync")
        with FileLock(f"{folder}.lock"):
            before = read_record(folder)
            try:
                return _replace(source, folder, before, environment, report)
            finally:
                _clear(folder, current=read_record(folder))


def try_source(source: Source, environment: Environment, report: Report, scratch: str) -> Synced:
    """What a sync would bring, fetched into `scratch`. The stored copy stays in use."""
    with _explained():
        before = read_record(folder_of(source, environment))
        return _fetch(source, scratch, before, environment, report)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        raise SourceError(f"{where}{explain(error)}") from error
    except UnicodeEncodeError as error:
        raise SourceError("it has a name that this system's encoding cannot spell") from error


def _replace(
    source: Source, folder: str, before: Record | None, environment: Environment, report: Report
) -> Synced:
    synced = _fetch(source, folder, before, environment, report)
    if not synced.changed:
        return synced
    keep_digests(synced.location)
    record = Record(synced.revision, relative(synced.location, folder))
    stored = {"version": FORMAT_VERSION, "source": describe(source), **record._asdict()}
    if before:
        write_atomically(os.path.join(folder, copy_id(before), _REPLACED_MARK), b"")
    text = f"{json.dumps(stored, indent=2)}\n"
    write_atomically(os.path.join(folder, RECORD_FILE), text.encode())
    if is_folder_link(os.path.join(folder, CURRENT_LINK)):
        keep_current(folder)
    return synced


def _fetch(
    source: Source, into: str, before: Record | None, environment: Environment, report: Report
) -> Synced:
    id = os.urandom(4).hex()
    in_use = path_of(before, folder_of(source, environment)) if before else None
    opened: AbstractContextManager[Contents]
    if isinstance(source, GitSource):
        scratch = os.path.join(into, f"{id}.git")
        opened = open_repository(source, scratch, environment.variables, report)
    else:
        opened = open_archive(source)
    with opened as (revision, entries, _):
        if before and in_use and before.revision == revision:
            return Synced(revision, in_use, False, [])
        copy = os.path.join(into, id, _folder_name(source))
        left_out, has_skill = unpack(entries, copy, report)
    warnings = [f"{name} is left out, as {why}" for name, why in left_out]
    if not has_skill:
        warnings.append(f"it has no {SKILL_FILE}")
    return Synced(revision, copy, True, warnings, in_use, fetched_digests(in_use) if in_use else {})


def _folder_name(source: Source) -> str:
    """A skill at the top of a source takes this as its folder's name."""
    name = source.path or re.sub(r"(?i)\.(git|zip|skill)$", "", address(source).rstrip("/\\"))
    last = re.split(r"[/\\:]", composed(name).rstrip("/\\"))[-1]
    return re.sub(r"[^\w.-]", "-", last)[:64].strip(".") or "skills"


def _clear(folder: str, current: Record | None) -> None:
    """Copies replaced long ago, and what a killed sync left. What is in use waits for the next."""
    kept = {RECORD_FILE, CURRENT_LINK, copy_id(current)} if current else {RECORD_FILE}
    for name in set(os.listdir(folder)) - kept:
        path = os.path.join(folder, name)
        if _was_replaced_lately(path):
            continue
        with suppress(OSError):
            if name.endswith(".git"):
                _make_writable(path)
            if os.path.isdir(path):
                shutil.rmtree(path)
            else:
                os.unlink(path)


def _was_replaced_lately(copy: str) -> bool:
    try:
        return time.time() - os.path.getmtime(os.path.join(copy, _REPLACED_MARK)) < _KEPT_SECONDS
    except OSError:
        return False


def _make_writable(repository: str) -> None:
    """Git's objects are read-only, and Windows will not delete those."""
    for folder, _, names in os.walk(repository):
        for name in names:
            os.chmod(os.path.join(folder, name), stat.S_IREAD | stat.S_IWRITE)
