"""Draws the boundary around the paths that a command was given, and tests files against it."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress

from skills_ls.disk.environment import Environment
from skills_ls.disk.listings import is_link
from skills_ls.index.boundary import Boundary
from skills_ls.spec.roots import SERVED_USER_ROOTS


def draw_boundary(
    folders: Iterable[str], projects: Iterable[str], environment: Environment
) -> Boundary:
    """The real paths `folders`, and wherever the user's own links in them lead."""
    asked = Boundary(tuple(folders))
    roots = own_roots(environment)
    own_links = (link for root in roots for link in _links_at(root) if asked.holds(link))
    given = dict.fromkeys([*(asked.given or ()), *map(os.path.realpath, own_links)])
    return Boundary(tuple(given), tuple(projects), roots)


def own_roots(environment: Environment) -> tuple[str, ...]:
    """The skill roots of the user's home, as they are spelt and as they really are."""
    paths = (environment.user_path(label) for label in (*SERVED_USER_ROOTS, ".claude/commands"))
    roots = [path for path in paths if path and os.path.isdir(path)]
    return tuple(dict.fromkeys([*roots, *map(os.path.realpath, roots)]))


def leaves(boundary: Boundary, path: str) -> bool:
    """Whether opening `path` would follow a link out. Ask before any read or write for a check."""
    if boundary.given is None:
        return False
    real = os.path.realpath(path)
    return real != path and not boundary.holds(real)


def _links_at(root: str) -> Iterator[str]:
    """The root, which may be a link itself, and the links directly in it."""
    yield root
    with suppress(OSError), os.scandir(root) as entries:
        yield from (entry.path for entry in entries if is_link(entry))
