"""What git once had, and where it went. `disk/history.py` finds out, and rules ask `lookups`."""

from typing import NamedTuple, Protocol


class Departure(NamedTuple):
    """How a file or a folder left its place."""

    commit: str | None
    """Abbreviated. None if the change is not committed yet."""
    moved_to: str | None
    """The absolute path that it has now, after all later moves. None if it was deleted."""
    has_namesake: bool = False
    """Another path ends the same way, as `web/src/a.ts` does for `src/a.ts`."""

    @property
    def when(self) -> str:
        """To end a sentence with."""
        return f"in commit {self.commit}" if self.commit else "since the last commit"


class History(Protocol):
    """By real, absolute path. Where git cannot tell, the answer is that it never had the path."""

    def departure(self, path: str) -> Departure | None:
        """For a path that is not on the disk. None too if git ignores it, as it does an output."""

    def was_named(self, path: str) -> bool:
        """Whether a skill, a command or an agent already named the path when it left."""

    def former_files(self, folder: str) -> tuple[str, ...]:
        """The files below the folder that a commit or a staged change took away, in order."""
