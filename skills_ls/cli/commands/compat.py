"""`skills-ls compat`."""

import os
from argparse import Namespace

from skills_ls.cli.opening import inputs_of, run_request
from skills_ls.cli.paths import open_paths
from skills_ls.cli.reports.compat_table import compat_table
from skills_ls.cli.terminal import complain, print_json
from skills_ls.service import compat as operation


def compat(args: Namespace) -> int:
    """A report, not a gate: `check` is the command that fails on a drop."""
    if written := args.paths + args.locations:
        workspace, paths, all_found = open_paths(inputs_of(args), written)
        skills = [operation.compat_of(workspace.snapshot, path) for path in paths]
    else:
        result, workspace = run_request(operation.Compat, args)
        skills = result["skills"]
        if not (all_found := bool(skills)):
            complain(f"no skills in {', '.join(args.workspace) or os.getcwd()}")
    for warning in workspace.snapshot.warnings:
        complain(warning, "warning")
    if args.json:
        print_json({"skills": skills})
    elif skills:
        print(*compat_table(skills), sep="\n")
    return int(not all_found)
