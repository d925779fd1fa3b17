"""What a workspace is made from. It is quick to import, so that a server can start without more."""

from typing import NamedTuple

from skills_ls.index.boundary import UNBOUNDED, Boundary


class Inputs(NamedTuple):
    """What a host says of its workspace."""

    folders: tuple[str, ...] = ()
    """Real paths."""
    settings: tuple[tuple[str, object], ...] = ()
    """Unchecked layers, weakest first, each after the words that name it in a message."""
    trust_all: bool = False
    library: tuple[str, ...] | None = None
    """The folders to search for library skills; None for the whole workspace."""
    boundary: Boundary = UNBOUNDED
    files: tuple[str, ...] = ()
    """Real paths being worked on. The roots between a workspace folder and these count too."""
