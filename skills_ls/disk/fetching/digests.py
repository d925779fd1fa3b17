"""What a synced copy held when it was fetched, which tells an edit by hand from a commit."""

import hashlib
import json
import os
from collections.abc import Mapping
from contextlib import suppress

from skills_ls.disk.files import write_atomically
from skills_ls.disk.sources import RECORD_FILE
from skills_ls.index.shipping import is_litter
from skills_ls.spec.limits import NEVER_ENTERED
from skills_ls.text.paths import relative

Digests = Mapping[str, str]
"""By each file's path in the copy, with forward slashes."""

_FILE = ".digests.json"
_VERSION = 1


def digests_of(copy: str) -> Digests:
    """Of the files as they are now."""
    digests = {}
    for parent, folders, files in os.walk(copy):
        folders[:] = set(folders) - set(NEVER_ENTERED)  # running a script may leave these
        links = (name for name in folders if os.path.islink(os.path.join(parent, name)))
        for name in (*files, *links):
            path = os.path.join(parent, name)
            below = relative(path, copy)
            if not is_litter(below):
                digests[below] = _digest(path)
    return digests


def keep_digests(copy: str) -> None:
    stored = {"version": _VERSION, "files": digests_of(copy)}
    write_atomically(os.path.join(os.path.dirname(copy), _FILE), json.dumps(stored).encode())


def fetched_digests(copy: str) -> Digests:
    """Of the files as they were fetched."""
    beside = os.path.dirname(copy)
    with suppress(OSError, ValueError), open(os.path.join(beside, _FILE), "rb") as file:
        match json.load(file):
            case {"version": version, "files": dict(files)} if version == _VERSION:
                return files
    # Without that file, whatever was saved after the sync counts as edited.
    with suppress(OSError):
        synced = os.path.getmtime(os.path.join(os.path.dirname(beside), RECORD_FILE))
        return {
            path: digest if os.lstat(os.path.join(copy, path)).st_mtime <= synced else ""
            for path, digest in digests_of(copy).items()
        }
    return digests_of(copy)


def differing(ours: Digests, theirs: Digests) -> list[str]:
    return sorted(path for path in {*ours, *theirs} if ours.get(path) != theirs.get(path))


def _digest(path: str) -> str:
    with suppress(OSError):
        if os.path.islink(path):
            return f"link to {os.readlink(path)}"
        if os.path.isfile(path):
            with open(path, "rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return "unreadable"
