"""Gathers what rules and editing features need to know of one skill file."""

import os
from contextlib import suppress
from typing import NamedTuple

from skills_ls.assistants.sidecar import SIDECAR
from skills_ls.disk.boundary import leaves
from skills_ls.disk.bundles import list_bundle
from skills_ls.disk.files import read_saved, read_text
from skills_ls.ide.cost import cost_line
from skills_ls.index.boundary import UNBOUNDED, Boundary
from skills_ls.index.bundle import Bundle
from skills_ls.index.placement import Placement, Root
from skills_ls.index.snapshot import Snapshot
from skills_ls.index.subject import Subject
from skills_ls.runtime import catalog
from skills_ls.service.views import cuts_of
from skills_ls.syntax.document import Document


class Surroundings(NamedTuple):
    """All that a subject needs from the disk, besides its own text."""

    identity: str
    bundle: Bundle
    sidecar: str | None


def look_around(path: str, boundary: Boundary = UNBOUNDED) -> Surroundings:
    folder, name = os.path.split(path)
    bundle = list_bundle(os.path.realpath(folder), name)
    identity = os.path.join(bundle.directory, name)
    sidecar = None
    if SIDECAR in bundle.files and not leaves(boundary, os.path.join(folder, SIDECAR)):
        with suppress(OSError, UnicodeDecodeError):
            sidecar = read_text(os.path.join(folder, SIDECAR))
    return Surroundings(
        os.path.realpath(path) if os.path.islink(path) else identity, bundle, sidecar
    )


def saved_subject(snapshot: Snapshot, path: str, parsed: Document | None = None) -> Subject:
    around = look_around(path, snapshot.plan.boundary)
    return make_subject(snapshot, path, parsed or read_saved(path).document, around)


def make_subject(
    snapshot: Snapshot, path: str, document: Document, around: Surroundings
) -> Subject:
    """`path` picks the route, of several, whose folder name and settings apply."""
    directory = around.bundle.directory
    folder = snapshot.plan.folder_of(directory)
    if skill := snapshot.at(around.identity):
        placements = sorted(
            skill.placements,
            key=lambda p: (p.path != path, p.directory != directory, p != skill.placement),
        )
    else:  # not saved yet, or outside all that is scanned
        root = Root(folder or directory, "library", folder=folder, trusted=False)
        placements = [Placement(os.path.join(directory, os.path.basename(path)), directory, root)]
    project = None if folder == directory else folder
    return Subject(
        document,
        skill.identity if skill else around.identity,
        tuple(placements),
        around.bundle,
        snapshot.plan.settings_for(placements[0]),
        snapshot,
        lambda name: cuts_of(snapshot).get(name),
        lambda path: bool(project) and os.path.lexists(os.path.join(project or "", path)),
        around.sidecar,
    )


def cost_of(subject: Subject) -> str:
    entry = catalog.Entry(subject.name, subject.summary.pitch, subject.placement.location)
    return cost_line(subject, catalog.entry_text(entry))
