"""Turns the flags and paths of a command line into a scanned workspace."""

from argparse import Namespace

from skills_ls.assistants import PROFILES
from skills_ls.cli.arguments import UsageError, inputs_of
from skills_ls.cli.flags import request_of
from skills_ls.cli.terminal import Progress
from skills_ls.disk.cache import OnRead
from skills_ls.disk.inputs import Inputs
from skills_ls.service.request import InvalidParams, Request, Result_co
from skills_ls.service.workspace import Workspace


def targets_of(args: Namespace) -> list[str]:
    targets = [target for given in args.target or () for target in given.split(",")]
    for target in targets:
        if target not in PROFILES:
            raise UsageError(f"there is no target `{target}`; choose from {', '.join(PROFILES)}")
    return targets


def scanned(inputs: Inputs, on_read: OnRead | None = None) -> Workspace:
    workspace = Workspace(inputs, on_read=on_read)
    with Progress() as progress:
        workspace.refresh(progress=lambda found: progress.show(f"Finding skills: {found:,}"))
    return workspace


def run_request(kind: type[Request[Result_co]], args: Namespace) -> tuple[Result_co, Workspace]:
    """Run the request that the flags spell."""
    try:
        request, inputs = request_of(kind, args), inputs_of(args)
        workspace = scanned(inputs if request.needs_library else inputs._replace(library=()))
        return request.run(workspace), workspace
    except InvalidParams as error:
        raise UsageError(str(error)) from error
