"""Files that are open in the editor."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from skills_ls.disk.files import read_document
from skills_ls.disk.reader import DiskReader
from skills_ls.index.checked import CheckedFile, CheckedSkill
from skills_ls.index.history import History
from skills_ls.index.snapshot import Snapshot
from skills_ls.spec.limits import is_skill_file
from skills_ls.syntax.document import Document, FileFault, parse
from skills_ls.text.lines import BOM, LineIndex
from skills_ls.text.words import composed
from skills_ls.workspace.checked_files import new_lookups, open_file, open_skill


class OnDisk(NamedTuple):
    """What a buffer does not show: editors decode the file, and hide its byte-order mark."""

    identity: str
    """The file's real path."""
    has_bom: bool
    fault: FileFault | None


def look_on_disk(path: str) -> OnDisk:
    saved = read_document(path)
    fault = saved.fault if saved.fault and saved.fault.kind in ("not-utf8", "utf-16") else None
    return OnDisk(os.path.realpath(path), saved.has_bom, fault)


@dataclass(frozen=True, eq=False)
class Buffer:
    """One version of an open file, parsed at most once."""

    uri: str
    path: str
    version: int
    text: str
    disk: OnDisk
    reader: DiskReader
    """Passed on from version to version, so that a keystroke reads nothing twice."""
    _checked: list[CheckedSkill] = field(default_factory=list, init=False)

    @property
    def is_skill(self) -> bool:
        return is_skill_file(os.path.basename(self.path))

    @property
    def hides_bom(self) -> bool:
        return self.disk.has_bom and not self.text.startswith(BOM)

    @cached_property
    def document(self) -> Document:
        return parse(BOM + self.text if self.hides_bom else self.text, self.disk.fault)

    @cached_property
    def lines(self) -> LineIndex:
        """The positions that the editor sees."""
        if self.text.startswith(BOM):
            return LineIndex(self.document.text)
        return self.document.lines

    def is_outdated(self, may_have_changed: Callable[[str], bool]) -> bool:
        """Whether the disk is no longer as it was when this file's checks read it."""
        if may_have_changed(self.path) and look_on_disk(self.path) != self.disk:
            return True
        return self.reader.is_outdated(may_have_changed)

    def checked_file(self, snapshot: Snapshot) -> CheckedFile | None:
        """None for a file that no rule reads."""
        if self.is_skill:
            return self.checked_skill(snapshot)
        return open_file(self.disk.identity, new_lookups(snapshot, self.reader), self.document)

    def checked_skill(self, snapshot: Snapshot) -> CheckedSkill:
        if not self._checked or self._checked[0].snapshot is not snapshot:
            lookups = new_lookups(snapshot, self.reader)
            self._checked[:] = [open_skill(self.path, lookups, self.document)]
        return self._checked[0]


def buffer_at(buffers: Mapping[str, Buffer], path: str) -> Buffer | None:
    """On macOS, an editor may compose a name that is stored decomposed."""
    wanted = composed(path)
    for buffer in list(buffers.values()):
        if wanted in (composed(buffer.path), composed(buffer.disk.identity)):
            return buffer
    return None


def editor_reader(buffers: Mapping[str, Buffer], history: History) -> DiskReader:
    """A reader to which an open file holds what the editor shows."""

    def open_document(path: str) -> Document | None:
        buffer = buffer_at(buffers, path)
        return buffer.document if buffer else None

    return DiskReader(open_documents=open_document, history=history)
