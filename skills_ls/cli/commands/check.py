"""`skills-ls check`."""

import errno
import os
import sys
from argparse import Namespace
from functools import partial

from skills_ls.checking.saved import (
    Checker,
    Checking,
    Fixing,
    Report,
    with_one_catalog_note,
    without_excluded,
)
from skills_ls.cli.archives import Unpacked, is_archive, unpacked
from skills_ls.cli.arguments import UsageError, inputs_of
from skills_ls.cli.baseline import open_baseline
from skills_ls.cli.opening import targets_of, warn_of_settings
from skills_ls.cli.parallel import on_every_core
from skills_ls.cli.paths import is_related, open_paths
from skills_ls.cli.reports import diff, github, sarif, text
from skills_ls.cli.since import earlier_states
from skills_ls.cli.terminal import Progress, complain, for_log, print_json, shown_path
from skills_ls.config.settings import SEVERITIES, Severity
from skills_ls.disk.boundary import leaves
from skills_ls.disk.fetching.history import UnknownRevision
from skills_ls.disk.files import explain, read_bytes, write_atomically
from skills_ls.disk.plan import PROJECT_FILE
from skills_ls.disk.repository import project_lineage
from skills_ls.disk.sources import SourceError
from skills_ls.index.boundary import Boundary
from skills_ls.index.snapshot import Snapshot
from skills_ls.operations.check import as_json
from skills_ls.rules.registry import all_rules
from skills_ls.spec.limits import FILE_BYTES
from skills_ls.text.words import count
from skills_ls.workspace.state import Workspace


def check(args: Namespace) -> int:
    if (args.fix or args.diff) and any(map(is_archive, args.paths)):
        raise UsageError("an archive cannot be fixed; fix the skill's folder, and pack it again")
    if args.since is not None:
        _refuse_what_cannot_be_compared(args)
    with unpacked(args.paths, inputs_of(args)) as given:
        return _check(args, given)


def _refuse_what_cannot_be_compared(args: Namespace) -> None:
    if not args.since:
        raise UsageError("--since needs a revision, such as origin/main")
    if args.commit_hook:
        raise UsageError("--commit-hook compares with the last commit, and takes no --since")
    if args.fix or args.diff or args.update_baseline:
        raise UsageError("--since goes with none of --fix, --diff and --update-baseline")
    if any(map(is_archive, args.paths)):
        raise UsageError("--since needs a git repository, which an archive is not")


def _check(args: Namespace, given: Unpacked) -> int:
    targets = targets_of(args)
    inputs = inputs_of(args, {"targets": targets} if targets else {})
    inputs = inputs._replace(folders=(*inputs.folders, *given.projects))
    is_lenient = args.skip_unrelated or args.commit_hook
    written = [path for path in given.paths if not is_lenient or is_related(path)]
    if given.paths and not written and not args.commit_hook:
        return 0
    opened = partial(open_paths, inputs, with_other_files=True, may_be_empty=is_lenient)
    # A commit can break a skill that it does not touch.
    workspace, paths, all_found = opened([] if args.commit_hook else written)
    named = set(opened(written).files) if args.commit_hook and written else set()
    paths = sorted({*paths, *named})
    snapshot = workspace.snapshot
    baseline = open_baseline(args, inputs, snapshot.plan)
    _print_warnings(snapshot)
    if args.no_inline_ignores:
        _warn_of_silencing_settings(snapshot)

    if not (paths or all_found or args.quiet):
        complain("`skills-ls status` shows the skills in your home and your plugins", "info")

    checked = without_excluded(snapshot, paths)
    if paths and not checked and not args.quiet:
        complain(f"the `exclude` setting leaves out all of {count(len(paths), 'file')}", "info")
    reports = _run_and_compare(workspace, checked, named, args)
    excluded = len(paths) - len(checked) + sum(report.is_excluded for report in reports)
    reports = [r._replace(path=given.original(r.path)) for r in reports if not r.is_excluded]
    if args.diff:
        return int(diff.print_diffs(reports) or not all_found)
    found = sum(len(report.problems) for report in reports)
    reports = baseline.applied(reports) if baseline else reports
    known = found - sum(len(report.problems) for report in reports)
    reports = with_one_catalog_note(reports)
    wanted = _severities(args)
    reports = [report.keeping(lambda problem: problem.severity in wanted) for report in reports]

    if not args.commit_hook or any(report.problems for report in reports):
        _print(reports, args, known, text.left_out(reports, excluded), is_empty=not paths)
    failing = ("error", "warning") if args.strict else ("error",)
    failed = any(problem.severity in failing for report in reports for problem in report.problems)
    # A scan that stopped at a limit has warned of it.
    return int(failed or not all_found or (args.strict and not snapshot.complete))


def _print_warnings(snapshot: Snapshot) -> None:
    """All but those of a skill that cannot be read, which gets a finding if it is checked."""
    warn_of_settings(snapshot)
    for warning in snapshot.walk_warnings:
        complain(warning, "warning")


