"""A file as rules and editing features see it: its text, its settings and its look-ups."""

import os
from dataclasses import dataclass
from functools import cached_property

from skills_ls.assistants import PROFILES, Profile, readers
from skills_ls.assistants.model import Place, Prediction
from skills_ls.assistants.prediction import Predictor
from skills_ls.assistants.sidecar import SIDECAR, with_sidecar
from skills_ls.config.settings import Settings
from skills_ls.index.bundle import Bundle
from skills_ls.index.kinds import FileKind
from skills_ls.index.lookups import Lookups
from skills_ls.index.placement import Placement
from skills_ls.index.snapshot import Snapshot
from skills_ls.index.summary import Summary, summarize
from skills_ls.syntax.document import Document
from skills_ls.syntax.references import PathReference, find_path_references

_SHARED_ROOT = Place("project", ".agents/skills", ("skill",))


@dataclass(frozen=True, kw_only=True)
class CheckedFile:
    """A file of any kind."""

    path: str
    kind: FileKind
    document: Document
    """The newest text, which may be unsaved. The look-ups know other skills as saved."""
    settings: Settings
    lookups: Lookups
    owner: str | None = None
    """The file of the skill whose folder holds it."""
    obeys_comments: bool = True
    """Whether its own `skills-ls: ignore` comments count."""

    @property
    def explicit_targets(self) -> tuple[Profile, ...]:
        return tuple(PROFILES[target] for target in self.settings.targets)


@dataclass(frozen=True, kw_only=True)
class Subject(CheckedFile):
    """A skill's own file."""

    identity: str
    """Its real path."""
    placements: tuple[Placement, ...]
    """Every route to it, the one in use first."""

    @property
    def placement(self) -> Placement:
        return self.placements[0]

    @property
    def snapshot(self) -> Snapshot:
        """For editing features. A rule asks `lookups`, which records the question."""
        return self.lookups.unrecorded

    @cached_property
    def bundle(self) -> Bundle:
        return self.lookups.bundle(self.placement.location)

    @cached_property
    def sidecar(self) -> str | None:
        """The text of `agents/openai.yaml`, if the bundle has one."""
        if SIDECAR not in self.bundle.files:
            return None
        return self.lookups.text(os.path.join(self.bundle.directory, *SIDECAR.split("/")))

    def project_has(self, path: str) -> bool:
        """Whether its workspace folder has this relative path."""
        project = self.lookups.workspace_folder(self.placement.directory)
        if project is None or project == self.placement.directory:
            return False
        return self.lookups.exists(os.path.normpath(os.path.join(project, path)))

    @cached_property
    def summary(self) -> Summary:
        return summarize(self.document)

    @cached_property
    def name(self) -> str:
        return self.placement.name_for(self.summary)

    @cached_property
    def places(self) -> tuple[Place, ...]:
        return tuple(placement.place() for placement in self.placements)

    @cached_property
    def references(self) -> list[PathReference]:
        return find_path_references(self.document)

    @cached_property
    def targets(self) -> tuple[Profile, ...]:
        """The assistants that this skill is checked for."""
        if self.settings.targets:
            return self.explicit_targets
        found = {profile for place in self.places for profile in readers(place)}
        if not found:
            found = {*readers(_SHARED_ROOT), *(p for p in PROFILES.values() if p.is_library_target)}
        return tuple(profile for profile in PROFILES.values() if profile in found)

    def prediction(self, profile: Profile) -> Prediction:
        if profile.id not in self._predictions:
            found = self._predictor.predict(profile)
            if profile.reads_sidecar and self.sidecar:
                found = with_sidecar(found, self.sidecar)
            self._predictions[profile.id] = found
        return self._predictions[profile.id]

    @cached_property
    def _predictor(self) -> Predictor:
        return Predictor(self.document, self.placement.folder_name, self.places[0].file_name)

    @cached_property
    def _predictions(self) -> dict[str, Prediction]:
        return {}
