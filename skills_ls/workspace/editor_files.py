"""Other files as the editor sees them, for the length of one request."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from skills_ls.disk.environment import Environment
from skills_ls.disk.files import read_bytes
from skills_ls.disk.reader import DiskReader
from skills_ls.disk.repository import project_lineage
from skills_ls.disk.searching import files_below, names_in
from skills_ls.ide.files import is_script, is_searched
from skills_ls.index.checked import CheckedSkill
from skills_ls.index.lookups import Lookups
from skills_ls.index.resolver import claude_project
from skills_ls.index.snapshot import Skill, Snapshot
from skills_ls.index.summary import summarize
from skills_ls.spec.file_names import INSTRUCTION_FILES, is_markdown
from skills_ls.spec.limits import FILE_BYTES
from skills_ls.syntax.document import Document, parse
from skills_ls.text.edits import Move
from skills_ls.text.lines import BOM, LineIndex
from skills_ls.text.paths import is_within, lineage
from skills_ls.text.words import composed
from skills_ls.workspace.buffers import Buffer
from skills_ls.workspace.checked_files import new_lookups, saved_skill
from skills_ls.workspace.moves import moved_files, no_longer_ignored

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

    def entries(self, folder: str) -> list[str]:
        return names_in(folder)

    def searched_files(self) -> list[str]:
        return [*filter(is_searched, self._all_files), *self._instructions_above()]

    def scripts(self) -> list[str]:
        return [path for path in self._all_files if is_script(path) and self._serves_skills(path)]

    def lookups(self, snapshot: Snapshot) -> Lookups:
        def open_document(path: str) -> Document | None:
            opened = self.opened(path)
            return parse(opened.text) if opened else None

        return new_lookups(snapshot, DiskReader(open_documents=open_document))

    def as_saved(self, skill: Skill) -> CheckedSkill:
        return saved_skill(self._snapshot, skill.placement.path)

    def moved_files(self, move: Move) -> list[Move]:
        return moved_files(move)

    def no_longer_ignored(self, move: Move, files: Sequence[Move]) -> str | None:
        return no_longer_ignored(move, files, self._environment.variables)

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
    def _all_files(self) -> list[str]:
        plan = self._snapshot.plan
        folders = list(plan.folders)
        for skill in self._snapshot.skills:
            is_own = skill.placement.root.scope in ("project", "user")
            if is_own and not plan.folder_of(skill.placement.directory):
                folders.append(skill.placement.directory)
        below = (path for folder in dict.fromkeys(folders) for path in files_below(folder))
        return list(dict.fromkeys(below))

    def _instructions_above(self) -> list[str]:
        plan = self._snapshot.plan
        parents = {parent: None for top in plan.folders for parent in project_lineage(top)[1:]}
        outside = (parent for parent in parents if not plan.folder_of(parent))
        above = (os.path.join(parent, name) for parent in outside for name in INSTRUCTION_FILES)
        return [path for path in above if os.path.isfile(path) and not os.path.islink(path)]

    def _serves_skills(self, script: str) -> bool:
        snapshot, folder = self._snapshot, os.path.dirname(script)
        in_skill = any(map(snapshot.skill_in, lineage(folder)))
        return in_skill or bool(claude_project(script) or snapshot.plugins_around(folder))
