"""What every reader of a log gives."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal, NamedTuple

Invoker = Literal["model", "user"]
_PLAUSIBLE_YEARS = range(2000, 3000)


class Use(NamedTuple):
    key: Hashable
    """The same for every record of this use, also in a fork of the conversation."""
    by: Invoker
    time: datetime
    name: str
    """As the log has it, which may be the name of the skill's folder."""
    path: str = ""
    """Of its SKILL.md, where the log says."""


@dataclass
class Reading:
    """What one assistant's logs have shown so far."""

    uses: dict[Hashable, Use] = field(default_factory=dict)
    since: datetime | None = None
    """When the oldest log begins. None until one could be read."""
    skipped_records: int = 0
    skipped_logs: int = 0

    def add(self, use: Use) -> None:
        self.uses[use.key] = use

    def covers(self, start: datetime) -> None:
        self.since = min(self.since or start, start)


class UnknownShape(ValueError):
    """A record that is about a use, but does not say it in a way that we know."""


def time_of(written: object) -> datetime:
    """From ISO 8601, or from milliseconds since 1970."""
    time = None
    with suppress(ValueError, OverflowError, OSError):
        if isinstance(written, str):
            time = datetime.fromisoformat(written).astimezone(UTC)
        elif isinstance(written, int | float):
            time = datetime.fromtimestamp(written / 1000, UTC)
    if time is None or time.year not in _PLAUSIBLE_YEARS:
        raise UnknownShape
    return time


def folder_name(skill_file: str) -> str:
    """The log may come from a system with other separators."""
    return skill_file.replace("\\", "/").rpartition("/")[0].rpartition("/")[2]
