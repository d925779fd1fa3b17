"""`skills-ls compat`."""

import os
from argparse import Namespace
from collections.abc import Iterator

from skills_ls.cli.arguments import inputs_of
from skills_ls.cli.opening import run_request, targets_of
from skills_ls.cli.paths import open_paths
from skills_ls.cli.reports.compat_grid import compat_grid
from skills_ls.cli.reports.compat_table import compat_table
from skills_ls.cli.terminal import complain, print_json, show
from skills_ls.index.snapshot import Snapshot
from skills_ls.managing.changes import own_skills
from skills_ls.managing.overview import users_assistants
from skills_ls.operations import compat as operation
from skills_ls.operations.results import SkillCompat
from skills_ls.text.escape import well_formed
from skills_ls.workspace.checked_files import new_lookups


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
        show("\n".join(_report(skills, workspace.snapshot, args.targets)))
    return int(not all_found)


def _report(skills: list[SkillCompat], snapshot: Snapshot, targets: list[str]) -> Iterator[str]:
    users = [profile.id for profile in users_assistants(new_lookups(snapshot))]
    columns = list(dict.fromkeys(targets)) or users
    installed = {route.location for skill in own_skills(snapshot) for route in skill.placements}
    uninstalled = {skill["location"] for skill in skills} - set(map(well_formed, installed))
    if len(skills) == 1:
        return compat_table(skills[0], () if uninstalled else columns)
    return compat_grid(skills, columns, uninstalled)


def _is_name(word: str) -> bool:
    return os.path.basename(word) == word and not os.path.lexists(word)
