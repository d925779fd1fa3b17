"""`skills-ls sync`."""

import os
from argparse import Namespace
from collections.abc import Iterator
from contextlib import nullcontext
from tempfile import TemporaryDirectory
from typing import Literal

from skills_ls.audit.auditor import Auditor
from skills_ls.audit.gains import gained
from skills_ls.audit.powers import LIMITS, TITLES
from skills_ls.audit.results import SkillAudit
from skills_ls.checking.updates import Copy, Update, update_of
from skills_ls.cli.arguments import inputs_of
from skills_ls.cli.opening import scanned
from skills_ls.cli.reports import powers
from skills_ls.cli.terminal import Progress, clip, complain, print_json
from skills_ls.config.settings import GitSource, Source
from skills_ls.disk.environment import Environment
from skills_ls.disk.fetching.digests import differing, digests_of
from skills_ls.disk.fetching.store import Synced, sync_source, try_source
from skills_ls.disk.inputs import Inputs
from skills_ls.disk.plan import make_plan
from skills_ls.disk.sources import SourceError, address, describe
from skills_ls.index.boundary import Boundary
from skills_ls.index.snapshot import Snapshot
from skills_ls.text.escape import printable, well_formed
from skills_ls.text.words import count, first_few
from skills_ls.workspace.selection import audited_under

_SHOWN_WARNINGS = 10
_SHOWN_NAMES = 30


class Outcome(Update):
    source: str
    ref: str | None
    path: str
    status: Literal["updated", "unchanged", "failed"]
    revision: str | None
    location: str | None
    error: str | None
    warnings: list[str]
    gained: list[SkillAudit]
    edited: list[str]
    """The files of the replaced copy that were changed by hand, and are not served any more."""


def sync(args: Namespace) -> int:
    environment = Environment.current()
    plan = make_plan(inputs_of(args), environment)
    sources = list(dict.fromkeys(plan.settings.sources))
    problems = plan.problems
    if not args.json:
        for problem in problems:
            complain(problem, "warning")
        if not sources:
            complain("nothing to sync, as the `sources` setting is empty", "info")

    outcomes = []
    for source in sources:
        with TemporaryDirectory() if args.dry_run else nullcontext() as scratch:
            outcomes.append(outcome := _sync_one(source, environment, scratch))
        if not args.json:
            _show(source, outcome, args.dry_run)
    if args.json:
        has_gains = any(outcome["gained"] for outcome in outcomes)
        wording = {"titles": TITLES, "limits": LIMITS} if has_gains else {}
        lost = (_lost_edits(outcome, args.dry_run) for outcome in outcomes if outcome["edited"])
        warnings = [*map(well_formed, problems), *lost]
        print_json({"sources": outcomes, "warnings": warnings, **wording})
    if not sources:
        return int(bool(problems))  # they may be why there are none
    return int(any(outcome["status"] == "failed" for outcome in outcomes))


def _sync_one(source: Source, environment: Environment, scratch: str | None) -> Outcome:
    """With `scratch`, it is a dry run."""
    outcome: Outcome = {
        "source": well_formed(address(source)),
        "ref": source.ref if isinstance(source, GitSource) else None,
        "path": source.path,
        "status": "failed",
        "revision": None,
        "location": None,
        "error": None,
        "warnings": [],
        "gained": [],
        "added": [],
        "removed": [],
        "rewritten": [],
        "broken": [],
        "edited": [],
    }
    name = clip(printable(describe(source)), 48)
    try:
        with Progress() as progress:

            def report(step: str) -> None:
                progress.show(f"{name}: {step}")

            if scratch:
                synced = try_source(source, environment, report, scratch)
            else:
                synced = sync_source(source, environment, report)
    except SourceError as error:
        return {**outcome, "error": well_formed(str(error))}
    outcome["status"] = "updated" if synced.changed else "unchanged"
    outcome["revision"], outcome["warnings"] = synced.revision, synced.warnings
    outcome["location"] = None if scratch and synced.changed else well_formed(synced.location)
    return _with_changes(outcome, synced) if synced.changed else outcome


def _with_changes(outcome: Outcome, synced: Synced) -> Outcome:
    now = os.path.realpath(synced.location)
    before = synced.replaced and os.path.realpath(synced.replaced)
    snapshot, fetched = _scan(now), digests_of(now)
    old = Copy(_scan(before), before, synced.fetched_before) if before else None
    update = update_of(Copy(snapshot, now, fetched), old, differing(fetched, synced.fetched_before))
    audits = map(Auditor(snapshot).audit, audited_under(snapshot, [now]))
    edited = []
    if before:
        saved = digests_of(before)
        lost = set(differing(saved, synced.fetched_before)) & set(differing(saved, fetched))
        edited = [well_formed(os.path.join(before, os.path.normpath(p))) for p in sorted(lost)]
    return {**outcome, **update, "gained": gained(audits, now=now, before=before), "edited": edited}


def _scan(copy: str) -> Snapshot:
    return scanned(Inputs((copy,), boundary=Boundary((copy,)))).snapshot


def _show(source: Source, outcome: Outcome, is_dry_run: bool) -> None:
    name, warnings = describe(source), outcome["warnings"]
    if outcome["revision"] is None:
        complain(f"{name}: {outcome['error']}")
        return
    revision = outcome["revision"].removeprefix("sha256:")[:12]
    is_trial = is_dry_run and outcome["status"] == "updated"
    status = "Would update" if is_trial else outcome["status"].capitalize()
    for line in (f"{status}: {name} at {revision}", *_changes(outcome)):
        print(printable(line), flush=True)
    if outcome["edited"]:
        complain(_lost_edits(outcome, is_dry_run), "warning")
    if outcome["gained"]:
        print(f"\n{powers.text(outcome['gained'], since='the last sync')}\n", flush=True)
    for warning in warnings[:_SHOWN_WARNINGS]:
        complain(f"{name}: {warning}", "warning")
    if len(warnings) > _SHOWN_WARNINGS:
        complain(f"{name}: {len(warnings) - _SHOWN_WARNINGS:,} more warnings", "warning")


def _changes(outcome: Outcome) -> Iterator[str]:
    for kind in ("added", "removed", "rewritten"):
        if names := outcome[kind]:
            yield f"  {kind.capitalize()}: {first_few(names, _SHOWN_NAMES)}"
    broken = outcome["broken"]
    for each in broken[:_SHOWN_WARNINGS]:
        yield f"  Broken: {each['name']}: {each['message']}"
    if rest := [each["name"] for each in broken[_SHOWN_WARNINGS:]]:
        yield f"  Broken too: {first_few(rest, _SHOWN_NAMES)}"


def _lost_edits(outcome: Outcome, is_dry_run: bool) -> str:
    edited = outcome["edited"]
    fate = "would no longer be served" if is_dry_run else "are no longer served"
    return (
        f"{outcome['source']}: your edits of {count(len(edited), 'file')} {fate}. A replaced copy "
        f"is kept for 30 days: {first_few(edited, _SHOWN_WARNINGS)}"
    )
