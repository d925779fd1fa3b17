"""`skills-ls compat`."""

import os
from argparse import Namespace

from skills_ls.cli.arguments import inputs_of
from skills_ls.cli.opening import run_request, targets_of
from skills_ls.cli.paths import open_paths
from skills_ls.cli.reports.compat_table import compat_table
from skills_ls.cli.terminal import complain, print_json, show
from skills_ls.operations import compat as operation


def compat(args: Namespace) -> int:
    """A report, not a gate: `check` is the command that fails on a drop."""
    args.targets = targets_of(args)
    args.names = [word for word in args.paths if _is_name(word)]
    written = [word for word in args.paths if word not in args.names] + args.locations
    skills, all_found = [], True
    if written:
        workspace, paths, all_found = open_paths(inputs_of(args), written)
        skills += [operation.compat_of(workspace.snapshot, path, args.targets) for path in paths]
    if args.names or not written:
        result, workspace = run_request(operation.Compat, args)
        skills += [skill for skill in result["skills"] if skill not in skills]
        if not skills:
            all_found = False
            complain(f"no skills in {', '.join(args.workspace) or os.getcwd()}")
    for warning in workspace.snapshot.warnings:
        complain(warning, "warning")
    if args.json:
        print_json({"skills": skills})
    elif skills:
        show("\n".join(compat_table(skills)))
    return int(not all_found)


def _is_name(word: str) -> bool:
    return os.path.basename(word) == word and not os.path.lexists(word)
