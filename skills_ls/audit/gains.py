"""What skills can do that an older copy of them could not."""

import os
from collections.abc import Iterable

from skills_ls.audit.auditor import Auditor
from skills_ls.audit.results import (
    SkillAudit,
)
from skills_ls.index.boundary import Boundary
from skills_ls.index.snapshot import Plan, Snapshot


def gained(skills: Iterable[SkillAudit], *, now: str, before: str | None) -> list[SkillAudit]:
    """What is new in the skills below `now`, against an older copy of that folder."""
    auditor = Auditor(Snapshot(Plan(boundary=Boundary((before,) if before else ()))))
    changed: list[SkillAudit] = []
    for skill in skills:
        path = before and before + skill["location"][len(now) :]
        old = auditor.audit(path) if path and os.path.exists(path) else None
        known = {(power["kind"], power["detail"]) for power in old["powers"]} if old else set()
        powers = [p for p in skill["powers"] if (p["kind"], p["detail"]) not in known]
        unread = [file for file in skill["unread"] if not (old and file in old["unread"])]
        if powers or unread:
            changed.append({**skill, "powers": powers, "unread": unread})
    return changed
