"""One repository's record of the paths that it has lost, as of one state of its HEAD and index.

git reads only its objects and its index here: it checks no signature, and converts no text.
"""

import os
import posixpath
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property

from skills_ls.disk.fetching.git_program import git_output
from skills_ls.disk.ignored import ignored_by_git
from skills_ls.disk.sources import SourceError
from skills_ls.index.history import Departure
from skills_ls.spec.limits import HISTORY_COMMITS
from skills_ls.text.words import composed

_STAGED = "staged"
"""Stands for a commit, where the change is only in the index."""
_MOST_MOVES = 10
_DIFF = ("-r", "-z", "--no-ext-diff", "--no-textconv", "--ignore-submodules")
_SHORT_COMMIT = 7
_PROMPT_FILES = [f":(glob)**/{kind}/**/*.md" for kind in ("skills", "commands", "agents")]


class GitRecord:
    """Paths are from the repository's top, with forward slashes. git is asked as late as can be."""

    def __init__(self, top: str, variables: Mapping[str, str]) -> None:
        self._top, self._variables = top, variables
        self._renames: dict[str, dict[str, str]] = {}
        self._departures: dict[str, Departure | None] = {}
        self._former_files: dict[str, tuple[str, ...]] = {}
        self._were_named: dict[str, bool] = {}

    def departure(self, path: str) -> Departure | None:
        if path not in self._departures:
            self._departures[path] = self._departure(path)
        return self._departures[path]

    def was_named(self, path: str) -> bool:
        if path not in self._were_named:
            commit = self.deletions.get(path) or self._lost_folders.get(path, _STAGED)
            before = "HEAD" if commit == _STAGED else f"{commit}^"
            # A text may count the path from a package, so only its end is looked for.
            ending = "/".join(path.split("/")[-2:])
            search = ("grep", "--no-textconv", "--no-recurse-submodules", "-lF", "-e", ending)
            self._were_named[path] = bool(self._ask(*search, before, "--", *_PROMPT_FILES))
        return self._were_named[path]

    def renames_since(self, commit: str) -> dict[str, str]:
        """The path that each moved file has in the index, by the one that it had."""
        return self._moves("diff-index", "--cached", commit)

    def former_files(self, folder: str) -> tuple[str, ...]:
        """As absolute paths. Kept, since each skill in the folder asks."""
        if folder not in self._former_files:
            prefix = f"{folder}/" if folder else ""
            lost = (path for path in self.deletions if path.startswith(prefix))
            gone = sorted(path for path in lost if path not in self._tracked)
            self._former_files[folder] = tuple(filter(None, map(self._absolute, gone)))
        return self._former_files[folder]

    @cached_property
    def deletions(self) -> dict[str, str]:
        """The commit that last took each file away, the newest first. A move counts too."""
        names = ("--no-renames", "--diff-filter=D", "--name-status")
        staged = self._fields("diff-index", "--cached", *_DIFF, *names, "HEAD", "--")
        deletions = dict.fromkeys(staged[1::2], _STAGED)
        commits = self._ask("rev-list", f"--max-count={HISTORY_COMMITS}", "HEAD", "--")
        fields = iter(self._fields("diff-tree", "--stdin", *_DIFF, *names, sent=commits))
        commit = ""
        for field in fields:  # each commit, and then a `D` and a path for each of its deletions
            if field == "D":
                deletions.setdefault(next(fields), commit)
            else:
                commit = field
        return deletions

    def _departure(self, path: str) -> Departure | None:
        if path in self._tracked or path in self._tracked_folders:
            return self._unstaged_departure(path)
        is_folder = path not in self.deletions
        if is_folder and path not in self._lost_folders:
            return None
        # What lies beyond a link or in a submodule is not this repository's to know.
        if any(folder in self._tracked for folder in _folders_above(path)):
            return None
        if self._is_ignored(path, is_folder):
            return None
        commit = self._lost_folders[path] if is_folder else self.deletions[path]
        return Departure(
            None if commit == _STAGED else commit[:_SHORT_COMMIT],
            self._absolute(self._followed(path)),
            self._has_namesake(path),
        )

    def _unstaged_departure(self, path: str) -> Departure | None:
        """The index has it, and the disk has not. In a sparse checkout, that is no loss."""
        files = [file for file in self._tracked if f"{file}/".startswith(f"{path}/")]
        if not all(self._tracked[file] for file in files):
            return None
        # git knows of no move yet, so a new file of the same name has to stand for one.
        by_name = {posixpath.basename(file): file for file in files}
        new = self._fields("ls-files", "-z", "--others", "--exclude-standard")
        twins = [file for file in new if posixpath.basename(file) in by_name]
        moves = {by_name[posixpath.basename(file)]: file for file in twins}
        moved_to = _destination(path, files, moves) if len(moves) == len(twins) else None
        return Departure(None, self._absolute(moved_to), self._has_namesake(path))

    def _followed(self, path: str) -> str | None:
        """Where the file or the folder is after all its moves."""
        for _ in range(_MOST_MOVES):
            if not (commit := self.deletions.get(path) or self._lost_folders.get(path)):
                return None
            files = [
                file
                for file, its_commit in self.deletions.items()
                if its_commit == commit and f"{file}/".startswith(f"{path}/")
            ]
            if not (moved := _destination(path, files, self._renames_in(commit))):
                return None
            if moved in self._tracked or moved in self._tracked_folders:
                return moved
            path = moved
        return None

    def _renames_in(self, commit: str) -> dict[str, str]:
        if commit not in self._renames:
            is_staged = commit == _STAGED
            found = self.renames_since("HEAD") if is_staged else self._moves("diff-tree", commit)
            self._renames[commit] = found
        return self._renames[commit]

    def _moves(self, command: str, *revision: str) -> dict[str, str]:
        rest = (*_DIFF, "--no-commit-id", "--diff-filter=R", "--name-status", *revision, "--")
        # A partial clone lacks the texts to compare, but knows which files are the same.
        fields = self._fields(command, "-M", "-l1000", *rest)
        fields = fields or self._fields(command, "-M100%", *rest)
        return dict(zip(fields[1::3], fields[2::3], strict=True))

    @cached_property
    def _tracked(self) -> dict[str, bool]:
        """Each file in the index, and whether the checkout should have it."""
        return {entry[2:]: entry[0] != "S" for entry in self._fields("ls-files", "-z", "-t")}

    @cached_property
    def _tracked_folders(self) -> set[str]:
        nearest = {file[: file.rfind("/") + 1] for file in self._tracked}
        return {folder for each in nearest for folder in _folders_above(each)}

    @cached_property
    def _lost_folders(self) -> dict[str, str]:
        """The commit that last took a file out of each folder."""
        commits: dict[str, str] = {}
        for file, commit in self.deletions.items():
            for folder in _folders_above(file):
                if folder in commits:
                    break
                commits[folder] = commit
        return commits

    def _has_namesake(self, path: str) -> bool:
        ending = f"/{path}"
        return any(each.endswith(ending) for each in (*self._tracked, *self._tracked_folders))

    def _is_ignored(self, path: str, is_folder: bool) -> bool:
        # A pattern such as `dist/` matches only what git can tell is a folder.
        asked = os.path.join(self._top, os.path.normpath(f"{path}/file" if is_folder else path))
        with suppress(SourceError, OSError):
            return bool(ignored_by_git(self._top, [asked], self._variables))
        return True

    def _absolute(self, path: str | None) -> str | None:
        return path and os.path.join(self._top, os.path.normpath(path))

    def _fields(self, *arguments: str, sent: bytes = b"") -> list[str]:
        return composed(self._ask(*arguments, sent=sent).decode(errors="replace")).split("\0")[:-1]

    def _ask(self, *arguments: str, sent: bytes = b"") -> bytes:
        """Empty if git is missing, fails or is slow."""
        with suppress(SourceError):
            return git_output(self._top, *arguments, given=self._variables, sent=sent)
        return b""


def _destination(path: str, files: list[str], moves: Mapping[str, str]) -> str | None:
    """Where a file went, or the folder that most of a folder's `files` went to."""
    if path in moves:
        return moves[path]
    folders = Counter(
        moves[file].removesuffix(file[len(path) :])
        for file in files
        if file in moves and moves[file].endswith(file[len(path) :])
    )
    return next((folder for folder, moved in folders.items() if moved * 2 > len(files)), None)


def _folders_above(path: str) -> Iterator[str]:
    """The nearest first."""
    while path := path.rpartition("/")[0]:
        yield path
