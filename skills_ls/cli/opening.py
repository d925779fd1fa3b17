"""Turns the flags and paths of a command line into a scanned workspace."""

from argparse import Namespace
from functools import partial

from skills_ls.assistants import PROFILES
from skills_ls.cli.arguments import UsageError, inputs_of
from skills_ls.cli.flags import request_of
from skills_ls.cli.parallel import on_every_core
from skills_ls.cli.terminal import Progress, complain
from skills_ls.disk.inputs import Inputs
from skills_ls.index.snapshot import Snapshot
from skills_ls.operations.request import InvalidParams, Request, Result_co
from skills_ls.rules.registry import settings_problems
from skills_ls.text.words import no_such
from skills_ls.workspace.state import Workspace

_READ_AT_ONCE = 125


def targets_of(args: Namespace) -> list[str]:
    return [known_target(target) for given in args.target or () for target in given.split(",")]


def known_target(target: str) -> str:
    if target not in PROFILES:
        raise UsageError(no_such("target", target, PROFILES))
    return target


def scanned(inputs: Inputs) -> Workspace:
    workspace = Workspace(inputs, mapper=partial(on_every_core, batch_size=_READ_AT_ONCE))
    with Progress() as progress:
        workspace.refresh(progress=lambda found: progress.show(f"Finding skills: {found:,}"))
    return workspace


def warn_of_settings(snapshot: Snapshot) -> None:
    for warning in (*snapshot.settings_warnings, *settings_problems(snapshot.plan.settings)):
        complain(warning, "warning")


def run_request(kind: type[Request[Result_co]], args: Namespace) -> tuple[Result_co, Workspace]:
    """Run the request that the flags spell."""
    try:
        request, inputs = request_of(kind, args), inputs_of(args)
        workspace = scanned(inputs if request.needs_library else inputs._replace(library=()))
        return request.run(workspace), workspace
    except InvalidParams as error:
        raise UsageError(str(error)) from error
