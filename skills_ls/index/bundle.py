"""The files in a skill's folder, by relative path with forward slashes."""

import os
import posixpath
from dataclasses import dataclass
from functools import cached_property

from skills_ls.text.words import composed


@dataclass(frozen=True)
class Bundle:
    directory: str
    files: tuple[str, ...] = ()
    """Sorted, as spelt on disk, without the skill file itself."""
    folders: tuple[str, ...] = ()
    unentered: frozenset[str] = frozenset()
    """The folders whose content is unknown: links, dependencies, unreadable ones."""
    not_executable: frozenset[str] = frozenset()
    """Script files without the execute bit. Empty where the system has no such bit."""
    leaving: frozenset[str] = frozenset()
    """Links to files or folders outside the folder."""
    complete: bool = True

    def find(self, path: str) -> str | None:
        """The file or folder at a normalised, composed `path`, as spelt on disk."""
        return self._by_path.get(path)

    def find_any_case(self, path: str) -> str | None:
        return self.find(path) or self._by_folded_path.get(path.casefold())

    def absolute(self, path: str) -> str:
        return os.path.join(self.directory, *path.split("/"))

    def knows(self, path: str) -> bool:
        """Whether failing to find `path` proves that it does not exist."""
        if not self.complete or path.partition("/")[0] in ("..", ".", ""):
            return False
        while self.unentered and (path := posixpath.dirname(path)):
            if path in self.unentered:
                return False
        return True

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def twins(self) -> dict[str, str]:
        """For each path that differs from an earlier one only in case or Unicode form, that one."""
        first: dict[str, str] = {}
        pairs = ((path, first.setdefault(composed(path).lower(), path)) for path in self._paths)
        return {path: twin for path, twin in pairs if path != twin}

    @cached_property
    def _paths(self) -> tuple[str, ...]:
        return *self.files, *self.folders

    @cached_property
    def _hash(self) -> int:
        """Kept, since each file of a large bundle asks for it."""
        marks = self.unentered, self.not_executable, self.leaving, self.complete
        return hash((self.directory, self._paths, marks))

    @cached_property
    def _by_path(self) -> dict[str, str]:
        return {composed(path): path for path in self._paths}

    @cached_property
    def _by_folded_path(self) -> dict[str, str]:
        return {path.casefold(): spelt for path, spelt in self._by_path.items()}
