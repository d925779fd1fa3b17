"""`skills-ls sync`."""

import os
from argparse import Namespace
from typing import Literal, TypedDict

from skills_ls.audit.auditor import Auditor
from skills_ls.audit.gains import gained
from skills_ls.audit.powers import LIMITS, TITLES
from skills_ls.audit.results import SkillAudit
from skills_ls.cli.arguments import inputs_of
from skills_ls.cli.opening import scanned
from skills_ls.cli.reports import powers
from skills_ls.cli.terminal import Progress, clip, complain, print_json
from skills_ls.config.settings import GitSource, Source
from skills_ls.disk.environment import Environment
from skills_ls.disk.fetching.store import Synced, sync_source
from skills_ls.disk.inputs import Inputs
from skills_ls.disk.plan import make_plan
from skills_ls.disk.sources import SourceError, address, describe
from skills_ls.index.boundary import Boundary
from skills_ls.text.escape import printable, well_formed
from skills_ls.workspace.selection import audited_under

_SHOWN_WARNINGS = 10


class Outcome(TypedDict):
    source: str
    ref: str | None
    path: str
    status: Literal["updated", "unchanged", "failed"]
    revision: str | None
    location: str | None
    error: str | None
    warnings: list[str]
    gained: list[SkillAudit]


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
        outcomes.append(outcome := _sync_one(source, environment))
        if not args.json:
            _show(source, outcome)
    if args.json:
        has_gains = any(outcome["gained"] for outcome in outcomes)
        wording = {"titles": TITLES, "limits": LIMITS} if has_gains else {}
        print_json({"sources": outcomes, "warnings": list(map(well_formed, problems)), **wording})
    if not sources:
        return int(bool(problems))  # they may be why there are none
    return int(any(outcome["status"] == "failed" for outcome in outcomes))


def _sync_one(source: Source, environment: Environment) -> Outcome:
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
    }
    name = clip(printable(describe(source)), 48)
    try:
        with Progress() as progress:
            synced = sync_source(source, environment, lambda step: progress.show(f"{name}: {step}"))
    except SourceError as error:
        return {**outcome, "error": well_formed(str(error))}
    return {
        **outcome,
        "status": "updated" if synced.changed else "unchanged",
        "revision": synced.revision,
        "location": well_formed(synced.location),
        "warnings": synced.warnings,
        "gained": _gained(synced) if synced.changed else [],
    }


def _gained(synced: Synced) -> list[SkillAudit]:
    copy = os.path.realpath(synced.location)
    snapshot = scanned(Inputs((copy,), boundary=Boundary((copy,)))).snapshot
    skills = map(Auditor(snapshot).audit, audited_under(snapshot, [copy]))
    return gained(skills, now=copy, before=synced.replaced and os.path.realpath(synced.replaced))


def _show(source: Source, outcome: Outcome) -> None:
    name, warnings = describe(source), outcome["warnings"]
    if outcome["revision"] is None:
        complain(f"{name}: {outcome['error']}")
        return
    revision = outcome["revision"].removeprefix("sha256:")[:12]
    print(printable(f"{outcome['status'].capitalize()}: {name} at {revision}"), flush=True)
    if outcome["gained"]:
        print(f"\n{powers.text(outcome['gained'], since='the last sync')}\n", flush=True)
    for warning in warnings[:_SHOWN_WARNINGS]:
        complain(f"{name}: {warning}", "warning")
    if len(warnings) > _SHOWN_WARNINGS:
        complain(f"{name}: {len(warnings) - _SHOWN_WARNINGS:,} more warnings", "warning")
