"""Reads a `.zip` or `.skill` archive."""

import hashlib
import os
import stat
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import BinaryIO

from skills_ls.config.settings import ArchiveSource
from skills_ls.disk.fetching.contents import (
    CHUNK_BYTES,
    Contents,
    FetchedFile,
    require_within_limits,
)
from skills_ls.disk.fetching.unpack import path_parts
from skills_ls.disk.sources import SourceError

_ENTRY_MARK = b"PK\x01\x02"
_IS_ENCRYPTED = 1


@contextmanager
def open_archive(source: ArchiveSource) -> Iterator[Contents]:
    if not os.path.isfile(source.archive):
        raise SourceError("there is no such file")
    try:
        with open(source.archive, "rb") as file:
            revision = _survey(file)
            # macOS writes UTF-8 names without saying so.
            with zipfile.ZipFile(file, metadata_encoding="utf-8") as archive:
                has_backslashes = any("\\" in info.orig_filename for info in archive.infolist())
                yield Contents(revision, _entries(archive, source.path), has_backslashes)
    except UnicodeDecodeError as error:
        raise SourceError(
            "its file names are in a legacy encoding, such as CP949; zip it with UTF-8 names"
        ) from error
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
        raise SourceError(f"it is not a sound zip archive ({error})") from error


def _survey(file: BinaryIO) -> str:
    """Its hash. `zipfile` would load a directory of any length, so entries are counted first."""
    # Both allow for what an archive holds besides: its headers, and archives within it.
    require_within_limits(size=os.fstat(file.fileno()).st_size // 2)
    digest, marks = hashlib.sha256(), 0
    while chunk := file.read(CHUNK_BYTES):
        digest.update(chunk)
        marks += chunk.count(_ENTRY_MARK)
        require_within_limits(entries=marks // 2)
    return f"sha256:{digest.hexdigest()}"


def _entries(archive: zipfile.ZipFile, path: str) -> Iterator[FetchedFile]:
    wanted, has_path = path_parts(path), not path
    for info in archive.infolist():
        parts = path_parts(info.filename)
        if parts[: len(wanted)] == wanted:
            has_path = has_path or len(parts) > len(wanted)
            yield _entry(archive, info, "/".join(parts[len(wanted) :]))
    if not has_path:
        raise SourceError(f"it has no folder {path}")


def _entry(archive: zipfile.ZipFile, info: zipfile.ZipInfo, name: str) -> FetchedFile:
    if info.flag_bits & _IS_ENCRYPTED:
        raise SourceError("it is encrypted")
    # For the other methods, `zipfile` puts no bound on what one read unpacks into memory.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise SourceError("it is compressed by a method other than Deflate")
    entry = FetchedFile(name, "file", info.file_size, partial(_chunks, archive, info))
    mode = info.external_attr >> 16
    if info.filename.endswith(("/", "\\")):
        return entry._replace(kind="folder")
    if stat.S_ISLNK(mode):
        return entry._replace(kind="link")
    return entry._replace(kind="executable") if mode & stat.S_IXUSR else entry


def _chunks(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Iterator[bytes]:
    with archive.open(info) as file:
        while chunk := file.read(CHUNK_BYTES):
            yield chunk
