"""Comparing absolute, normalised paths and spelling them as URIs, without touching the disk."""

import os
import re
from collections.abc import Iterator
from urllib.parse import quote_from_bytes, unquote_to_bytes

_FILE_URI = re.compile(r"file:(?://(?P<host>[^/]*))?(?P<path>/[^?#]*)", re.IGNORECASE)


def is_within(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies below it."""
    path, folder = os.path.normcase(path), os.path.normcase(folder)
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def is_on_drive_of(path: str, folder: str) -> bool:
    """Always so outside Windows. There, `//host/share` is a drive, and a look at it connects."""
    return os.path.splitdrive(path)[0].lower() == os.path.splitdrive(folder)[0].lower()


def lineage(path: str) -> Iterator[str]:
    """`path`, then each of its parents."""
    yield path
    while (parent := os.path.dirname(path)) != path:
        yield (path := parent)


def relative(path: str, folder: str) -> str:
    """`path` as seen from `folder`, with forward slashes. On another drive it stays absolute."""
    if path.startswith(prefix := folder + os.sep):  # the usual case, which `relpath` is slow at
        return path[len(prefix) :].replace(os.sep, "/")
    seen = os.path.relpath(path, folder) if is_on_drive_of(path, folder) else path
    return seen.replace(os.sep, "/")


def from_home(path: str, home: str | None) -> str:
    """As a person writes a path in their home, with `~`."""
    return f"~/{relative(path, home)}" if home and path != home and is_within(path, home) else path


def path_from_uri(uri: str, windows: bool = os.name == "nt") -> str | None:
    """The path in a `file:` URI, in one spelling whatever the client's. None for other URIs.

    pygls's own conversions fail on `localhost` and on file names that are not UTF-8.
    """
    if not (parts := _FILE_URI.match(uri)) or "%00" in uri or "\0" in uri:
        return None
    path = os.fsdecode(unquote_to_bytes(parts["path"].encode(errors="replace")))
    if parts["host"] and parts["host"].lower() != "localhost":
        path = f"//{parts['host']}{path}"
    elif windows and re.match(r"/[A-Za-z]:", path):
        path = path[1].upper() + path[2:]
    return path.replace("/", "\\") if windows else path


def path_to_uri(path: str, windows: bool = os.name == "nt") -> str:
    if windows:
        path = path.replace("\\", "/")
    quoted = quote_from_bytes(os.fsencode(path), safe="/:" if windows else "/")
    return "file:" + (quoted if quoted.startswith("//") else f"///{quoted.lstrip('/')}")
