"""`check --since`: what an earlier revision's check found, and what has changed since."""

import os
from collections.abc import Callable, Iterator
from typing import NamedTuple

from skills_ls.checking.releases import State, unreleased_changes
from skills_ls.checking.saved import Checker, Checking, Report, without_excluded
from skills_ls.cli.baseline import Baseline, accepting, without_known
from skills_ls.cli.opening import scanned
from skills_ls.cli.parallel import on_every_core
from skills_ls.disk.fetching.git_program import git_output
from skills_ls.disk.fetching.history import copy_at, renames_since, visible_files
from skills_ls.disk.ignored import ignored_by_git
from skills_ls.disk.repository import up_to_repository
from skills_ls.disk.sources import SourceError
from skills_ls.index.releases import PluginChange
from skills_ls.index.snapshot import Snapshot
from skills_ls.text.paths import is_within
from skills_ls.workspace.selection import others_under, skills_under
from skills_ls.workspace.state import Workspace


class Earlier(NamedTuple):
    """One repository at the revision. Its paths are those that the files have now."""

    top: str
    findings: Baseline
    plugin_changes: tuple[PluginChange, ...]
    is_ignored: Callable[[list[str]], set[str]]

    def only_new(self, reports: list[Report]) -> list[Report]:
        """What git ignores, such as a skill that one user installed, is no part of a change."""
        real = {report.path: os.path.realpath(report.path) for report in reports if report.problems}
        ignored = self.is_ignored([path for path in real.values() if is_within(path, self.top)])
        reports = [r._replace(problems=[]) if real.get(r.path) in ignored else r for r in reports]
        return without_known(self.top, self.findings, reports)


def earlier_states(workspace: Workspace, revision: str, how: Checking) -> Iterator[Earlier]:
    """One for each repository that the checked paths lie in. Raises SourceError."""
    tops = []
    for folder in workspace.inputs.library or ():
        if not (folders := up_to_repository(folder)):
            raise SourceError(f"it needs a git repository, and {folder} lies in none")
        tops.append(folders[-1])
    for top in dict.fromkeys(tops):
        yield _earlier(workspace, top, revision, how)


def _earlier(workspace: Workspace, top: str, revision: str, how: Checking) -> Earlier:
    variables = workspace.environment.variables
    with copy_at(top, revision, variables, may_lack_texts=True) as copy:
        git_output(copy, "read-tree", "HEAD", given=variables)  # its history needs an index
        snapshot = _scanned_alike(workspace, top, copy)
        changes = unreleased_changes(
            State(copy, snapshot, visible_files(copy, variables)),
            State(top, workspace.snapshot, visible_files(top, variables)),
        )
        plugin_changes, reports = tuple(changes), _reports(snapshot, copy, how)
    renames = renames_since(top, revision, variables)
    paths = (_moved(report.path, copy, top) for report in reports)
    reports = [r._replace(path=renames.get(p, p)) for r, p in zip(reports, paths, strict=True)]
    return Earlier(
        top,
        accepting(top, reports),
        plugin_changes,
        lambda paths: set(ignored_by_git(top, paths, variables)),
    )


def _scanned_alike(workspace: Workspace, top: str, copy: str) -> Snapshot:
    """The copy, under the flags, the trust and the boundary that the repository has."""
    inputs = workspace.inputs

    def in_copy(paths: tuple[str, ...] | None) -> tuple[str, ...]:
        return tuple(_moved(path, top, copy) for path in paths or ())

    roots = workspace.snapshot.plan.roots
    is_trusted = any(root.trusted and root.scope == "project" for root in roots)
    boundary = inputs.boundary
    return scanned(
        inputs._replace(
            folders=in_copy(inputs.folders),
            library=in_copy(inputs.library),
            boundary=boundary._replace(
                given=in_copy(boundary.given), projects=in_copy(boundary.projects)
            ),
            settings=(
                *inputs.settings,
                ("--since", {"trustedFolders": [copy]} if is_trusted else {}),
            ),
        )
    ).snapshot


def _reports(snapshot: Snapshot, copy: str, how: Checking) -> list[Report]:
    searched = (root.path for root in snapshot.plan.roots if root.scope == "library")
    folders = [folder for folder in searched if is_within(folder, copy)]
    found = (*skills_under(snapshot, folders).values(), *others_under(snapshot, folders).values())
    paths = without_excluded(snapshot, sorted({path for paths in found for path in paths}))
    results = on_every_core(Checker(snapshot, how._replace(fixing="none")).reports, paths)
    return [report for reports in results for report in reports]


def _moved(path: str, old: str, new: str) -> str:
    return new + path[len(old) :] if is_within(path, old) else path
