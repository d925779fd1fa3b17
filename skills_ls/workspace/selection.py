"""Which skills, and which other files, a path means."""

import os
from collections.abc import Collection, Iterable

from skills_ls.disk.boundary import leaves
from skills_ls.disk.files import read_document
from skills_ls.disk.scan import is_mere_document
from skills_ls.index.kinds import PROMPTS, classify
from skills_ls.index.snapshot import Snapshot
from skills_ls.index.summary import summarize
from skills_ls.spec.limits import is_skill_file
from skills_ls.syntax.json_tree import JsonError
from skills_ls.text.paths import is_within, lineage
from skills_ls.workspace.checked_files import new_lookups

_FEW_PATHS = 50


def skills_under(snapshot: Snapshot, paths: Collection[str]) -> dict[str, list[str]]:
    """For each absolute path, the skill files at or below it, each by the same one route."""
    asked = _by_spelling(paths)
    selected: dict[str, list[str]] = {path: [] for path in paths}
    starts = tuple(asked)
    for identity, _, placements in snapshot.found:
        spellings = (os.path.normcase(each) for p in placements for each in (p.path, p.location))
        # With few paths, this spares most skills the walk through their parents.
        is_elsewhere = len(starts) < _FEW_PATHS and not any(s.startswith(starts) for s in spellings)
        if is_elsewhere or placements[0].root.kind != "skill":
            continue
        route, matched = None, set[str]()
        for placement in sorted(placements, key=lambda placement: placement.path != identity):
            for spelling in {placement.path, placement.location}:
                for step in lineage(os.path.normcase(spelling)):
                    if step in asked:
                        route = route or placement.path
                        matched.update(asked[step])
        for path in matched:
            selected[path].append(route or identity)
    for path, files in selected.items():
        if not files and _is_unscanned_skill(snapshot, path):
            files.append(path)
    return selected


def _is_unscanned_skill(snapshot: Snapshot, path: str) -> bool:
    """Whether this names a skill's file outright, in a folder that no scan enters."""
    if not is_skill_file(os.path.basename(path)) or not os.path.lexists(path):
        return False
    if leaves(snapshot.plan.boundary, path):
        return False
    return not is_mere_document(path, summarize(read_document(path)))


def audited_under(snapshot: Snapshot, paths: Collection[str]) -> list[str]:
    """The skill files, the commands that are served as skills, and what `beside_skills` finds."""
    files = {file for found in skills_under(snapshot, paths).values() for file in found}
    commands = (s.placement.path for s in snapshot.skills if s.placement.root.kind == "command")
    real = [os.path.realpath(path) for path in paths]
    files.update(file for file in commands if any(is_within(file, path) for path in real))
    return sorted({*files, *beside_skills(snapshot, paths, files)})


def beside_skills(snapshot: Snapshot, paths: Collection[str], skills: Iterable[str]) -> list[str]:
    """Commands and agents, and each plugin with none of `skills`, as its folder and a slash."""
    lookups, real = new_lookups(snapshot), [os.path.realpath(path) for path in paths]
    kinds = {file: classify(file, lookups) for file in other_files(snapshot, paths)}
    prompts = [file for file, found in kinds.items() if found and found.kind in PROMPTS]
    holders = {f for file in skills if is_skill_file(os.path.basename(file)) for f in lineage(file)}
    # A manifest that cannot be read declares no plugin, and must not pass for having none.
    unread = {
        found.root
        for file, found in kinds.items()
        if found and found.format and isinstance(lookups.document(file).json, JsonError)
    }
    roots = ({plugin.root for plugin in snapshot.plugins} | unread) - holders
    bare = (root for root in roots if any(is_within(root, path) for path in real))
    return [*prompts, *(os.path.join(root, "") for root in bare)]


def workspace_skills(snapshot: Snapshot) -> list[str]:
    selected = skills_under(snapshot, snapshot.plan.folders)
    return sorted({path for paths in selected.values() for path in paths})


def skills_outside_workspace(snapshot: Snapshot) -> list[str]:
    """The user's, and the project's above the workspace. Installed ones are their authors' work."""
    return [
        identity
        for identity, _, placements in snapshot.found
        if not snapshot.plan.folder_of(identity)
        and any(p.root.kind == "skill" and p.root.scope in ("project", "user") for p in placements)
    ]


def other_files(snapshot: Snapshot, folders: Collection[str]) -> list[str]:
    return sorted({path for paths in others_under(snapshot, folders).values() for path in paths})


def others_under(snapshot: Snapshot, paths: Collection[str]) -> dict[str, list[str]]:
    """For each absolute path, the manifests, commands, agents and misplaced files under it."""
    asked, lookups = _by_spelling(paths), new_lookups(snapshot)
    selected: dict[str, list[str]] = {path: [] for path in paths}
    for file in snapshot.other_files:
        holders = [path for step in lineage(os.path.normcase(file)) for path in asked.get(step, ())]
        if (
            holders
            and (found := classify(file, lookups))
            and found.kind != "skill"
            and not found.owner
        ):
            for path in holders:
                selected[path].append(file)
    return selected


def _by_spelling(paths: Collection[str]) -> dict[str, list[str]]:
    """The paths by their real paths, with the last link followed or not."""
    asked: dict[str, list[str]] = {}
    for path in paths:
        folder, name = os.path.split(path)
        for spelling in {os.path.realpath(path), os.path.join(os.path.realpath(folder), name)}:
            asked.setdefault(os.path.normcase(spelling), []).append(path)
    return asked
