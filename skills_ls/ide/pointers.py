"""Finds the paths, in Markdown, manifests and hooks, that lead to a file or a folder."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import unquote

from skills_ls.ide.files import SCRIPT_SUFFIXES, Files
from skills_ls.index.owning_plugin import entries_in, plugin_of
from skills_ls.index.resolver import Resolver, Target, home_project, projects_of
from skills_ls.index.snapshot import Snapshot
from skills_ls.spec.limits import SKILL_FILE
from skills_ls.syntax.possible_paths import find_possible_paths
from skills_ls.syntax.references import PathReference, written_path
from skills_ls.text.edits import Span
from skills_ls.text.paths import is_within, lineage
from skills_ls.text.words import composed


class Pointer(NamedTuple):
    """A path in a file, resolved."""

    file: str
    reference: PathReference
    target: Target


def pointers(
    snapshot: Snapshot, files: Files, target: str, only_projects_own: bool = False
) -> Iterator[Pointer]:
    """Every path that leads to `target` or below it, and every path in a file below it.

    With `only_projects_own`, just those in a project's own skills, commands and agents.
    """
    word = composed(os.path.basename(target))
    # Editors tell their unsaved text by a file's suffix, so a script without one is not edited.
    scripts = (path for path in files.scripts() if path.endswith(SCRIPT_SUFFIXES))
    for path in (*files.searched_files(), *scripts):
        if only_projects_own and not _home_of(snapshot, path):
            continue
        text = files.text(path) or ""
        if not (is_within(path, target) or word in composed(unquote(text).replace("\\ ", " "))):
            continue
        for reference, found in _resolved(snapshot, files, path, text):
            end = found.path
            if not is_within(end, target) and is_within(real := files.real_path(end), target):
                # Through a linked root. A link that has a name of its own keeps it.
                end = real if word in reference.path.split("/") else end
            if is_within(path, target) or is_within(end, target):
                yield Pointer(path, reference, found._replace(path=end))


def owner_of(snapshot: Snapshot, path: str) -> str | None:
    """The folder of the innermost skill that holds `path`."""
    return next((f for f in lineage(path) if snapshot.at(os.path.join(f, SKILL_FILE))), None)


def _home_of(snapshot: Snapshot, path: str) -> str | None:
    if not snapshot.plan.folder_of(path):
        return None
    skill = snapshot.at(os.path.join(owner_of(snapshot, path) or "", SKILL_FILE))
    return home_project(path, skill.placements if skill else ())


def _resolved(
    snapshot: Snapshot, files: Files, path: str, text: str
) -> Iterator[tuple[PathReference, Target]]:
    """Each path in the file that leads somewhere. No two overlap."""
    covered = 0
    for reference, resolver in _candidates(snapshot, files, path, text):
        if reference.span.start < covered or not reference.path:
            continue
        # A variable leaves no doubt, so the path counts even if its file is yet to be written.
        is_certain = bool(reference.variable) and reference.origin != "project"
        target = resolver.resolve(reference)
        if target and (target.state == "found" or is_certain):
            covered = reference.span.end
            yield reference, target


def _candidates(
    snapshot: Snapshot, files: Files, path: str, text: str
) -> list[tuple[PathReference, Resolver]]:
    """In order, each with the folders that it may start from."""
    plugin, home = plugin_of(path, files), _home_of(snapshot, path)
    resolver = Resolver(
        file=path,
        exists=files.exists,
        skill=owner_of(snapshot, path),
        plugin=plugin.root if plugin else None,
        projects=projects_of(path, snapshot.plan.folder_of(path), home),
        is_projects_own=bool(home),
    )
    entries = list(entries_in(path, files)) if path.endswith("marketplace.json") else []
    candidates = []
    for entry in entries:
        source = rf'"(?:source|path)"\s*:\s*"({re.escape(entry.source)})"'
        if entry.source and (written := re.compile(source).search(text, *entry.span)):
            span = Span(*written.span(1))
            reference = PathReference(span, written_path(entry.source), origin="plugin")
            candidates.append((reference, replace(resolver, plugin=entry.source_base)))
    for reference in find_possible_paths(path, text):
        holder = next((each for each in entries if each.span.touches(reference.span.start)), None)
        if holder is None:
            candidates.append((reference, resolver))
        elif holder.root:  # within a marketplace's entry, every path starts at that plugin
            in_plugin = reference._replace(origin="plugin")
            candidates.append((in_plugin, replace(resolver, plugin=holder.root)))
    return sorted(candidates, key=lambda candidate: candidate[0].span.start)
