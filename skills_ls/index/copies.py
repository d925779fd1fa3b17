"""Compares two skills' folders as wholes, and says which files differ."""

import os
from typing import NamedTuple, Protocol

from skills_ls.index.bundle import Bundle
from skills_ls.index.shipping import is_litter
from skills_ls.spec.limits import NEVER_ENTERED, SKILL_FILE
from skills_ls.text.words import composed


class Contents(Protocol):
    """A rule's look-ups, or a `DiskReader`."""

    def bundle(self, skill_file: str) -> Bundle: ...

    def digest(self, path: str) -> str: ...

    def real_path(self, path: str) -> str: ...


class Comparison(NamedTuple):
    differs: tuple[str, ...]
    """The files that are not equal, or that one side lacks, by their path in the skill."""
    is_complete: bool
    """False if some files could not be listed or read. Those are not among `differs`."""

    @property
    def is_identical(self) -> bool:
        return self.is_complete and not self.differs


def compare_copies(contents: Contents, skill_file: str, other_file: str) -> Comparison:
    """Of the saved files. Line ends, a byte-order mark, caches and litter do not count."""
    bundles = contents.bundle(skill_file), contents.bundle(other_file)
    ours = _files(bundles[0]) | {SKILL_FILE: skill_file}
    theirs = _files(bundles[1]) | {SKILL_FILE: other_file}
    differs, is_complete = [], _is_all_listed(contents, *bundles)
    for path in sorted(ours.keys() | theirs.keys(), key=lambda path: (path != SKILL_FILE, path)):
        if path not in ours or path not in theirs:
            lacking = bundles[1] if path in ours else bundles[0]
            if lacking.knows(path):
                differs.append(path)
        elif contents.real_path(ours[path]) != contents.real_path(theirs[path]):
            digests = contents.digest(ours[path]), contents.digest(theirs[path])
            if not all(digests):
                is_complete = False
            elif digests[0] != digests[1]:
                differs.append(path)
    return Comparison(tuple(differs), is_complete)


def _files(bundle: Bundle) -> dict[str, str]:
    return {composed(path): bundle.absolute(path) for path in bundle.files if not is_litter(path)}


def _is_all_listed(contents: Contents, ours: Bundle, theirs: Bundle) -> bool:
    """A folder that was not entered is known only if both sides link to the same one."""
    unentered = ours.unentered | theirs.unentered
    unknown = (path for path in unentered if os.path.basename(path) not in NEVER_ENTERED)
    return (
        ours.complete
        and theirs.complete
        and all(
            contents.real_path(ours.absolute(path)) == contents.real_path(theirs.absolute(path))
            for path in unknown
        )
    )
