"""`skills-ls audit`."""

import os
from argparse import Namespace
from collections import defaultdict

from skills_ls.audit.auditor import Auditor
from skills_ls.audit.gains import gained
from skills_ls.audit.powers import TITLES
from skills_ls.audit.results import SkillAudit, as_result, is_worth_listing
from skills_ls.cli.archives import is_archive, unpacked
from skills_ls.cli.arguments import UsageError, inputs_of
from skills_ls.cli.opening import warn_of_settings
from skills_ls.cli.parallel import on_every_core
from skills_ls.cli.paths import open_paths
from skills_ls.cli.reports import powers
from skills_ls.cli.terminal import Progress, complain, print_json
from skills_ls.disk.environment import Environment
from skills_ls.disk.fetching.history import copy_at
from skills_ls.disk.inputs import Inputs
from skills_ls.disk.repository import project_lineage
from skills_ls.disk.sources import SourceError
from skills_ls.spec.limits import is_skill_file
from skills_ls.text.words import no_such
from skills_ls.workspace.selection import audited_under


def audit(args: Namespace) -> int:
    inputs, written = inputs_of(args), args.paths + args.locations
    if args.since is not None and any(map(is_archive, written)):
        raise UsageError("--since needs a git repository, which an archive is not")
    kinds = [_known_kind(kind) for given in args.kind for kind in given.split(",")]
    with unpacked(written, inputs) as given:
        skills, all_found = audit_paths(inputs, given.paths)
    for skill in skills:
        skill["location"] = given.original(skill["location"])
    read = skills
    if args.since is not None:
        skills = _gained_since(skills, args.since)
    if kinds:
        skills = _of_kinds(skills, kinds)
    if args.json or args.format == "json":
        print_json(as_result(skills))
    elif skills or all_found:
        render = powers.markdown if args.format == "markdown" else powers.text
        print(render(skills, args.since, kinds, read))
    has_gained = args.since is not None and bool(skills)
    return int(has_gained or not all_found)


def _known_kind(kind: str) -> str:
    if kind not in TITLES:
        raise UsageError(no_such("kind", kind, TITLES))
    return kind


def _of_kinds(skills: list[SkillAudit], kinds: list[str]) -> list[SkillAudit]:
    """What could not be read stays, as it may be of any kind."""
    narrowed: list[SkillAudit] = [
        {**skill, "powers": [power for power in skill["powers"] if power["kind"] in kinds]}
        for skill in skills
    ]
    return [skill for skill in narrowed if skill["powers"] or skill["unread"]]


def audit_paths(inputs: Inputs, paths: list[str]) -> tuple[list[SkillAudit], bool]:
    """Also whether each path held skills. `exclude` is ignored, as a stranger may set it."""
    workspace, files, all_found = open_paths(inputs, paths, with_other_files=True)
    snapshot = workspace.snapshot
    warn_of_settings(snapshot)
    for warning in snapshot.scan_warnings:
        complain(warning, "warning")
    searched = [os.path.abspath(path) for path in paths] or inputs.folders
    files = [file for file in files if is_skill_file(os.path.basename(file))]
    files = sorted({*files, *audited_under(snapshot, searched)})
    auditor, skills = Auditor(snapshot), []
    with Progress() as progress:
        for skill in on_every_core(auditor.audit, files):
            skills.append(skill)
            progress.show(f"Reading skills: {len(skills):,} of {len(files):,}")
    return list(filter(is_worth_listing, skills)), all_found


def _gained_since(skills: list[SkillAudit], revision: str) -> list[SkillAudit]:
    by_repository = defaultdict[str, list[SkillAudit]](list)
    for skill in skills:
        by_repository[project_lineage(os.path.dirname(skill["location"]))[-1]].append(skill)
    changed: list[SkillAudit] = []
    for repository, own in by_repository.items():
        if not os.path.lexists(os.path.join(repository, ".git")):
            raise UsageError(f"--since needs a git repository, and {repository} lies in none")
        try:
            with copy_at(repository, revision, Environment.current().variables) as copy:
                changed += gained(own, now=repository, before=copy)
        except SourceError as error:
            raise UsageError(f"--since {revision}: {error}") from error
    return changed
