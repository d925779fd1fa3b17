"""The one way for a rule to look outside its own file. Each question is recorded with its answer.

A file's diagnostics can change only if its text does, or if one of those answers does. So the
server asks the recorded questions again after a change, and rechecks just the files that differ.
"""

import os
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar, cast

from skills_ls.config.settings import Settings
from skills_ls.index.bundle import Bundle
from skills_ls.index.history import Departure, History
from skills_ls.index.listings import Overflow, overflows
from skills_ls.index.placement import Placement, Root
from skills_ls.index.plugins import Plugin
from skills_ls.index.snapshot import CatalogCut, Skill, Snapshot
from skills_ls.index.summary import Summary
from skills_ls.syntax.document import Document
from skills_ls.text.lines import BOM

About = TypeVar("About", bound=Hashable)
Answer = TypeVar("Answer")
CatalogCuts = Callable[[Snapshot, str], CatalogCut | None]

# More namesakes than this add nothing, and would make a check of them all quadratic.
_MOST_SKILLS = 50


class Disk(History, Protocol):
    """Reads by absolute path. In an editor, open buffers lie over the saved files."""

    def exists(self, path: str) -> bool: ...

    def is_folder(self, path: str) -> bool: ...

    def is_executable(self, path: str) -> bool: ...

    def real_path(self, path: str) -> str: ...

    def size(self, path: str) -> int:
        """In bytes; 0 for a file that is gone."""

    def document(self, path: str) -> Document:
        """One that cannot be read comes back with its fault."""

    def entries(self, folder: str) -> tuple[str, ...]:
        """The names of the folders and links in it."""

    def digest(self, path: str) -> str:
        """Equal for equal content, whatever a text's line ends. Empty if it cannot be read."""

    def bundle(self, skill_file: str) -> Bundle: ...


@dataclass
class Record:
    """The questions that one check asked."""

    of_skills: dict[tuple[Callable[[Snapshot, Any], object], Hashable], object] = field(
        default_factory=dict
    )
    """Each answer, by the function that gives it and that function's argument."""
    of_disk: dict[tuple[str, str], int] = field(default_factory=dict)
    """Each answer's hash, by the name of a method of `Disk` and a path."""

    def differs_in(self, snapshot: Snapshot) -> bool:
        answers = list(self.of_skills.items())
        return any(ask(snapshot, about) != answer for (ask, about), answer in answers)

    def differs_on(self, disk: Disk, may_have_changed: Callable[[str], bool]) -> bool:
        for (method, path), known in list(self.of_disk.items()):
            # A bundle is asked for by its skill's file, and changes with anything beside that.
            watched = os.path.dirname(path) if method == "bundle" else path
            if may_have_changed(watched) and _hash(getattr(disk, method)(path)) != known:
                return True
        return False


