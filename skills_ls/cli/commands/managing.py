"""`skills-ls status`, `link`, `disable` and `enable`."""

from argparse import Namespace

from skills_ls.cli.opening import run_request
from skills_ls.cli.reports import status as report
from skills_ls.cli.terminal import complain, print_json, show
from skills_ls.operations.status import Status
from skills_ls.operations.table import OPERATIONS
from skills_ls.text.escape import printable


def status(args: Namespace) -> int:
    args.names = args.paths
    result, workspace = run_request(Status, args)
    if args.json:
        print_json(result)
        return 0
    for warning in result["warnings"]:
        complain(warning, "warning")
    home = workspace.environment.home
    show(report.stories(result, home) if args.names else report.overview(result))
    return 0


def change(args: Namespace) -> int:
    args.names = args.paths
    result, _ = run_request(OPERATIONS[args.operation].load(), args)
    if args.json:
        print_json(result)
        return int(not result["success"])
    for each in result["changes"]:
        if each["outcome"] == "failed":
            complain(each["message"])
        else:
            show(printable(each["message"]))
    if not result["changes"]:
        show("There is nothing to change.")
    for command in result["undo"]:
        show(printable(f"To undo: {command}"))
    return int(not result["success"])
