"""A file as rules and editing features see it: its text, its settings and its look-ups."""

import os
from collections.abc import Mapping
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
from skills_ls.index.plugins import Plugin, Publication, part_paths, publications
from skills_ls.index.releases import PluginChange
from skills_ls.index.resolver import Resolver, home_project, projects_of
from skills_ls.index.skill_names import SkillNames
from skills_ls.index.snapshot import Snapshot
from skills_ls.index.summary import Summary, summarize
from skills_ls.spec.agents import AGENT_FIELDS
from skills_ls.spec.fields import COMMAND_FIELDS, FIELDS, Field
from skills_ls.spec.file_names import is_sample
from skills_ls.spec.manifests.format import Format
from skills_ls.syntax.document import Document
from skills_ls.syntax.json_tree import JsonError
from skills_ls.syntax.manifests import Manifest, manifest_of
from skills_ls.syntax.mentions import Mention
from skills_ls.syntax.references import (
    PathReference,
    find_explicit_references,
    find_path_references,
    find_project_paths,
)
from skills_ls.syntax.shaped import Shaped, shaped
from skills_ls.text.edits import Span
from skills_ls.text.paths import relative

_SHARED_ROOT = Place("project", ".agents/skills", ("skill",))
_COMMAND_READERS = tuple(profile for profile in PROFILES.values() if profile.reads_commands)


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
    """The file of the skill whose folder holds it, or the manifest that runs a script."""
    root: str = ""
    """The folder that a manifest's paths start from, or that a command's name does."""
    format: Format | None = None
    """A manifest's."""
    obeys_comments: bool = True
    """Whether its own `skills-ls: ignore` comments count."""
    plugin_changes: tuple[PluginChange, ...] = ()
    """Those for which a manifest gives the version. Only a comparison has any."""

    @property
    def explicit_targets(self) -> tuple[Profile, ...]:
        return tuple(PROFILES[target] for target in self.settings.targets)

    @cached_property
    def plugins(self) -> tuple[Plugin, ...]:
        """Those whose folder holds it, the nearest first."""
        return self.lookups.plugins_around(os.path.dirname(self.path))

    @cached_property
    def manifest(self) -> Manifest:
        return manifest_of(self.document.json)

    @cached_property
    def values(self) -> list[Shaped]:
        """Each value of a manifest with its shape; none if the file is not JSON."""
        if self.format is None or isinstance(root := self.document.json, JsonError):
            return []
        return list(shaped(root, self.format.shape))

    @cached_property
    def explicit_references(self) -> list[PathReference]:
        """Its links, and the files that it names after a folder variable."""
        return find_explicit_references(self.document)

    @cached_property
    def references(self) -> list[PathReference]:
        return find_path_references(self.document)

    @cached_property
    def paths(self) -> list[PathReference]:
        """Its references and, in a project's own file, the project's folders that it names."""
        if not self.home_project:
            return self.references
        return find_project_paths(self.document, self.references)

    @property
    def routes(self) -> tuple[Placement, ...]:
        """To the skill that it is, or that it belongs to."""
        skill = self.lookups.skill_at(self.owner) if self.owner else None
        return skill.placements if skill else ()

    @cached_property
    def home_project(self) -> str | None:
        """The project that keeps it for its own use, so that its paths may lead there."""
        is_in_sight = any(route.root.folder for route in self.routes)
        return home_project(self.path, self.routes) if is_in_sight else None

    @cached_property
    def resolver(self) -> Resolver:
        bundle = self.lookups.bundle(self.owner) if self.owner else None
        is_a_plugins = self.format is not None and self.format.role != "marketplace"
        nearest = next((plugin.root for plugin in self.plugins), None)
        return Resolver(
            file=self.path,
            exists=self.lookups.exists,
            skill=bundle.directory if bundle else None,
            plugin=self.root if is_a_plugins else nearest,
            projects=projects_of(
                self.path, self.lookups.workspace_folder(self.path), self.home_project
            ),
            is_projects_own=bool(self.home_project),
            bundle=bundle,
        )

    @cached_property
    def names(self) -> SkillNames:
        return SkillNames(self.lookups, self.lookups.real_path(self.path), self.document)

    @cached_property
    def mentions(self) -> list[Mention]:
        """Each name that may be a skill's, a command's or an agent's, with the look-alikes."""
        return list(self.names.candidates(Span(0, len(self.document.text))))

    @cached_property
    def own_path(self) -> str:
        """From its skill's folder, with forward slashes; without an owner, its name."""
        return relative(self.path, os.path.dirname(self.owner or self.path))

    @cached_property
    def is_sample(self) -> bool:
        """A bundled template, example, test or copied work, whose faults are no slips."""
        return self.kind == "bundled" and is_sample(self.own_path)


