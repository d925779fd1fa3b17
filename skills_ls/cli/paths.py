"""Turns the paths of a command line into files, without following a stranger's link out."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from skills_ls.cli.arguments import UsageError
from skills_ls.cli.opening import scanned
from skills_ls.cli.terminal import complain, shown_path
from skills_ls.disk.boundary import draw_boundary, leaves, own_roots
from skills_ls.disk.environment import Environment
from skills_ls.disk.inputs import Inputs
from skills_ls.disk.plan import PROJECT_FILE
from skills_ls.disk.repository import possible_plugin_roots, project_lineage
from skills_ls.index.boundary import Boundary, skipped
from skills_ls.spec.file_names import is_markdown, is_nearly_skill_file
from skills_ls.spec.limits import SKILL_FILE, is_skill_file
from skills_ls.spec.manifests import MANIFEST_PATHS
from skills_ls.spec.roots import SERVED_PROJECT_ROOTS
from skills_ls.text.paths import is_within, lineage
from skills_ls.workspace.selection import others_under, skills_under
from skills_ls.workspace.state import Workspace


class Selection(NamedTuple):
    workspace: Workspace
    files: list[str]
    all_found: bool
    """False if a path that should hold skills has none."""


def open_paths(
    inputs: Inputs,
    written: Sequence[str],
    *,
    with_other_files: bool = False,
    may_be_empty: bool = False,
) -> Selection:
    """The skill files under the paths, or else the workspace. Its plan has their boundary.

    Other files are manifests, commands, agents and misplaced skills.
    """
    environment = Environment.current()
    named = _named_paths(written, inputs, environment) if written else list(inputs.folders)
    meanings = {path: _meant_by(path, with_other_files) for path in named}
    paths = [path for meant in meanings.values() for path in meant]
    searched = tuple(dict.fromkeys(map(_folder_to_search, paths)))
    outside = (path for path in searched if not any(is_within(path, f) for f in inputs.folders))
    folders = tuple(dict.fromkeys([*inputs.folders, *(_project_of(p) or p for p in outside)]))
    repositories = (project_lineage(folder)[-1] for folder in folders)
    boundary = draw_boundary(searched, repositories, environment)
    inputs = inputs._replace(folders=folders, library=searched, boundary=boundary)
    workspace = scanned(inputs)

    # The scan has warned of each file that is a link out.
    snapshot, inside = workspace.snapshot, [path for path in paths if not leaves(boundary, path)]
    selected = skills_under(snapshot, inside)
    for path, others in others_under(snapshot, inside).items() if with_other_files else ():
        selected[path] += others
    # A hook names every `skill.md`, and the scan takes those without skills for documents.
    empty = [
        path
        for path, meant in meanings.items()
        if all(selected.get(each) == [] for each in meant)
        and not (may_be_empty or _names_skill_file(path))
    ]
    for path in empty:
        complain(f"no skills under {shown_path(path)}: a skill is a folder with a {SKILL_FILE}")
    files = sorted({file for files in selected.values() for file in files})
    return Selection(workspace, files, all_found=not empty)


def is_related(path: str) -> bool:
    """By names alone, whether a file may belong to a skill or a plugin."""
    path = os.path.abspath(path)
    steps = path.split(os.sep)
    if ".claude" in steps or "skills" in steps[-2:] or is_nearly_skill_file(steps[-1]):
        return True
    return _names_skill_file(path) or bool(_skill_above(path) or _plugin_files_above(path))


def foreign_link(path: str, inputs: Inputs, environment: Environment) -> str | None:
    """The first link on the way to an absolute path that leads out of the project that holds it.

    A shell's glob or a hook names such links unseen. Links above all projects are the user's own.
    """
    if os.path.realpath(path) == path:
        return None
    users = Boundary(own_roots=own_roots(environment))
    for step in reversed(list(lineage(path))):
        parent = os.path.realpath(os.path.dirname(step))
        link, target = os.path.join(parent, os.path.basename(step)), os.path.realpath(step)
        if link == target or users.is_own(link):
            continue
        holders = [_project_of(parent), *(f for f in inputs.folders if is_within(parent, f))]
        projects = [top for top in holders if top and not _holds_home(top, environment)]
        if projects and not is_within(target, max(projects, key=len)):
            return link
    return None


def _named_paths(written: Sequence[str], inputs: Inputs, environment: Environment) -> list[str]:
    for path in written:
        if not os.path.lexists(path):
            raise UsageError(f"{path} does not exist")
    paths = []
    for path in map(os.path.abspath, written):
        folder = path if os.path.isdir(path) else os.path.dirname(path)
        if link := foreign_link(folder, inputs, environment):
            complain(f"{skipped(shown_path(link))}; to go there, name its target", "warning")
        else:
            paths.append(path)
    return paths


def _holds_home(folder: str, environment: Environment) -> bool:
    return environment.home is not None and is_within(environment.home, folder)


def _folder_to_search(path: str) -> str:
    return os.path.realpath(path if os.path.isdir(path) else os.path.dirname(path))


def _names_skill_file(path: str) -> bool:
    return is_skill_file(os.path.basename(path)) and not os.path.isdir(path)


def _meant_by(path: str, with_other_files: bool) -> list[str]:
    """A bundled file stands for its skill, and a plugin's script for the manifests above it."""
    if os.path.isdir(path) or _names_skill_file(path):
        return [path]
    skill = _skill_above(path)
    if not with_other_files:
        return [skill or path]
    is_prompt = is_markdown(path) and not {"commands", "agents"}.isdisjoint(path.split(os.sep))
    manifests = [] if skill or is_prompt or path.endswith(".json") else _plugin_files_above(path)
    return [path, *filter(None, [skill]), *manifests]


def _skill_above(path: str) -> str | None:
    candidates = (os.path.join(folder, SKILL_FILE) for folder in lineage(os.path.dirname(path)))
    return next(filter(os.path.isfile, candidates), None)


def _plugin_files_above(path: str) -> list[str]:
    """The manifests and hooks of the nearest plugin or marketplace."""
    for folder in possible_plugin_roots(os.path.dirname(path)):
        places = (*MANIFEST_PATHS, "hooks/hooks.json")
        files = (os.path.join(folder, os.path.normpath(place)) for place in places)
        if found := list(filter(os.path.isfile, files)):
            return found
    return []


def _project_of(folder: str) -> str | None:
    """The nearest folder, from this one up, that looks like the top of a project."""
    for parent in lineage(folder):
        roots = (os.path.join(parent, *label.split("/")) for label in SERVED_PROJECT_ROOTS)
        marks = (os.path.join(parent, mark) for mark in (".git", PROJECT_FILE))
        if any(is_within(folder, root) for root in roots) or any(map(os.path.lexists, marks)):
            return parent
    return None
