"""Turns the flags and paths of a command line into a scanned workspace."""

import json
import os
from argparse import Namespace
from collections.abc import Callable, Mapping
from typing import TypeVar

from skills_ls.cli.arguments import UsageError
from skills_ls.cli.terminal import Progress
from skills_ls.disk.cache import OnRead
from skills_ls.disk.plan import Inputs
from skills_ls.service.params import InvalidParams
from skills_ls.service.workspace import Workspace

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