@dataclass(frozen=True, kw_only=True)
class CheckedSkill(CheckedFile):
    """A skill's own file, or a command or an agent."""

    identity: str
    """Its real path."""
    placements: tuple[Placement, ...]
    """Every route to it, the one in use first."""

    @property
    def placement(self) -> Placement:
        return self.placements[0]

    @property
    def routes(self) -> tuple[Placement, ...]:
        return self.placements

    @property
    def snapshot(self) -> Snapshot:
        """For editing features. A rule asks `lookups`, which records the question."""
        return self.lookups.unrecorded

    @cached_property
    def bundle(self) -> Bundle:
        if self.kind != "skill":  # it has no folder of its own, so no path can be judged
            return Bundle(self.placement.directory, complete=False)
        return self.lookups.bundle(self.placement.location)

    @cached_property
    def plugins(self) -> tuple[Plugin, ...]:
        return self.lookups.plugins_around(self.placement.directory)

    @cached_property
    def publications(self) -> dict[Profile, Publication]:
        """The assistants that get it through a manifest in the workspace."""
        if self.kind == "skill":
            return publications(self.plugins, self.placement.directory)
        holders = (p for p in self.plugins if self.root in part_paths([p], f"{self.kind}s"))
        plugin = next((plugin for plugin in holders if plugin.is_claudes), None)
        return {p: Publication(plugin, is_own=True) for p in _COMMAND_READERS if plugin}

    @cached_property
    def fields(self) -> Mapping[str, Field]:
        """Empty for another host's command or agent, whose fields we do not know."""
        if self.kind == "skill":
            return FIELDS
        if not self._usual_targets:
            return {}
        return AGENT_FIELDS if self.kind == "agent" else COMMAND_FIELDS

    @cached_property
    def sidecar(self) -> str | None:
        """The text of `agents/openai.yaml`, if the bundle has one."""
        if SIDECAR not in self.bundle.files:
            return None
        return self.lookups.text(self.bundle.absolute(SIDECAR))

    @cached_property
    def resolver(self) -> Resolver:
        directory, is_skill = self.placement.directory, self.kind == "skill"
        publishers = (publication.plugin for publication in self.publications.values())
        claudes_first = sorted(publishers, key=lambda plugin: not plugin.is_claudes)
        roots = (plugin.root for plugin in (*claudes_first, *self.plugins))
        location = self.placement.location
        return Resolver(
            file=location,
            exists=self.lookups.exists,
            skill=directory if is_skill else None,
            plugin=next(roots, self.placement.root.plugin_root),
            projects=projects_of(
                location, self.lookups.workspace_folder(directory), self.home_project
            ),
            is_projects_own=bool(self.home_project),
            bundle=self.bundle if is_skill else None,
        )

    def project_has(self, path: str) -> bool:
        """Whether this relative path is a file of the project around it."""
        target = self.resolver.find("project", path)
        return target is not None and target.base != self.placement.directory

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
    def own_references(self) -> list[PathReference]:
        """Those that may start at the skill's folder."""
        return [found for found in self.references if found.origin in (None, "skill")]

    @cached_property
    def targets(self) -> tuple[Profile, ...]:
        """The assistants that this skill is checked for."""
        if not self.settings.targets:
            return self._usual_targets
        if self.kind == "skill":
            return self.explicit_targets
        return tuple(profile for profile in self.explicit_targets if profile in self._usual_targets)

    @property
    def is_for_its_plugin_alone(self) -> bool:
        """Whether only a manifest says whom it is for."""
        return bool(self.publications) and not (self.settings.targets or self._readers_of_its_roots)

    def is_guest(self, profile: Profile) -> bool:
        """Whether it is a target only because it can read a manifest written for another."""
        if self.settings.targets or not (publication := self.publications.get(profile)):
            return False
        return not publication.is_own and profile not in self._readers_of_its_roots

    @cached_property
    def _readers_of_its_roots(self) -> set[Profile]:
        return {profile for place in self.places for profile in readers(place)}

    @cached_property
    def _usual_targets(self) -> tuple[Profile, ...]:
        if self.kind != "skill":
            is_claudes = (
                self.publications or os.path.basename(os.path.dirname(self.root)) == ".claude"
            )
            return _COMMAND_READERS if is_claudes else ()
        found = {*self._readers_of_its_roots, *self.publications}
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
        if self.kind != "skill":
            return Predictor(self.document, folder=self.kind)
        return Predictor(self.document, self.placement.folder_name, self.places[0].file_name)

    @cached_property
    def _predictions(self) -> dict[str, Prediction]:
        return {}
