"""What skills can do that an older copy of them could not."""

import filecmp
import os
from collections.abc import Iterable

from skills_ls.audit.auditor import Auditor
from skills_ls.audit.results import Origin, SkillAudit, file_of, origin_of
from skills_ls.disk.files import read_bytes
from skills_ls.index.boundary import Boundary
from skills_ls.index.snapshot import Plan, Snapshot
from skills_ls.spec.limits import RESOURCE_BYTES
from skills_ls.text.paths import is_within


def gained(skills: Iterable[SkillAudit], *, now: str, before: str | None) -> list[SkillAudit]:
    """What is new in the skills below `now`, against an older copy of that folder.

    What could not be read counts if it has changed. What a plugin gained stands once.
    """
    older = _OlderCopy(now, before)
    changed: list[SkillAudit] = []
    listed_powers, listed_files = set[Origin](), set[str]()
    for skill in skills:
        new = older.missing_from_it(skill)
        powers = [power for power in new["powers"] if origin_of(skill, power) not in listed_powers]
        unread = [path for path in new["unread"] if file_of(skill, path) not in listed_files]
        listed_powers.update(origin_of(skill, p) for p in powers if p["path"].startswith("../"))
        listed_files.update(file_of(skill, path) for path in unread if path.startswith("../"))
        if powers or unread:
            changed.append({**skill, "powers": powers, "unread": unread})
    return changed


class _OlderCopy:
    def __init__(self, now: str, before: str | None) -> None:
        self._now, self._before = now, before
        self._auditor = Auditor(Snapshot(Plan(boundary=Boundary((before,) if before else ()))))

    def missing_from_it(self, skill: SkillAudit) -> SkillAudit:
        if (location := self._twin_of(skill["location"])) is None:
            return skill
        if os.path.exists(location):  # a power that only moved to another file is no gain
            known = {(p["kind"], p["detail"]) for p in self._auditor.audit(location)["powers"]}
            powers = [p for p in skill["powers"] if (p["kind"], p["detail"]) not in known]
        else:  # a new skill, though perhaps in an old plugin
            plugin = self._auditor.audit(os.path.join(os.path.dirname(location), ""))
            of_plugin = {(p["path"], p["kind"], p["detail"]) for p in plugin["powers"]}
            powers = [
                p for p in skill["powers"] if (p["path"], p["kind"], p["detail"]) not in of_plugin
            ]
        unread = [path for path in skill["unread"] if not self._has_same(file_of(skill, path))]
        return {**skill, "powers": powers, "unread": unread}

    def _twin_of(self, path: str) -> str | None:
        if self._before and is_within(path, self._now):
            return self._before + path[len(self._now) :]
        return None

    def _has_same(self, path: str, entered: tuple[str, ...] = ()) -> bool:
        """Of a file or a whole folder. Whatever cannot be compared differs."""
        if path == os.path.join(self._now, ".git"):  # the history itself, which no copy has
            return True
        real, twin = os.path.realpath(path), self._twin_of(path)
        real_twin = self._twin_of(real)
        if twin is None or real_twin is None or os.path.realpath(twin) != real_twin:
            return False
        try:
            if not os.path.isdir(real):
                return _have_same_content(real, real_twin)
            inner = (os.path.join(real, name) for name in os.listdir(real))
            return real in entered or all(self._has_same(each, (*entered, real)) for each in inner)
        except (OSError, RecursionError):
            return False


def _have_same_content(file: str, twin: str) -> bool:
    """But for the line ends, which git may change as it checks a file out."""
    if filecmp.cmp(file, twin, shallow=False):
        return True
    new, old = read_bytes(file, RESOURCE_BYTES), read_bytes(twin, RESOURCE_BYTES)
    return new == old.replace(b"\n", b"\r\n")
