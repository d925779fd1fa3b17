"""The disk as checks see it: each read is made once, and none leaves the boundary."""

import codecs
import os
from collections.abc import Callable
from typing import Any, TypeVar, cast

from skills_ls.disk.boundary import leaves
from skills_ls.disk.bundles import list_bundle
from skills_ls.disk.cancelling import stop_if_cancelled
from skills_ls.disk.files import read_bytes, read_document, unreadable
from skills_ls.disk.history import WaitingHistory
from skills_ls.disk.listings import list_folder
from skills_ls.index.boundary import UNBOUNDED, Boundary
from skills_ls.index.bundle import Bundle
from skills_ls.index.history import Departure, History
from skills_ls.index.summary import fingerprint
from skills_ls.spec.limits import RESOURCE_BYTES
from skills_ls.syntax.document import Document

Answer = TypeVar("Answer")
OpenDocuments = Callable[[str], Document | None]


class DiskReader:
    """Implements `index.lookups.Disk`. Take a new one to see what has changed since."""

    def __init__(
        self,
        boundary: Boundary = UNBOUNDED,
        open_documents: OpenDocuments | None = None,
        history: History | None = None,
    ) -> None:
        self._history = history or WaitingHistory()
        self._boundary = boundary
        self._open_documents = open_documents
        self._kept: dict[tuple[Callable[[str], Any], str], object] = {}

    def exists(self, path: str) -> bool:
        return self._once(os.path.lexists, path)

    def is_folder(self, path: str) -> bool:
        return self._once(os.path.isdir, path)

    def real_path(self, path: str) -> str:
        return self._once(os.path.realpath, path)

    def is_executable(self, path: str) -> bool:
        return self._once(_is_executable, path)

    def size(self, path: str) -> int:
        return self._once(_size, path)

    def document(self, path: str) -> Document:
        opened = self._open_documents(path) if self._open_documents else None
        return opened or self._once(self._read_document, path)

    def entries(self, folder: str) -> tuple[str, ...]:
        return self._once(_entries, folder)

    def digest(self, path: str) -> str:
        opened = self._open_documents(path) if self._open_documents else None
        if opened and not opened.fault:
            return _digest(opened.text.encode())
        return self._once(self._read_digest, path)

    def bundle(self, skill_file: str) -> Bundle:
        return self._once(_list_bundle, skill_file)

    def departure(self, path: str) -> Departure | None:
        return self._history.departure(path)

    def was_named(self, path: str) -> bool:
        return self._history.was_named(path)

    def former_files(self, folder: str) -> tuple[str, ...]:
        return self._history.former_files(folder)

    def is_outdated(self, may_have_changed: Callable[[str], bool]) -> bool:
        """Whether any answer that it has kept would be another now."""
        for (read, path), answer in list(self._kept.items()):
            watched = os.path.dirname(path) if read is _list_bundle else path
            if may_have_changed(watched) and read(path) != answer:
                return True
        return False

    def _once(self, read: Callable[[str], Answer], path: str) -> Answer:
        if (read, path) in self._kept:
            return cast("Answer", self._kept[read, path])
        answer = self._kept[read, path] = read(path)
        return answer

    def _read_document(self, path: str) -> Document:
        stop_if_cancelled()
        if self._leaves_boundary(path):
            return unreadable("it is a link that leaves the paths given")
        return read_document(path)

    def _read_digest(self, path: str) -> str:
        try:
            return "" if self._leaves_boundary(path) else _digest(read_bytes(path, RESOURCE_BYTES))
        except OSError:
            return ""

    def _leaves_boundary(self, path: str) -> bool:
        folder = os.path.dirname(path)
        is_linked = self.real_path(folder) != folder or os.path.islink(path)
        return is_linked and leaves(self._boundary, path)


def _digest(data: bytes) -> str:
    if b"\0" not in data:
        data = data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
    return fingerprint(data)


def _list_bundle(skill_file: str) -> Bundle:
    return list_bundle(*os.path.split(skill_file))


def _entries(folder: str) -> tuple[str, ...]:
    listing = list_folder(folder)
    return listing.folders + listing.links


def _is_executable(path: str) -> bool:
    return os.access(path, os.X_OK)


def _size(path: str) -> int:
    try:
        return os.path.getsize(path)
    except OSError:
        return 0
