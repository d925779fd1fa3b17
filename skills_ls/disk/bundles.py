"""Lists a skill's files without opening them, and reads one without leaving the folder."""

import errno
import os
import posixpath
import stat
from collections import deque
from collections.abc import Collection, Container
from contextlib import suppress

from skills_ls.disk.files import read_bytes
from skills_ls.disk.listings import is_link
from skills_ls.index.bundle import Bundle
from skills_ls.index.summary import fingerprint
from skills_ls.spec import limits
from skills_ls.spec.file_names import SCRIPT_SUFFIXES
from skills_ls.text.media import media_type
from skills_ls.text.paths import is_within
from skills_ls.text.words import composed

_INERT_TYPES = ("text/markdown", "image/", "audio/", "video/", "application/pdf")


def list_bundle(
    directory: str, skill_file: str = limits.SKILL_FILE, foreign: Container[str] = ()
) -> Bundle:
    """`foreign` folders and files, by real path, are not entered or listed."""
    files, folders = list[str](), list[str]()
    unentered, not_executable, leaving = set[str](), set[str](), set[str]()
    pending = deque([""])
    while pending and len(files) + len(folders) <= limits.BUNDLE_ENTRIES:
        prefix = pending.popleft()
        entries = _entries(os.path.join(directory, *prefix.split("/")))
        if entries is None:
            unentered.add(prefix.rstrip("/"))
            continue
        for entry in entries:
            path, linked = prefix + entry.name, is_link(entry)
            if linked and not is_within(os.path.realpath(entry), directory):
                leaving.add(path)
            if os.path.isdir(entry) if linked else entry.is_dir():
                folders.append(path)
                if linked or entry.name in limits.NEVER_ENTERED or entry.path in foreign:
                    unentered.add(path)
                else:
                    pending.append(f"{path}/")
            elif entry.path in foreign:
                continue
            elif path != skill_file and (os.path.isfile(entry) if linked else entry.is_file()):
                files.append(path)
                if _lacks_execute_bit(entry):
                    not_executable.add(path)
    return Bundle(
        directory,
        tuple(sorted(files)),
        tuple(sorted(folders)),
        frozenset(unentered),
        frozenset(not_executable),
        frozenset(leaving),
        complete=len(files) + len(folders) <= limits.BUNDLE_ENTRIES and "" not in unentered,
    )


def read_resource(directory: str, path: str, foreign: Collection[str] = ()) -> bytes:
    """Raises OSError."""
    return read_bytes(locate_resource(directory, path, foreign), limits.RESOURCE_BYTES)


def locate_resource(directory: str, path: str, foreign: Collection[str] = ()) -> str:
    """The real path that a model means by `path`, from the real path `directory`."""
    path = path.replace("\\", "/")
    if "\0" in path or (os.path.isabs(path) and not is_within(os.path.normpath(path), directory)):
        raise _outside()
    if os.path.splitdrive(path)[0] and not os.path.isabs(path):
        raise _outside()
    if os.path.lexists(real := real_path_inside(directory, path, foreign)):
        return real
    # The name may be stored decomposed, as Korean names made on macOS are.
    spelt = list_bundle(directory).find(posixpath.normpath(composed(path)))
    return real_path_inside(directory, spelt, foreign) if spelt else real


def hash_scripts(bundle: Bundle) -> str:
    """A hash of every file that might be run or imported. Empty if there is none."""
    paths = list(bundle.files)
    for folder in sorted(bundle.unentered & bundle.leaving):
        behind_link = list_bundle(os.path.join(bundle.directory, folder))
        paths += (f"{folder}/{path}" for path in behind_link.files)
    marks = []
    for path in paths:
        if media_type(path, is_text=True).startswith(_INERT_TYPES):
            continue
        file = os.path.join(bundle.directory, path)
        try:
            mark = fingerprint(read_resource(bundle.directory, path))
        except OSError:  # too large, or a link that leaves the folder
            mark = os.path.realpath(file)
            with suppress(OSError):
                mark += f" {os.path.getsize(file)} {os.path.getmtime(file)}"
        marks.append((path, mark))
    return fingerprint(ascii(marks).encode())[:16] if marks else ""


def real_path_inside(directory: str, path: str, foreign: Collection[str]) -> str:
    """Raises OSError unless `path` leads to a place that is the skill's own."""
    try:
        real = os.path.realpath(os.path.join(directory, path))
    except UnicodeError as error:
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT)) from error
    if not is_within(real, directory):
        raise _outside()
    # macOS opens a file by any letter case and either Unicode form of its name.
    if any(is_within(composed(real).lower(), composed(other).lower()) for other in foreign):
        raise OSError(errno.EACCES, "It belongs to another skill")
    if not limits.NEVER_ENTERED.isdisjoint(real[len(directory) :].split(os.sep)):
        raise OSError(errno.EACCES, "It lies in a version-control or dependency folder")
    return real


def _outside() -> OSError:
    return OSError(errno.EACCES, "It lies outside the skill's folder")


def _entries(folder: str) -> list[os.DirEntry[str]] | None:
    """None for a folder that cannot or should not be listed."""
    try:
        with os.scandir(folder) as found:
            entries = sorted(found, key=lambda entry: entry.name)
    except OSError:
        return None
    names = {entry.name for entry in entries}
    is_environment = limits.VIRTUAL_ENVIRONMENT_MARK in names and limits.SKILL_FILE not in names
    return None if is_environment else entries


def _lacks_execute_bit(entry: os.DirEntry[str]) -> bool:
    if os.name != "posix" or ("." in entry.name and not entry.name.endswith(SCRIPT_SUFFIXES)):
        return False
    try:
        return not entry.stat().st_mode & stat.S_IXUSR
    except OSError:
        return False
