"""The `compat` operation: what each assistant does with each saved skill."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from skills_ls.assistants import PROFILES, Reason
from skills_ls.ide.compatibility import Outlook, outlooks
from skills_ls.index.checked import CheckedSkill
from skills_ls.index.reach import mending
from skills_ls.index.snapshot import Snapshot
from skills_ls.operations.edited import EditedRequest
from skills_ls.operations.request import About, InvalidParams, Path, existing
from skills_ls.operations.results import AssistantVerdict, CompatResult, SkillCompat
from skills_ls.text.escape import well_formed
from skills_ls.workspace.checked_files import open_skill, saved_skill
from skills_ls.workspace.selection import skills_under
from skills_ls.workspace.state import Workspace


@dataclass(frozen=True)
class Compat(EditedRequest[CompatResult]):
    """What each assistant does with the skills at `location`, or with all."""

    location: Annotated[Path | None, About("a skill, or a folder of them", flag="")] = None
    _: KW_ONLY
    names: Annotated[Sequence[str], About("only the skills with these names", flag="")] = ()
    targets: Annotated[Sequence[str], About("only these assistants, by id", flag="")] = ()

    needs_library = True

    def run(self, workspace: Workspace) -> CompatResult:
        if unknown := [target for target in self.targets if target not in PROFILES]:
            raise InvalidParams(f"`targets` takes {', '.join(PROFILES)}, and not `{unknown[0]}`")
        lookups = self.lookups(workspace)
        snapshot = lookups.unrecorded
        if self.location is None:
            placements = (skill.placement for skill in snapshot.skills)
            paths = [placement.path for placement in placements if placement.root.kind == "skill"]
        else:
            (paths,) = skills_under(snapshot, [existing(self.location)]).values()
        if self.names:
            named = {path for name in self.names for path in _paths_named(snapshot, name)}
            paths = [path for path in paths if path in named]
        skills = (
            open_skill(path, lookups, lookups.document(path))
            if self.unsaved
            else saved_skill(snapshot, path)  # which keeps no file once it is judged
            for path in sorted(paths)
        )
        return {"skills": [_compat_of(checked, self.targets) for checked in skills]}


def compat_of(snapshot: Snapshot, path: str, targets: Sequence[str] = ()) -> SkillCompat:
    """For these assistants alone, or for all."""
    return _compat_of(saved_skill(snapshot, path), targets)


def _compat_of(skill: CheckedSkill, targets: Sequence[str]) -> SkillCompat:
    verdicts = {
        outlook.profile.id: _verdict(
            skill, outlook, bool(targets) or outlook.profile in skill.targets
        )
        for outlook in outlooks(skill)
    }
    return {
        "name": skill.name,
        "location": well_formed(skill.placement.location),
        "assistants": {key: verdicts[key] for key in targets or verdicts},
    }


def _paths_named(snapshot: Snapshot, name: str) -> list[str]:
    own = name.rpartition(":")[2]  # a plugin's skill has its prefix only once it is installed
    skills = snapshot.named(name) or snapshot.in_folder_named(name)
    if not (skills := skills or snapshot.named(own) or snapshot.in_folder_named(own)):
        raise InvalidParams(f"no skill is named `{name}`")
    return [placement.path for skill in skills for placement in skill.placements]


def _verdict(skill: CheckedSkill, outlook: Outlook, is_target: bool) -> AssistantVerdict:
    profile, prediction, absence = outlook
    return {
        "title": profile.title,
        "target": is_target,
        "outcome": outlook.outcome,
        "verdict": prediction.verdict,
        "name": prediction.name and well_formed(prediction.name),
        "description": prediction.description and well_formed(prediction.description),
        "modelInvocable": prediction.model_invocable,
        "found": absence is None,
        "whyNotFound": well_formed(absence.message) if absence else None,
        "placeKnown": absence is None or absence.certain,
        "placeRemedy": well_formed(absence.remedy) if absence else None,
        "placeAction": mending(skill, profile) if absence else None,
        "reasons": [well_formed(_with_loss(reason)) for reason in prediction.reasons],
        "remedies": [well_formed(reason.remedy) for reason in prediction.reasons],
        "evidence": profile.evidence,
        "version": profile.version,
    }


def _with_loss(reason: Reason) -> str:
    if reason.effect == "altered" and reason.loses_every_field:
        return f"{reason.message}, so every field is lost"
    if reason.loses_restriction:
        return f"{reason.message}, so a restriction is lost"
    return reason.message