def _warn_of_silencing_settings(snapshot: Snapshot) -> None:
    """Whoever wrote the skills may have written the repository's settings too."""
    for folder, settings in snapshot.plan.folders.items():
        files = (os.path.join(base, PROJECT_FILE) for base in project_lineage(folder))
        if settings.hides_findings and (file := next(filter(os.path.lexists, files), None)):
            complain(
                f"{shown_path(file)} may hide findings, by `rules`, `overrides` or `exclude`",
                "warning",
            )


def _run_and_compare(
    workspace: Workspace, paths: list[str], named: set[str], args: Namespace
) -> list[Report]:
    """With a revision, only the new findings; but a commit hook has all those of `named` files."""
    snapshot, how = workspace.snapshot, _how(args)
    if args.since is None and not args.commit_hook:
        return _run(snapshot, paths, how, args)
    try:
        is_needed = paths or not args.commit_hook
        states = list(earlier_states(workspace, args.since or "HEAD", how)) if is_needed else []
    except SourceError as error:
        if not args.commit_hook:
            raise UsageError(f"--since {args.since}: {error}") from error
        if not isinstance(error, UnknownRevision):  # else this is the first commit
            complain(f"only the named files are checked: {error}", "warning")
        return _run(snapshot, sorted(named), how, args)
    how = how._replace(plugin_changes=tuple(c for each in states for c in each.plugin_changes))
    others = [path for path in paths if path not in named]
    reports = _run(snapshot, others, how._replace(fixing="none"), args)
    for state in states:
        reports = state.only_new(reports)
    return _run(snapshot, sorted(named), how, args) + reports


def _how(args: Namespace) -> Checking:
    fixing: Fixing = "none"
    if args.fix or args.diff:
        fixing = "unsafe" if args.unsafe_fixes else "safe"
    elif args.unsafe_fixes:
        complain("--unsafe-fixes changes nothing without --fix or --diff", "warning")
    return Checking(fixing, obeys_comments=not args.no_inline_ignores, severities=_severities(args))


def _severities(args: Namespace) -> tuple[Severity, ...]:
    return SEVERITIES[: SEVERITIES.index(args.min_severity or "hint") + 1]


def _run(snapshot: Snapshot, paths: list[str], how: Checking, args: Namespace) -> list[Report]:
    all_rules()  # imported once, for every forked process
    results = on_every_core(Checker(snapshot, how).reports, paths)
    reports: list[Report] = []
    with Progress() as progress:
        for done, found in enumerate(results, 1):
            reports += found
            progress.show(f"Checking skills: {done:,} of {len(paths):,}")
    # Only now, or a rule would compare a skill that is fixed with a copy that is not yet.
    return reports if args.diff else [_saved(snapshot, report, how) for report in reports]


def _saved(snapshot: Snapshot, report: Report, how: Checking) -> Report:
    """Write the report's fixes. If that fails, the report of the file as it is."""
    try:
        if report.change:
            _save(snapshot.plan.boundary, report.path, *report.change)
    except OSError as error:
        complain(f"{shown_path(report.path)} is not fixed: {explain(error)}", "warning")
        checker = Checker(snapshot, how._replace(fixing="none"))
        unfixed = checker.reports(report.owner or report.path)
        return next((each for each in unfixed if each.path == report.path), report)
    return report


def _save(boundary: Boundary, path: str, before: str, after: str) -> None:
    if leaves(boundary, path):  # it may have become a link since the scan
        raise OSError(errno.EACCES, "It is a link that leaves the paths given")
    if read_bytes(path, FILE_BYTES) not in (before.encode(), after.encode()):
        raise OSError(errno.EBUSY, "It changed while it was being checked")
    if not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, "It is read-only")
    write_atomically(path, after.encode(), must_keep_owner=True)


def _print(
    reports: list[Report], args: Namespace, known: int, left_out: str, is_empty: bool
) -> None:
    form = "json" if args.json else args.format
    if left_out and form in ("json", "sarif") and not args.quiet:  # these have no summary
        complain(left_out, "info")
    if form == "json":
        print_json(as_json([report._replace(path=shown_path(report.path)) for report in reports]))
    elif form == "sarif":
        print_json(sarif.sarif_log(reports))
    elif not is_empty:
        folds_hints = form == "text" and not (args.min_severity or args.statistics)
        if form == "github":
            blocks = github.annotations(reports)
        else:
            found = (
                text.statistics(reports) if args.statistics else text.findings(reports, folds_hints)
            )
            blocks = map(for_log, found)
        sys.stdout.writelines(f"{block}\n" for block in blocks)
        if not args.quiet:
            since = f"Only what is new since {args.since} is shown." if args.since else ""
            sentences = (text.summary(reports, known, folds_hints), since, left_out)
            print(for_log(" ".join(filter(None, sentences))))
