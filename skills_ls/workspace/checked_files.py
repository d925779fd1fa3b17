"""Gathers what rules and editing features need to know of one file."""

import os
import posixpath

from skills_ls.disk.reader import DiskReader
from skills_ls.ide.cost import cost_line
from skills_ls.index.checked import CheckedFile, CheckedSkill
from skills_ls.index.kinds import PROMPTS, classify, paths_in_plugin
from skills_ls.index.lookups import Disk, Lookups
from skills_ls.index.placement import Placement, Root
from skills_ls.index.snapshot import Snapshot
from skills_ls.runtime import catalog
from skills_ls.spec.file_names import BINARY_SUFFIXES
from skills_ls.spec.limits import is_skill_file
from skills_ls.syntax.document import Document
from skills_ls.workspace.views import catalog_cut, entries_of


def new_lookups(snapshot: Snapshot, disk: Disk | None = None) -> Lookups:
    return Lookups(snapshot, disk or DiskReader(snapshot.plan.boundary), catalog_cut)


def open_file(path: str, lookups: Lookups, document: Document | None = None) -> CheckedFile | None:
    """None for a file that no rule reads. Without `document`, it is read through the look-ups."""
    if (classified := classify(path, lookups)) is None:
        return None
    kind, owner, root, format = classified
    document = document or (
        _bundled(path, lookups) if kind in ("bundled", "script") else lookups.document(path)
    )
    if kind == "skill":
        return open_skill(path, lookups, document)
    folder = lookups.workspace_folder(path)
    settings = lookups.settings(folder)
    if kind not in PROMPTS:
        return CheckedFile(
            path=path,
            kind=kind,
            document=document,
            settings=settings,
            lookups=lookups,
            owner=owner,
            root=root,
            format=format,
        )
    place = Root(root, "library", kind="command", folder=folder, trusted=False)
    return CheckedSkill(
        path=path,
        kind=kind,
        document=document,
        settings=settings,
        lookups=lookups,
        root=root,
        identity=path,
        placements=(Placement(path, os.path.dirname(path), place),),
    )


def _bundled(path: str, lookups: Lookups) -> Document:
    """A file that is no text counts as empty, so that only its name is checked."""
    if path.lower().endswith(BINARY_SUFFIXES):
        return Document("")
    document = lookups.document(path)
    return Document("") if "\0" in document.text else document


def open_skill(path: str, lookups: Lookups, document: Document) -> CheckedSkill:
    """`path` picks the route, of several, whose folder name and settings apply."""
    directory = lookups.real_path(os.path.dirname(path))
    location = os.path.join(directory, os.path.basename(path))
    identity = location if lookups.skill_at(location) else lookups.real_path(location)
    if saved := lookups.skill_at(identity):
        identity = saved.identity
        placements = sorted(
            saved.placements,
            key=lambda p: (p.path != path, p.directory != directory, p != saved.placement),
        )
    else:  # not saved yet, or outside all that is scanned
        folder = lookups.workspace_folder(directory)
        root = Root(folder or directory, "library", folder=folder, trusted=False)
        placements = [Placement(location, directory, root)]
    route = placements[0]
    return CheckedSkill(
        path=route.path,
        kind="skill",
        document=document,
        settings=lookups.settings(lookups.workspace_folder(route.path) or route.root.folder),
        lookups=lookups,
        identity=identity,
        placements=tuple(placements),
    )


def saved_skill(snapshot: Snapshot, path: str) -> CheckedSkill:
    lookups = new_lookups(snapshot)
    return open_skill(path, lookups, lookups.document(path))


def companions(file: CheckedFile) -> list[str]:
    """The files in a skill's folder, but for those of the skills that lie within it.

    For a manifest, the scripts that it runs.
    """
    if file.kind == "manifest":
        return _scripts_of(file)
    if not isinstance(file, CheckedSkill) or file.settings.exclude.match(file.path):
        return []
    bundle = file.bundle
    skill_files = [path for path in bundle.files if is_skill_file(posixpath.basename(path))]
    inner = tuple(
        f"{folder}/"
        for folder in map(posixpath.dirname, skill_files)
        if folder
        and file.lookups.skill_in(os.path.join(bundle.directory, os.path.normpath(folder)))
    )
    own = (path for path in bundle.files if not path.startswith(inner) and path not in skill_files)
    prefix = os.path.join(bundle.directory, "")
    return [prefix + path.replace("/", os.sep) for path in own if path not in bundle.leaving]


def _scripts_of(manifest: CheckedFile) -> list[str]:
    lookups = manifest.lookups
    named = paths_in_plugin(manifest.document.text, manifest.root)
    files = (path for path in named if lookups.exists(path) and not lookups.is_folder(path))
    kinds = {path: classify(path, lookups) for path in files}
    return [path for path, found in kinds.items() if found and found.owner == manifest.path]


def cost_of(skill: CheckedSkill) -> str:
    entry = catalog.CatalogEntry(skill.name, skill.summary.pitch, skill.placement.location)
    saved = skill.snapshot.at(skill.identity)
    listed = saved and entries_of(skill.snapshot).get(saved.placement.location)
    if saved and saved.status == "active" and not catalog_cut(skill.snapshot, saved.name):
        listed = entry  # as it is being typed
    return cost_line(skill, catalog.entry_text(entry), listed and catalog.entry_text(listed))