class Lookups:
    def __init__(self, snapshot: Snapshot, disk: Disk, catalog_cuts: CatalogCuts) -> None:
        self.record = Record()
        self.unrecorded = snapshot
        """For editing features, which are asked anew each time. Never for a rule."""
        self._disk = disk
        self._catalog_cuts = catalog_cuts
        self._derived: dict[Hashable, Any] = {}

    def derived(self, compute: Callable[["Lookups", About], Answer], about: About) -> Answer:
        """Worked out once, for all the files that are checked with these look-ups."""
        if (compute, about) not in self._derived:
            self._derived[compute, about] = compute(self, about)
        return cast("Answer", self._derived[compute, about])

    def exists(self, path: str) -> bool:
        return self._read("exists", path, self._disk.exists(path))

    def is_folder(self, path: str) -> bool:
        return self._read("is_folder", path, self._disk.is_folder(path))

    def real_path(self, path: str) -> str:
        return self._read("real_path", path, self._disk.real_path(path))

    def is_executable(self, path: str) -> bool:
        return self._read("is_executable", path, self._disk.is_executable(path))

    def size(self, path: str) -> int:
        return self._read("size", path, self._disk.size(path))

    def document(self, path: str) -> Document:
        return self._read("document", path, self._disk.document(path))

    def text(self, path: str) -> str | None:
        """None if the file is missing, too large or not UTF-8."""
        document = self.document(path)
        return None if document.fault else document.text.removeprefix(BOM)

    def entries(self, folder: str) -> tuple[str, ...]:
        return self._read("entries", folder, self._disk.entries(folder))

    def digest(self, path: str) -> str:
        return self._read("digest", path, self._disk.digest(path))

    def bundle(self, skill_file: str) -> Bundle:
        return self._read("bundle", skill_file, self._disk.bundle(skill_file))

    def departure(self, real_path: str) -> Departure | None:
        """How a file or a folder left, if git once had it. None for one that is there."""
        if self.exists(real_path):
            return None
        return self._read("departure", real_path, self._disk.departure(real_path))

    def was_named(self, real_path: str) -> bool:
        """Whether a skill, a command or an agent already named the path when it left."""
        return self._read("was_named", real_path, self._disk.was_named(real_path))

    def former_files(self, real_folder: str) -> tuple[str, ...]:
        """The files that git once had below the folder. `departure` says more of each."""
        return self._read("former_files", real_folder, self._disk.former_files(real_folder))

    def skill_at(self, real_path: str) -> Skill | None:
        return self._ask(Snapshot.at, real_path)

    def skill_in(self, real_folder: str) -> Placement | None:
        return self._ask(Snapshot.skill_in, real_folder)

    def plugins_around(self, real_folder: str) -> tuple[Plugin, ...]:
        """Those whose root is this folder or lies above it, the nearest first."""
        return self._ask(Snapshot.plugins_around, real_folder)

    def user_path(self, label: str) -> str | None:
        """Where a path such as `.codex/config.toml` in the home directory really is."""
        return self._ask(_user_path, label)

    def named(self, name: str) -> tuple[Skill, ...]:
        """Skills of any status, in order of precedence."""
        return self._ask(_named, name)

    def all_named(self, name: str) -> tuple[Skill, ...]:
        """The same, however many they are."""
        return self._ask(Snapshot.named, name)

    def plugins_named(self, name: str) -> tuple[Plugin, ...]:
        return self._ask(Snapshot.plugins_named, name)

    def files_named(self, stem: str) -> tuple[str, ...]:
        """The Markdown files of this name that may be a command or an agent."""
        return self._ask(Snapshot.files_named, stem)

    def is_crowded(self, real_folder: str) -> bool:
        return self._ask(Snapshot.is_crowded, real_folder)

    def in_folder_named(self, name: str) -> tuple[Skill, ...]:
        return self._ask(_in_folder_named, name)

    def described_like(self, summary: Summary) -> tuple[Skill, ...]:
        return self._ask(_described_like, summary)

    def catalog_cut(self, name: str) -> CatalogCut | None:
        """What the budget does to the active skill of this name."""
        return self._ask(self._catalog_cuts, name)

    def listing_overflow(self, real_path: str) -> Overflow | None:
        """The listing that passes an assistant's budget, if this skill is the one to be told."""
        return self._ask(_listing_overflow, real_path)

    def roots(self) -> tuple[Root, ...]:
        return self._ask(_roots, None)

    def workspace_folder(self, path: str | None) -> str | None:
        """The one that holds the path or, for None, the first."""
        return self._ask(_workspace_folder, path)

    def settings(self, folder: str | None) -> Settings:
        """Those of a workspace folder or, for None, of the workspace as a whole."""
        return self._ask(_settings, folder)

    def _ask(self, ask: Callable[[Snapshot, About], Answer], about: About) -> Answer:
        answer = self.record.of_skills[ask, about] = ask(self.unrecorded, about)
        return answer

    def _read(self, method: str, path: str, answer: Answer) -> Answer:
        self.record.of_disk[method, path] = _hash(answer)
        return answer


def _hash(answer: object) -> int:
    return hash((answer.text, answer.fault) if isinstance(answer, Document) else answer)


def _named(snapshot: Snapshot, name: str) -> tuple[Skill, ...]:
    return snapshot.named(name)[:_MOST_SKILLS]


def _in_folder_named(snapshot: Snapshot, name: str) -> tuple[Skill, ...]:
    return snapshot.in_folder_named(name)[:_MOST_SKILLS]


def _described_like(snapshot: Snapshot, summary: Summary) -> tuple[Skill, ...]:
    return snapshot.described_like(summary)[:_MOST_SKILLS]


def _listing_overflow(snapshot: Snapshot, real_path: str) -> Overflow | None:
    return overflows(snapshot).get(real_path)


def _roots(snapshot: Snapshot, _: None) -> tuple[Root, ...]:
    return snapshot.plan.roots


def _workspace_folder(snapshot: Snapshot, path: str | None) -> str | None:
    return snapshot.plan.folder_of(path) if path else next(iter(snapshot.plan.folders), None)


def _settings(snapshot: Snapshot, folder: str | None) -> Settings:
    return snapshot.plan.folders.get(folder or "", snapshot.plan.settings)


def _user_path(snapshot: Snapshot, label: str) -> str | None:
    first, _, rest = label.partition("/")
    folder = snapshot.plan.user_folders.get(first)
    return folder and os.path.join(folder, os.path.normpath(rest))
