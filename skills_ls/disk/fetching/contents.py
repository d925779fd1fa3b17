"""What git repositories and archives have in common."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from skills_ls.disk.sources import SourceError
from skills_ls.spec import limits

CHUNK_BYTES = 1 << 20

Report = Callable[[str], None]
"""Takes a few words on the step in hand."""


class FetchedFile(NamedTuple):
    name: str
    """Unchecked."""
    kind: Literal["file", "executable", "folder", "link", "submodule"]
    size: int
    """As claimed."""
    chunks: Callable[[], Iterable[bytes]]


class Contents(NamedTuple):
    revision: str
    entries: Iterable[FetchedFile]
    """Those below the source's `path`, named from there."""
    has_backslashes: bool = False
    """Whether an archive parts its folders with them, as some Windows tools do."""


def require_within_limits(entries: int = 0, size: int = 0) -> None:
    if entries > limits.ARCHIVE_ENTRIES:
        raise SourceError(f"it has more than {limits.ARCHIVE_ENTRIES:,} entries")
    if size > limits.ARCHIVE_BYTES:
        raise SourceError(f"it is larger than {limits.ARCHIVE_BYTES >> 20} MiB unpacked")
