"""Turns the flags and paths of a command line into a scanned workspace."""

import json
import os
from argparse import Namespace
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from skills_ls.assistants import PROJECT_ROOTS
from skills_ls.cli.arguments import UsageError
from skills_ls.cli.terminal import Progress, complain, shown_path
from skills_ls.disk.cache import OnRead
from skills_ls.disk.plan import PROJECT_FILE, Inputs
from skills_ls.service.params import InvalidParams
from skills_ls.service.selection import skills_under
from skills_ls.service.workspace import Workspace
from skills_ls.spec.limits import SKILL_FILE, is_skill_file
from skills_ls.text.paths import is_within, lineage

Result = TypeVar("Result")


def inputs_of(args: Namespace, flags: Mapping[str, object] | None = None) -> Inputs:
    for folder in args.workspace:
        if not os.path.isdir(folder):
            raise UsageError(f"{folder} is not a folder")
    try:
        settings = json.loads(args.settings or "{}")
    except (ValueError, RecursionError) as error:
        raise UsageError(f"--settings is not JSON ({error})") from error
    folders = tuple(dict.fromkeys(map(os.path.realpath, args.workspace or [os.curdir])))
    return Inputs(folders, (("--settings", settings), ("flags", flags)), args.trust)


def scanned(inputs: Inputs, on_read: OnRead | None = None) -> Workspace:
    workspace = Workspace(inputs, on_read=on_read)
    with Progress() as progress:
        workspace.refresh(progress=lambda found: progress.show(f"Finding skills: {found:,}"))
    return workspace


def served(args: Namespace) -> Workspace:
    """Library skills are never served, so the walk of the whole workspace is skipped."""
    return scanned(inputs_of(args)._replace(library=()))


def call(
    operation: Callable[[Workspace, object], Result],
    workspace: Workspace,
    args: Namespace,
    request: dict[str, object] | None = None,
) -> Result:
    folder = args.folder and os.path.abspath(args.folder)
    try:
        return operation(workspace, {**(request or {}), "folder": folder})
    except InvalidParams as error:
        raise UsageError(str(error)) from error


def open_paths(
    inputs: Inputs, written: Sequence[str], on_read: OnRead | None = None
) -> tuple[Workspace, list[str], bool]:
    """The workspace, the skill files under the paths, and whether every path had some."""
    for path in written:
        if not os.path.lexists(path):
            raise UsageError(f"{path} does not exist")
    paths = [_meant_by(os.path.abspath(path)) for path in written] or list(inputs.folders)
    searched = [os.path.realpath(p if os.path.isdir(p) else os.path.dirname(p)) for p in paths]
    outside = (path for path in searched if not any(is_within(path, f) for f in inputs.folders))
    folders = tuple(dict.fromkeys([*inputs.folders, *map(_project_of, outside)]))
    workspace = scanned(inputs._replace(folders=folders, library=tuple(searched)), on_read)
    selected = skills_under(workspace.snapshot, paths)
    for path, files in selected.items():
        if not files:
            complain(f"no skills under {shown_path(path)}: a skill is a folder with a {SKILL_FILE}")
    files = sorted({file for files in selected.values() for file in files})
    return workspace, files, all(selected.values())


def _meant_by(path: str) -> str:
    """A bundled file stands for the skill that holds it."""
    if os.path.isdir(path) or is_skill_file(os.path.basename(path)):
        return path
    candidates = (os.path.join(folder, SKILL_FILE) for folder in lineage(os.path.dirname(path)))
    return next(filter(os.path.isfile, candidates), path)


def _project_of(folder: str) -> str:
    """The workspace folder whose settings and roots apply to a path outside the workspace."""
    for parent in lineage(folder):
        roots = (os.path.join(parent, *label.split("/")) for label in PROJECT_ROOTS)
        marks = (os.path.join(parent, mark) for mark in (".git", PROJECT_FILE))
        if any(is_within(folder, root) for root in roots) or any(map(os.path.lexists, marks)):
            return parent
    return folder
