"""Files that are open in the editor."""

import os
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from skills_ls.disk.files import read_saved
from skills_ls.index.bundle import Bundle
from skills_ls.index.snapshot import Snapshot
from skills_ls.index.subject import Subject
from skills_ls.service.subjects import Surroundings, look_around, make_subject
from skills_ls.spec.limits import is_skill_file
from skills_ls.syntax.document import Document, FileFault, parse
from skills_ls.text.lines import BOM, LineIndex


class OnDisk(NamedTuple):
    """What a buffer does not show: editors decode the file, and hide its byte-order mark."""

    around: Surroundings
    has_bom: bool
    fault: FileFault | None


def look_on_disk(path: str) -> OnDisk:
    if not is_skill_file(os.path.basename(path)):  # open only as a file that a rename may edit
        return OnDisk(Surroundings(path, Bundle(os.path.dirname(path)), None), False, None)
    saved = read_saved(path).document
    fault = saved.fault if saved.fault and saved.fault.kind in ("not-utf8", "utf-16") else None
    return OnDisk(look_around(path), saved.has_bom, fault)


@dataclass(frozen=True, eq=False)
class Buffer:
    """One version of an open file, parsed at most once."""

    uri: str
    path: str
    version: int
    text: str
    disk: OnDisk
    _subjects: list[Subject] = field(default_factory=list, init=False)

    @property
    def is_skill(self) -> bool:
        return is_skill_file(os.path.basename(self.path))

    @property
    def hides_bom(self) -> bool:
        return self.disk.has_bom and not self.text.startswith(BOM)

    @cached_property
    def document(self) -> Document:
        return parse(BOM * self.hides_bom + self.text, self.disk.fault)

    @cached_property
    def lines(self) -> LineIndex:
        """The positions that the editor sees."""
        if self.text.startswith(BOM):
            return LineIndex(self.document.text)
        return self.document.lines

    def subject(self, snapshot: Snapshot) -> Subject:
        if not self._subjects or self._subjects[0].snapshot is not snapshot:
            self._subjects[:] = [make_subject(snapshot, self.path, self.document, self.disk.around)]
        return self._subjects[0]
