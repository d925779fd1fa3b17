"""`skills-ls eval`."""

import asyncio
import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from itertools import count as numbers

from skills_ls.assistants import PROFILES, Profile
from skills_ls.cli.arguments import UsageError, inputs_of
from skills_ls.cli.opening import known_target, scanned, warn_of_settings
from skills_ls.cli.paths import open_paths
from skills_ls.cli.terminal import Progress, complain, painter, print_json, show, shown_path
from skills_ls.evaluation.models import Api, Model, ModelError, connect
from skills_ls.evaluation.neighbours import NotOffered, offer_of, own_offer
from skills_ls.evaluation.running import CaseResult, SkillResult, Suite, Trial, run_suites, score
from skills_ls.index.snapshot import Snapshot
from skills_ls.operations.preview import MEASURED
from skills_ls.operations.trigger_tests import tests_of
from skills_ls.spec.limits import SKILL_FILE
from skills_ls.syntax.trigger_tests import STARTER_FILE
from skills_ls.text.escape import printable
from skills_ls.text.words import collapse, count, shorten

_BAR_CELLS = 24


def evaluate(args: Namespace) -> int:
    provider, _, name = args.model.partition(":")
    if provider not in ("anthropic", "openai") or not name:
        raise UsageError("--model must be anthropic:NAME or openai:NAME")
    if args.runs < 1 or args.jobs < 1 or args.timeout < 1:
        raise UsageError("--runs, --jobs and --timeout must be 1 or more")
    # OpenAI's newer models take tools only through Responses, which few other servers have.
    api: Api = "openai-responses" if provider == "openai" and not args.base_url else provider
    suites, has_skipped = _suites(args, api)
    model = _connect(api, name, args.base_url, args.timeout)
    cases = sum(len(suite.trials) for suite in suites)
    total = cases * args.runs
    plan = (
        f"{count(cases, 'case')} of {count(len(suites), 'skill')}, {count(args.runs, 'run')} each"
    )
    complain(f"sending {count(total, 'request')} to {name} at {model.address}: {plan}", "info")

    was_interrupted, done = False, numbers(1)
    try:
        with Progress() as progress:
            progress.show(_bar(0, total))
            asyncio.run(
                run_suites(
                    suites,
                    model,
                    runs=args.runs,
                    jobs=args.jobs,
                    on_reply=lambda: progress.show(_bar(next(done), total)),
                )
            )
    except KeyboardInterrupt:
        was_interrupted = True
        complain("interrupted; these are the results so far", "warning")

    results = [score(suite, args.runs) for suite in suites]
    if args.json:
        print_json({"skills": results})
    else:
        show("\n".join(_report(results)))
    errors = [case["error"] for skill in results for case in skill["cases"] if case["error"]]
    for error in list(dict.fromkeys(errors))[:3]:
        complain(f"no answer from {model.address}: {shorten(error, 300)}")
    if was_interrupted or errors:
        return 130 if was_interrupted else 2
    return int(has_skipped or any(skill["failed"] for skill in results))


def _suites(args: Namespace, api: Api) -> tuple[list[Suite], bool]:
    """Also whether a skill that should trigger was skipped, since it cannot."""
    make_offer = partial(offer_of, _measured(args.target)) if args.target else own_offer
    snapshot, files = _open_with_neighbours(args)
    warn_of_settings(snapshot)
    suites, has_skipped, has_tests = [], False, False
    for skill, tests in tests_of(snapshot, files):
        if tests["problems"]:
            raise UsageError(f"{shown_path(skill.placement.directory)}/{tests['problems'][0]}")
        trials = [Trial(c) for c in tests["cases"] if not args.query or c["query"] in args.query]
        if not trials:
            continue
        has_tests = True
        offer = make_offer(snapshot, skill, api)
        if isinstance(offer, NotOffered):
            should_trigger = any(trial.case["shouldTrigger"] for trial in trials)
            has_skipped |= should_trigger
            message = f"{skill.name} is skipped, as no model is offered it. {offer.why}"
            complain(message, "error" if should_trigger else "warning")
            continue
        if offer.cut:
            complain(f"{skill.name} is {offer.cut}", "warning")
        suites.append(Suite(tests, offer.tool, offer.name, trials))
    if has_tests and not suites:
        raise UsageError("nothing was run, as each skill with trigger tests is skipped")
    if args.query and not suites:
        raise UsageError("no trigger test has the text that --query gives; it must match in full")
    if not suites:
        raise UsageError(f"found no trigger tests to run; put them in a skill's {STARTER_FILE}")
    return suites, has_skipped


def _measured(target: str) -> Profile:
    if PROFILES[known_target(target)] not in MEASURED:
        known = ", ".join(profile.id for profile in MEASURED)
        raise UsageError(f"the listing of `{target}` was not measured; choose from {known}")
    return PROFILES[target]


def _open_with_neighbours(args: Namespace) -> tuple[Snapshot, list[str]]:
    """A skill's neighbours lie beside it, though the paths may name it alone."""
    workspace, files, _ = open_paths(inputs_of(args), args.paths)
    if not args.paths:
        return workspace.snapshot, files
    shelves = {os.path.realpath(os.path.dirname(os.path.dirname(file))) for file in files}
    beside = (os.path.join(shelf, name) for shelf in shelves for name in os.listdir(shelf))
    skills = [folder for folder in beside if os.path.isfile(os.path.join(folder, SKILL_FILE))]
    own = sorted(folder for folder in skills if not os.path.islink(folder))
    library = tuple(dict.fromkeys([*(workspace.inputs.library or ()), *own]))
    return scanned(workspace.inputs._replace(library=library)).snapshot, files


def _connect(api: Api, name: str, base_url: str | None, seconds: int) -> Model:
    if base_url and not base_url.startswith(("http://", "https://")):
        raise UsageError("--base-url must start with http:// or https://")
    try:
        return connect(api, name, base_url, seconds)
    except ImportError as error:
        raise UsageError('eval needs its extra: in the clone, pip install ".[eval]"') from error
    except ModelError as error:
        raise UsageError(str(error)) from error


def _bar(done: int, total: int) -> str:
    filled = _BAR_CELLS * done // total
    return f"[{'#' * filled}{'-' * (_BAR_CELLS - filled)}] {done:,} of {total:,} requests"


def _report(results: list[SkillResult]) -> Iterator[str]:
    paint = painter(sys.stdout)
    for skill in results:
        tally = f"{skill['passed']} passed, {skill['failed']} failed"
        tally += f", {skill['undecided']} without an answer" if skill["undecided"] else ""
        yield f"{paint('bold', printable(skill['name']))}: {tally}"
        for case in (case for case in skill["cases"] if case["passed"] is False):
            file = os.path.normpath(os.path.join(os.path.dirname(skill["location"]), case["path"]))
            query = printable(shorten(collapse(case["query"]), 200))
            yield f"  {paint('error', 'failed')}: {query}"
            yield f"    {printable(_outcome(case))}"
            yield f"    {paint('dim', printable(shown_path(file)))}:{case['line']}"


def _outcome(case: CaseResult) -> str:
    calls = round((case["rate"] or 0) * case["answered"])
    words = f"It should{'' if case['shouldTrigger'] else ' not'} trigger, and did in {calls} of "
    words += f"{count(case['answered'], 'run')}."
    if case["chosenInstead"] and case["shouldTrigger"]:
        words += f" The model chose `{shorten(case['chosenInstead'], 100)}` instead."
    if case["malformed"]:
        words += f" {count(case['malformed'], 'call')} named no skill."
    return words
