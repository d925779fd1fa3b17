"""One skill as rules and editing features see it: its text, its files and its neighbours."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from skills_ls.assistants import PROFILES, Profile, readers
from skills_ls.assistants.model import Place, Prediction
from skills_ls.assistants.prediction import predict
from skills_ls.assistants.sidecar import with_sidecar
from skills_ls.config.settings import Settings
from skills_ls.index.bundle import Bundle
from skills_ls.index.placement import Placement
from skills_ls.index.snapshot import CatalogCut, Snapshot
from skills_ls.index.summary import Summary, summarize
from skills_ls.syntax.document import Document
from skills_ls.syntax.references import PathReference, find_path_references

_SHARED_ROOT = Place("project", ".agents/skills", ("skill",))
_LIBRARY_TARGETS = ("claude-code", "skills-cli")


@dataclass(frozen=True)
class Subject:
    document: Document
    """The newest text, which may be unsaved. The snapshot holds what is saved."""
    identity: str
    placements: tuple[Placement, ...]
    """Every route to it, the one in use first."""
    bundle: Bundle
    settings: Settings
    snapshot: Snapshot
    catalog_cut: Callable[[str], CatalogCut | None]
    """What the budget does to the active skill of this name."""
    project_has: Callable[[str], bool]
    """Whether its workspace folder has this relative path. Ask only before reporting one."""
    sidecar: str | None = None
    """The text of `agents/openai.yaml`, if the bundle has one."""

    @property
    def placement(self) -> Placement:
        return self.placements[0]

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

    @property
    def explicit_targets(self) -> tuple[Profile, ...]:
        return tuple(PROFILES[target] for target in self.settings.targets)

    @cached_property
    def targets(self) -> tuple[Profile, ...]:
        """The assistants that this skill is checked for."""
        if self.settings.targets:
            return self.explicit_targets
        ids = {profile.id for place in self.places for profile in readers(place)}
        ids = ids or {*(profile.id for profile in readers(_SHARED_ROOT)), *_LIBRARY_TARGETS}
        return tuple(profile for profile in PROFILES.values() if profile.id in ids)

    def prediction(self, profile: Profile) -> Prediction:
        if profile.id not in self._predictions:
            folder_name, file_name = self.placement.folder_name, self.places[0].file_name
            found = predict(profile, self.document, folder_name, file_name)
            if self.sidecar and profile.id == "codex":
                found = with_sidecar(found, self.sidecar)
            self._predictions[profile.id] = found
        return self._predictions[profile.id]

    @cached_property
    def _predictions(self) -> dict[str, Prediction]:
        return {}
