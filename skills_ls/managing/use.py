"""Gives each use in an assistant's logs to one of the user's skills."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from skills_ls.assistants import Profile
from skills_ls.disk.environment import Environment
from skills_ls.managing.overview import Overview, Row
from skills_ls.text.words import composed
from skills_ls.usage.logs import read_logs
from skills_ls.usage.records import Use


class Tally(NamedTuple):
    model: int = 0
    user: int = 0
    last: datetime | None = None

    def plus(self, use: Use) -> "Tally":
        last = max(self.last or use.time, use.time)
        if use.by == "model":
            return self._replace(model=self.model + 1, last=last)
        return self._replace(user=self.user + 1, last=last)


class Usage(NamedTuple):
    """What one assistant's logs say."""

    since: datetime
    tallies: dict[str, Tally]
    """Of the skills that were used, by identity."""
    skipped_records: int
    skipped_logs: int


def usage_of(overview: Overview, environment: Environment) -> dict[Profile, Usage]:
    """An assistant that has no readable log is left out."""
    usages, by_path = {}, _by_path(overview.rows)
    for profile in overview.assistants:
        reading = read_logs(profile.id, environment)
        if reading.since is None:
            continue
        by_name = _by_name(overview.rows, profile)
        tallies: dict[str, Tally] = {}
        for use in reading.uses.values():
            # A path may be of a skill that has moved since, or of another checkout of the project.
            if identity := by_path.get(use.path) or by_name.get(composed(use.name)):
                tallies[identity] = tallies.get(identity, Tally()).plus(use)
        usages[profile] = Usage(
            reading.since, tallies, reading.skipped_records, reading.skipped_logs
        )
    return usages


def day(time: datetime) -> str:
    return time.astimezone().date().isoformat()


def _by_path(rows: Sequence[Row]) -> dict[str, str]:
    return {
        path: row.skill.identity
        for row in rows
        for path in (row.skill.identity, *(route.path for route in row.skill.placements))
    }


def _by_name(rows: Sequence[Row], profile: Profile) -> dict[str, str]:
    """Of the skills that a name may mean, the one that the assistant would take today."""

    def distance(row: Row) -> int:
        return {"shadowed": 1, "dropped": 1, "not-found": 2}.get(row.cells[profile].state, 0)

    claims = sorted(
        (distance(row), rank, place, composed(name), row.skill.identity)
        for place, row in enumerate(rows)
        for rank, name in _names(row, profile)
    )
    return {name: identity for *_, name, identity in reversed(claims)}


def _names(row: Row, profile: Profile) -> Iterator[tuple[int, str]]:
    """Each after its rank. A plugin's skill also answers without its prefix."""
    skill, standing = row.skill, row.cells[profile].standing
    plugin = standing.member.plugin if standing else skill.placement.root.plugin
    prefix = f"{plugin}:" if plugin else ""
    declared = [skill.name, *([standing.entry.name] if standing else [])]
    folders = [route.folder_name for route in skill.placements if route.root.kind == "skill"]
    goes_by_folder = profile.switch and profile.switch.goes_by_folder
    for rank, names in enumerate([folders, declared] if goes_by_folder else [declared, folders]):
        for name in names:
            yield rank, prefix + name.removeprefix(prefix)
            yield rank + 2, name.removeprefix(prefix)
