"""Whether a name that nothing answers to was ever a skill's, a command's or an agent's.

A text may name what its reader has installed elsewhere, so a name is missing only on evidence.
"""

import os
import posixpath
from collections.abc import Container, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import product
from typing import Literal, NamedTuple, get_args

from skills_ls.assistants import PROFILES, PROJECT_ROOTS
from skills_ls.index.checked import CheckedFile
from skills_ls.index.history import Departure
from skills_ls.index.lookups import Lookups
from skills_ls.index.plugins import Plugin, part_paths
from skills_ls.spec.file_names import is_markdown
from skills_ls.spec.limits import SKILL_FILE
from skills_ls.text.paths import is_within, lineage, relative
from skills_ls.text.slips import meant_word
from skills_ls.text.words import composed

Kind = Literal["skill", "command", "agent", "workflow"]
"""A workflow is a script that Claude Code offers as a command."""

_KINDS: tuple[Kind, ...] = get_args(Kind)
_IN_A_PROJECT: tuple[tuple[Kind, str], ...] = (
    *(("skill", label) for label in PROJECT_ROOTS),
    *((kind, f".claude/{kind}s") for kind in _KINDS if kind != "skill"),
)
_BUILT_IN = frozenset(name for profile in PROFILES.values() for name in profile.reserved_names)


class Shelf(NamedTuple):
    """A folder that holds things of one kind."""

    kind: Kind
    folder: str


class Missing(NamedTuple):
    kind: Kind | None
    """What it was, or what it nearly is."""
    departure: Departure | None = None
    meant: str | None = None
    """Its new name, or the name that is a slip away. With its plugin's, if that was written."""


class MissingNames:
    """For the names in one file."""

    def __init__(self, file: CheckedFile) -> None:
        self._file, self._lookups = file, file.lookups

    def missing(self, name: str, kinds: Container[Kind], may_be_slip: bool) -> Missing | None:
        """None if something has the name, or if nothing shows that something should."""
        if name in _BUILT_IN or self._file.names.skill(name):
            return None
        prefix, _, own = name.partition(":")
        plugins = self._lookups.plugins_named(prefix) if own else ()
        if not plugins:
            prefix, own = "", name
            if self._lookups.in_folder_named(name) or self._lookups.files_named(name):
                return None
        shelves = self._lookups.derived(_shelves_of_named, prefix) if plugins else self._own_shelves
        wanted = [shelf for shelf in shelves if shelf.kind in kinds]
        found = self._departed(own, wanted)
        if not plugins:
            shelves = [*shelves, *self._users_shelves]
        if may_be_slip and not found:
            found = self._near(own, [shelf for shelf in shelves if shelf.kind in kinds])
        if plugins and not found:
            repeated = f"{prefix}-{own}"  # as `/ops:go` is written for `/ops:ops-go`
            is_there = any(repeated in self._names_on(shelf) for shelf in shelves)
            found = Missing(None, meant=repeated if is_there else None)
        if found is None or any(own in self._names_on(shelf) for shelf in shelves):
            return None
        if prefix and found.meant:
            is_in_plugin = any(found.meant in self._names_on(shelf) for shelf in shelves)
            return found._replace(meant=f"{prefix}:{found.meant}" if is_in_plugin else None)
        return found

    def former_names(self) -> set[str]:
        """All that git once had around the file. Some may be back."""
        return set[str]().union(*map(self._former_on, self._own_shelves))

    def _departed(self, name: str, shelves: list[Shelf]) -> Missing | None:
        for shelf in shelves:
            path = self._former_on(shelf).get(name)
            if not (path and (departure := self._lookups.departure(path))):
                continue
            new = departure.moved_to
            successor = self._name_at(shelf, new) if new else None
            return Missing(shelf.kind, departure, successor) if successor != name else None
        return None

    def _name_at(self, shelf: Shelf, path: str) -> str | None:
        """None for a file that is nothing of these kinds any more."""
        if os.path.basename(path) == SKILL_FILE:
            return composed(os.path.basename(os.path.dirname(path)))
        if not is_within(path, shelf.folder):
            return None
        declared = self._lookups.document(path).field("name") if shelf.kind == "agent" else None
        return declared or next(_names_of(shelf.kind, relative(path, shelf.folder)), None)

    def _near(self, name: str, shelves: list[Shelf]) -> Missing | None:
        for shelf in shelves:
            if self._lookups.is_crowded(shelf.folder):
                continue
            as_long = (each for each in self._names_on(shelf) if abs(len(each) - len(name)) <= 2)
            alike = (each for each in as_long if each.count(":") == name.count(":"))
            if meant := meant_word(name, sorted(alike)):
                return Missing(shelf.kind, meant=meant)
        return None

    def _former_on(self, shelf: Shelf) -> dict[str, str]:
        return self._lookups.derived(_former_on, shelf)

    def _names_on(self, shelf: Shelf) -> set[str]:
        return self._lookups.derived(_names_on, shelf)

    @cached_property
    def _own_shelves(self) -> list[Shelf]:
        """Those of the project, the plugin or the library that the file belongs to."""
        file, resolver = self._file, self._file.resolver
        in_projects = list(_project_shelves(resolver.projects))
        paths = (file.path, resolver.file)
        if any(is_within(path, shelf.folder) for shelf in in_projects for path in paths):
            return in_projects
        shelves = self._lookups.derived(_shelves_at, resolver.plugin) if resolver.plugin else []
        above = lineage(os.path.dirname(resolver.skill)) if resolver.skill else ()
        library = next((each for each in above if os.path.basename(each) == "skills"), None)
        return list(dict.fromkeys([*shelves, Shelf("skill", library)])) if library else shelves

    @cached_property
    def _users_shelves(self) -> list[Shelf]:
        folders = ((kind, self._lookups.user_path(f".claude/{kind}s")) for kind in _KINDS)
        return [Shelf(kind, folder) for kind, folder in folders if folder]


