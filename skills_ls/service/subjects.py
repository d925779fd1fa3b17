"""Gathers what rules and editing features need to know of one file."""

import os

from skills_ls.ide.cost import cost_line
from skills_ls.index.kinds import classify
from skills_ls.index.lookups import Disk, Lookups
from skills_ls.index.placement import Placement, Root
from skills_ls.index.snapshot import Snapshot
from skills_ls.index.subject import CheckedFile, Subject
from skills_ls.rules.registry import rules_for
from skills_ls.runtime import catalog
from skills_ls.service.disk_reader import DiskReader
from skills_ls.service.views import catalog_cut
from skills_ls.syntax.document import Document


def new_lookups(snapshot: Snapshot, disk: Disk | None = None) -> Lookups:
    return Lookups(snapshot, disk or DiskReader(snapshot.plan.boundary), catalog_cut)


def open_file(path: str, lookups: Lookups, document: Document | None = None) -> CheckedFile | None:
    """None for a file that no rule reads. Without `document`, it is read through the look-ups."""
    classified = classify(path, lookups)
    if classified is None or not rules_for(classified.kind):
        return None
    document = document or lookups.document(path)
    if classified.kind == "skill":
        return open_skill(path, lookups, document)
    return CheckedFile(
        path=path,
        kind=classified.kind,
        document=document,
        settings=lookups.settings(lookups.workspace_folder(path)),
        lookups=lookups,
        owner=classified.owner,
    )


def open_skill(path: str, lookups: Lookups, document: Document) -> Subject:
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
    return Subject(
        path=route.path,
        kind="skill",
        document=document,
        settings=lookups.settings(lookups.workspace_folder(route.path) or route.root.folder),
        lookups=lookups,
        identity=identity,
        placements=tuple(placements),
    )


def saved_subject(snapshot: Snapshot, path: str) -> Subject:
    lookups = new_lookups(snapshot)
    return open_skill(path, lookups, lookups.document(path))


def companions(file: CheckedFile) -> list[str]:
    """The files that are checked along with this one: for a skill, those in its folder."""
    if not isinstance(file, Subject) or file.settings.exclude.match(file.path):
        return []
    bundle = file.bundle
    paths = (os.path.join(bundle.directory, *path.split("/")) for path in bundle.files)
    return [path for path in paths if _belongs_to(file, path)]


def _belongs_to(skill: Subject, path: str) -> bool:
    """Not so a file of another skill that lies within this one's folder."""
    classified = classify(path, skill.lookups)
    if classified is None or not rules_for(classified.kind):
        return False
    return classified.owner == skill.placement.location


def cost_of(subject: Subject) -> str:
    entry = catalog.Entry(subject.name, subject.summary.pitch, subject.placement.location)
    return cost_line(subject, catalog.entry_text(entry))
