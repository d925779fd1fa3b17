"""The command of an operation that has no text form of its own."""

from argparse import Namespace

from skills_ls.cli.commands.listing import mention_hidden
from skills_ls.cli.opening import run_request
from skills_ls.cli.terminal import complain, print_json
from skills_ls.operations.hosting import HostRequest
from skills_ls.operations.table import OPERATIONS


def print_result(args: Namespace) -> int:
    kind = OPERATIONS[args.operation].load()
    result, workspace = run_request(kind, args)
    if issubclass(kind, HostRequest):
        mention_hidden(workspace, warn=False)
    for warning in workspace.snapshot.settings_warnings:
        complain(warning, "warning")
    print_json(result)
    return int(result.get("isError", False))
