"""Comparing absolute, normalised paths without touching the disk."""

import os
from collections.abc import Iterator


def is_within(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies below it."""
    path, folder = os.path.normcase(path), os.path.normcase(folder)
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def lineage(path: str) -> Iterator[str]:
    """`path`, then each of its parents."""
    yield path
    while (parent := os.path.dirname(path)) != path:
        yield (path := parent)


def relative(path: str, folder: str) -> str:
    """`path` as seen from `folder`, with forward slashes."""
    return os.path.relpath(path, folder).replace(os.sep, "/")