@lru_cache(maxsize=16)
def _project_shelves(projects: tuple[str, ...]) -> tuple[Shelf, ...]:
    return tuple(
        Shelf(kind, os.path.join(project, *label.split("/")))
        for project in projects
        for kind, label in _IN_A_PROJECT
    )


def _shelves_of_named(lookups: Lookups, name: str) -> list[Shelf]:
    return _shelves_of(lookups, lookups.plugins_named(name))


def _shelves_at(lookups: Lookups, root: str) -> list[Shelf]:
    return _shelves_of(lookups, (p for p in lookups.plugins_around(root) if p.root == root))


def _shelves_of(lookups: Lookups, plugins: Iterable[Plugin]) -> list[Shelf]:
    """A manifest may list each skill or file. Then the folder around them is the shelf."""
    shelves: dict[Shelf, None] = {}
    for plugin, kind in product(plugins, _KINDS):
        for path in (os.path.join(plugin.root, f"{kind}s"), *part_paths([plugin], f"{kind}s")):
            is_single = is_markdown(path) or lookups.skill_in(path)
            shelves[Shelf(kind, os.path.dirname(path) if is_single else path)] = None
    return list(shelves)


def _names_on(lookups: Lookups, shelf: Shelf) -> set[str]:
    """From the disk, as a check of one file has not scanned what lies beside it."""
    kind, folder = shelf
    if kind == "skill":  # a manifest may list the skill itself
        return set(map(composed, [*lookups.entries(folder), os.path.basename(folder)]))
    if not lookups.is_folder(folder):
        return set()
    listing = lookups.bundle(os.path.join(folder, SKILL_FILE))
    if kind == "workflow":
        return {posixpath.splitext(posixpath.basename(path))[0] for path in listing.files}
    names = set[str]()
    for path in filter(is_markdown, listing.files):
        names.update(_names_of(kind, path))
        if declared := lookups.document(listing.absolute(path)).field("name"):
            names.add(declared)
    return names


def _former_on(lookups: Lookups, shelf: Shelf) -> dict[str, str]:
    return _by_name(shelf, lookups.former_files(shelf.folder))


@lru_cache(maxsize=64)
def _by_name(shelf: Shelf, paths: tuple[str, ...]) -> dict[str, str]:
    """Cached, as each file on a shelf asks."""
    return {
        name: path for path in paths for name in _names_of(shelf.kind, relative(path, shelf.folder))
    }


def _names_of(kind: Kind, path: str) -> Iterator[str]:
    """What the file at this path from its shelf may be called, the usual name first."""
    folder, name = posixpath.split(composed(path))
    if kind == "skill":
        if name == SKILL_FILE and folder:
            yield posixpath.basename(folder)
    elif is_markdown(name) and name.lower() != "readme.md":
        names = [composed(path)[: -len(".md")].replace("/", ":"), name[: -len(".md")]]
        yield from names if kind == "command" else reversed(names)
