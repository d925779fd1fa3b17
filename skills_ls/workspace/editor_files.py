"""Other files as the editor sees them, for the length of one request."""

import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from skills_ls.disk.environment import Environment
from skills_ls.disk.files import read_bytes
from skills_ls.disk.repository import project_lineage
from skills_ls.disk.searching import files_below
from skills_ls.ide.files import INSTRUCTION_FILES, is_searched
from skills_ls.index.snapshot import Snapshot
from skills_ls.index.summary import summarize
from skills_ls.spec.file_names import is_markdown
from skills_ls.spec.limits import FILE_BYTES
from skills_ls.syntax.document import parse
from skills_ls.text.lines import BOM, LineIndex
from skills_ls.text.paths import is_within
from skills_ls.text.words import composed
from skills_ls.workspace.buffers import Buffer

_AGENTS = ".claude/agents"


class HeldFile(NamedTuple):
    """A file that the editor has open, but does not keep the server up to date with."""

    uri: str
    path: str
    version: int | None
    text: str


class EditorFiles:
    """Implements `ide.files.Files`."""

    def __init__(
        self,
        snapshot: Snapshot,
        environment: Environment,
        buffers: Iterable[Buffer],
        held: Iterable[HeldFile] | None = None,
    ) -> None:
        """Without `held`, any file that is not among `buffers` may have unsaved changes."""
        self.knows_all_open = held is not None
        # Of two routes to one file, the one that was changed comes last, and wins.
        by_changes = sorted(held or (), key=lambda file: file.version or 0)
        self._held = {composed(os.path.realpath(file.path)): file for file in by_changes}
        self._snapshot = snapshot
        self._environment = environment
        self._buffers = list(buffers)
        # On macOS an editor may compose a name that is stored decomposed.
        self._open = {
            composed(path): buffer
            for buffer in self._buffers
            for path in (buffer.disk.identity, buffer.path)
        }

    def buffer(self, path: str) -> Buffer | None:
        return self._open.get(composed(path))

    def opened(self, path: str) -> Buffer | HeldFile | None:
        return self.buffer(path) or self._held.get(composed(path))

    def open_below(self, folder: str) -> list[Buffer]:
        return [buffer for buffer in self._buffers if is_within(buffer.path, folder)]

    def lines(self, path: str) -> LineIndex:
        """The positions that the editor sees, or will once it opens the file."""
        if buffer := self.buffer(path):
            return buffer.lines
        text = self.text(path) or ""
        return LineIndex(text, origin=text.startswith(BOM))

    def text(self, path: str) -> str | None:
        if buffer := self.buffer(path):
            return buffer.document.text
        if held := self._held.get(composed(path)):
            return held.text
        try:
            return read_bytes(path, FILE_BYTES).decode()
        except (OSError, ValueError):
            return None

    def exists(self, path: str) -> bool:
        return os.path.lexists(path)

    def real_path(self, path: str) -> str:
        return os.path.realpath(path)

    def searched_files(self) -> list[str]:
        return self._searched_files

    def saved_name(self, identity: str) -> str | None:
        skill = self._snapshot.at(identity)
        return skill and skill.name

    def edited_snapshot(self) -> Snapshot:
        """The skills under the names that they have in the editor, saved or not."""
        renamed = {}
        for buffer in self._buffers:
            skill = self._snapshot.at(buffer.disk.identity)
            summary = summarize(buffer.document) if skill else None
            if skill and summary and summary.name and summary.name != skill.summary.name:
                renamed[skill.identity] = summary
        return self._snapshot.with_summaries(renamed)

    def agents(self) -> Iterator[str]:
        folders = [os.path.join(folder, _AGENTS) for folder in self._snapshot.plan.folders]
        for folder in filter(None, [*folders, self._environment.user_path(_AGENTS)]):
            paths = filter(is_markdown, files_below(folder))
            names = (parse(self.text(path) or "").field("name") for path in paths)
            yield from (name for name in names if name and name.isprintable())

    @cached_property
    def _searched_files(self) -> list[str]:
        plan = self._snapshot.plan
        folders = list(plan.folders)
        for skill in self._snapshot.skills:
            is_own = skill.placement.root.scope in ("project", "user")
            if is_own and not plan.folder_of(skill.placement.directory):
                folders.append(skill.placement.directory)
        below = (path for folder in dict.fromkeys(folders) for path in files_below(folder))
        found = filter(is_searched, below)
        parents = (parent for folder in plan.folders for parent in project_lineage(folder)[1:])
        above = (os.path.join(parent, name) for parent in parents for name in INSTRUCTION_FILES)
        own = (path for path in above if os.path.isfile(path) and not os.path.islink(path))
        return list(dict.fromkeys([*found, *own]))
