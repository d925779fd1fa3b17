"""How far links are followed when a command runs on files that someone else wrote."""

import os
from typing import NamedTuple

from skills_ls.text.paths import is_within


class Boundary(NamedTuple):
    """All are real paths. The default has no limit, as for serving the user's own skills."""

    given: tuple[str, ...] | None = None
    """What the command was asked about. Only here is text quoted or written."""
    projects: tuple[str, ...] = ()
    """The repositories around those paths. Their other skills are scanned for name clashes."""
    own_roots: tuple[str, ...] = ()
    """The skill roots of the user's home. A link directly in one is the user's own."""

    def holds(self, real: str) -> bool:
        return self.given is None or any(is_within(real, path) for path in self.given)

    def lets_scan_follow(self, link: str, target: str) -> bool:
        """A link in the given paths must stay in them, and any other in its project."""
        if self.holds(target) or self.is_own(link):
            return True
        if self.holds(link):
            return False
        return all(is_within(target, top) for top in self.projects if is_within(link, top))

    def is_own(self, link: str) -> bool:
        return link in self.own_roots or os.path.dirname(link) in self.own_roots


UNBOUNDED = Boundary()


def skipped(link: str) -> str:
    """The warning for a link that was not followed."""
    return f"{link} was skipped, as it is a link that leaves the paths given"
