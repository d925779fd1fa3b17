"""The `compat` operation: what each assistant does with each saved skill."""

import os
from dataclasses import dataclass
from typing import Annotated

from skills_ls.ide.compatibility import Outlook, outlooks
from skills_ls.index.snapshot import Snapshot
from skills_ls.service.request import About, InvalidParams, Path, Request
from skills_ls.service.results import AssistantVerdict, CompatResult, SkillCompat
from skills_ls.service.selection import skills_under
from skills_ls.service.subjects import saved_subject
from skills_ls.service.workspace import Workspace
from skills_ls.text.escape import well_formed


@dataclass(frozen=True)
class Compat(Request[CompatResult]):
    """What each assistant does with the skills at `location`, or with all."""

    location: Annotated[Path | None, About("a skill, or a folder of them", flag="")] = None

    needs_library = True

    def run(self, workspace: Workspace) -> CompatResult:
        snapshot = self.view(workspace.snapshot)
        if self.location is None:
            placements = (skill.placement for skill in snapshot.skills)
            paths = [placement.path for placement in placements if placement.root.kind == "skill"]
        elif os.path.lexists(location := os.fspath(self.location)):
            paths = skills_under(snapshot, [location])[location]
        else:
            raise InvalidParams(f"`location` must exist, which {location} does not")
        return {"skills": [compat_of(snapshot, path) for path in sorted(paths)]}


def compat_of(snapshot: Snapshot, path: str) -> SkillCompat:
    subject = saved_subject(snapshot, path)
    return {
        "name": subject.name,
        "location": well_formed(subject.placement.location),
        "assistants": {outlook.profile.id: _verdict(outlook) for outlook in outlooks(subject)},
    }


def _verdict(outlook: Outlook) -> AssistantVerdict:
    profile, prediction, absence = outlook
    return {
        "title": profile.title,
        "verdict": prediction.verdict,
        "name": prediction.name and well_formed(prediction.name),
        "description": prediction.description and well_formed(prediction.description),
        "found": absence is None,
        "whyNotFound": well_formed(absence.message) if absence else None,
        "reasons": [well_formed(reason.message) for reason in prediction.reasons],
        "remedies": [well_formed(reason.remedy) for reason in prediction.reasons],
        "evidence": profile.evidence,
        "version": profile.version,
    }
