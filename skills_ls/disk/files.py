"""Capped reads of regular files, and atomic writes."""

import errno
import os
import stat
import sys
import time
from contextlib import suppress
from typing import NamedTuple

from skills_ls.index.summary import fingerprint
from skills_ls.spec import limits
from skills_ls.syntax.document import TOO_LARGE, Document, FileFault, decode

DANGLING = "it is a link to a file that does not exist"
_HELD_OPEN_SECONDS = 1


class Saved(NamedTuple):
    document: Document
    source: str
    """The hash of its bytes; empty if they could not be read."""


def read_bytes(path: str, limit: int) -> bytes:
    """Raises OSError for all but a regular file, with `EFBIG` for one past `limit`."""
    _require_regular(os.stat(path), limit)
    # The file may have become a pipe since, which must not block us.
    flags = getattr(os, "O_NONBLOCK", 0)
    with open(path, "rb", buffering=0, opener=lambda p, f: os.open(p, f | flags)) as file:
        status = os.fstat(file.fileno())
        _require_regular(status, limit)
        return file.read(status.st_size + 1) or b""


def read_text(path: str, limit: int = limits.FILE_BYTES) -> str:
    """Raises OSError or UnicodeDecodeError."""
    return read_bytes(path, limit).decode("utf-8-sig")


def read_saved(path: str) -> Saved:
    """A skill file; one that cannot be read comes back with its fault."""
    try:
        data = read_bytes(path, limits.FILE_BYTES)
    except OSError as error:
        return Saved(_faulty(path, error), "")
    return Saved(decode(data), fingerprint(data))


def read_document(path: str) -> Document:
    """The same, without the hash."""
    try:
        return decode(read_bytes(path, limits.FILE_BYTES))
    except OSError as error:
        return _faulty(path, error)


def _faulty(path: str, error: OSError) -> Document:
    if error.errno == errno.EFBIG:
        return Document("", fault=TOO_LARGE)
    is_dangling = error.errno == errno.ENOENT and os.path.islink(path)
    return unreadable(DANGLING if is_dangling else explain(error))


def unreadable(reason: str) -> Document:
    return Document("", fault=FileFault("unreadable", f"the file cannot be read ({reason})"))


def write_atomically(path: str, data: bytes, *, must_keep_owner: bool = False) -> None:
    """Replace the file, or the target of the link, whole or not at all.

    Its mode survives, and so do its owner and group where we have the right to set them.
    """
    path = os.path.realpath(path)
    folder, name = os.path.split(path)
    os.makedirs(folder, exist_ok=True)
    temporary = os.path.join(folder, f".{name}.{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            with suppress(FileNotFoundError):
                old = os.stat(path)
                if not _copy_owner(old, temporary) and must_keep_owner:
                    raise OSError(errno.EPERM, "Its owner or group could not be kept")
                os.chmod(temporary, stat.S_IMODE(old.st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        _replace(temporary, path)
    except BaseException:
        with suppress(OSError):
            os.chmod(temporary, stat.S_IWRITE)  # Windows deletes no read-only file
        with suppress(OSError):
            os.unlink(temporary)
        raise


def explain(error: Exception) -> str:
    """An error as a clause, without the path that the caller will name."""
    if isinstance(error, UnicodeDecodeError):
        return "it is not UTF-8"
    reason = (error.strerror if isinstance(error, OSError) else None) or str(error)
    if sys.platform == "win32" and isinstance(error, PermissionError) and error.filename:
        return "access is denied, or another program holds it open"  # they look alike there
    return reason[:1].lower() + reason[1:]


def _replace(temporary: str, path: str) -> None:
    """Windows replaces no file that is open, as it is for a moment in a virus scanner or server."""
    deadline = time.monotonic() + _HELD_OPEN_SECONDS
    while True:
        try:
            return os.replace(temporary, path)
        except PermissionError as error:
            if sys.platform != "win32" or time.monotonic() > deadline:
                raise PermissionError(error.errno, error.strerror, path) from error
        time.sleep(0.05)


def _copy_owner(old: os.stat_result, path: str) -> bool:
    new = os.stat(path)
    if sys.platform != "win32" and (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
        try:
            os.chown(path, old.st_uid, old.st_gid)
        except OSError:
            return False
    return True


def _require_regular(status: os.stat_result, limit: int) -> None:
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EINVAL, "It is not a regular file")
    if status.st_size > limit:
        raise OSError(errno.EFBIG, f"It is larger than {limit >> 20} MiB")
