"""Writes a source's entries into a new folder, never outside it and never past the limits."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from skills_ls.disk.fetching.contents import FetchedFile, Report, require_within_limits
from skills_ls.disk.files import explain
from skills_ls.disk.sources import SourceError
from skills_ls.spec.limits import SKILL_FILE
from skills_ls.text.paths import is_within
from skills_ls.text.words import composed, shorten

_DEEPEST = 64
_LONGEST_LINK = 4096
_ROOTED = re.compile(r"[/\\]|[A-Za-z]:")
_STRAY_LINK = "it is a link that leads to nothing within the source"
# A `.git` folder would give its settings to any git command that is later run in the skill.
_SKIPPED = (".git", "__macosx")
_NOT_ON_WINDOWS = re.compile(
    r'[<>:"|?*\0-\x1f]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d|conin\$|conout\$) *(\.|$)|^git~\d$',
    re.IGNORECASE,
)


class LeftOut(NamedTuple):
    name: str
    why: str
    """A clause."""


class Unpacking(NamedTuple):
    left_out: list[LeftOut]
    has_skill: bool


def unpack(
    entries: Iterable[FetchedFile], folder: str, report: Report, *, for_review: bool = False
) -> Unpacking:
    """A copy `for_review` has all that an extractor would write. Raises SourceError or OSError."""
    listed, claimed = [], 0
    for entry in entries:
        listed.append(entry)
        require_within_limits(len(listed), claimed := claimed + entry.size)
    os.makedirs(folder)
    copy = _Copy(os.path.realpath(folder), skipped=() if for_review else _SKIPPED)
    for number, entry in enumerate(listed, 1):
        report(f"unpacking {number:,} of {len(listed):,}")
        copy.add(entry)
    copy.make_links()
    has_skill = any(path_parts(entry.name)[-1:] == [SKILL_FILE] for entry in listed)
    return Unpacking(copy.left_out, has_skill)


def path_parts(name: str) -> list[str]:
    """Windows tools write backslashes, and macOS writes Korean decomposed."""
    parts = [part for part in re.split(r"[/\\]", composed(name)) if part not in ("", ".")]
    if ".." in parts or _ROOTED.match(name):
        raise SourceError(f'its entry "{shorten(name, 200)}" would leave its folder')
    if len(parts) > _DEEPEST:
        raise SourceError(f"its folders are more than {_DEEPEST} levels deep")
    return parts


class _Copy:
    """Links are made last, when every folder exists, so nothing is ever written through one."""

    def __init__(self, folder: str, skipped: tuple[str, ...]) -> None:
        self.left_out: list[LeftOut] = []
        self._folder, self._skipped = folder, skipped
        self._links: dict[str, str] = {}
        self._made: set[str] = set()
        self._size = 0

    def add(self, entry: FetchedFile) -> None:
        parts = path_parts(entry.name)
        if not parts or any(part.lower() in self._skipped for part in parts):
            return
        path = os.path.join(self._folder, *parts)
        if os.name == "nt" and any(map(_NOT_ON_WINDOWS.search, parts)):
            self._leave_out(path, "Windows does not allow its name")
        elif entry.kind == "submodule":
            self._leave_out(path, "submodules are not fetched")
        else:
            try:
                self._write(entry, parts, path)
            except (FileExistsError, NotADirectoryError):
                self._leave_out(path, "another entry has taken its name")

    def make_links(self) -> None:
        made = []
        for path, target in self._links.items():
            # Judged by its text first, as Windows may make no links at all.
            end = os.path.normpath(os.path.join(os.path.dirname(path), target))
            if not target or _ROOTED.match(target) or not is_within(end, self._folder):
                self._leave_out(path, _STRAY_LINK)
                continue
            try:
                os.symlink(os.path.normpath(target), path)
                made.append(path)
            except (OSError, ValueError) as error:
                self._leave_out(path, f"it is a link that cannot be made ({explain(error)})")
        # Only now, as one link can change where another leads.
        for path in [path for path in made if not self._leads_inside(path)]:
            os.unlink(path)
            self._leave_out(path, _STRAY_LINK)

    def _write(self, entry: FetchedFile, parts: list[str], path: str) -> None:
        # The folders that a name implies count too.
        self._made.update("/".join(parts[: depth + 1]) for depth in range(len(parts)))
        require_within_limits(entries=len(self._made))
        os.makedirs(path if entry.kind == "folder" else os.path.dirname(path), exist_ok=True)
        if entry.kind == "link":
            target = b"".join(self._counted(entry)) if entry.size <= _LONGEST_LINK else b""
            self._links[path] = composed(target.decode(errors="replace"))
        elif entry.kind != "folder":
            mode = 0o777 if entry.kind == "executable" else 0o666
            with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                file.writelines(self._counted(entry))

    def _counted(self, entry: FetchedFile) -> Iterator[bytes]:
        for chunk in entry.chunks():
            self._size += len(chunk)
            require_within_limits(size=self._size)
            yield chunk

    def _leads_inside(self, link: str) -> bool:
        with suppress(OSError, RecursionError):
            return is_within(os.path.realpath(link, strict=True), self._folder)
        return False

    def _leave_out(self, path: str, why: str) -> None:
        name = path[len(self._folder) + 1 :].replace(os.sep, "/")
        self.left_out.append(LeftOut(name, why))
