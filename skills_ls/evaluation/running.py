"""Sends the requests side by side, and scores the replies."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypedDict

from skills_ls.evaluation.models import Model, ModelError, Reply, ReplyError
from skills_ls.operations.trigger_tests import SkillTests, TriggerCase
from skills_ls.text.escape import well_formed

_MOST_FAILURES_IN_A_ROW = 8


class CaseResult(TriggerCase):
    rate: float | None
    """The share of its answered runs that called the skill."""
    passed: bool | None
    """None while the runs that got no answer could still decide it."""
    chosenInstead: str | None
    answered: int
    malformed: int
    error: str | None


class SkillResult(TypedDict):
    name: str
    location: str
    passed: int
    failed: int
    undecided: int
    cases: list[CaseResult]


@dataclass
class Trial:
    """One case, and the replies that it has had so far."""

    case: TriggerCase
    replies: list[Reply] = field(default_factory=list)
    error: str | None = None


@dataclass
class Suite:
    tests: SkillTests
    tool: dict[str, Any]
    listed_name: str
    """What the tool calls the skill."""
    trials: list[Trial]


async def run_suites(
    suites: list[Suite], model: Model, *, runs: int, jobs: int, on_reply: Callable[[], None]
) -> None:
    """Fills in the trials as it goes, so that an interruption loses nothing."""
    pending = ((suite, trial) for suite in suites for trial in suite.trials for _ in range(runs))
    failures = 0

    async def work(requests: Iterator[tuple[Suite, Trial]]) -> None:
        nonlocal failures
        for suite, trial in requests:
            try:
                trial.replies.append(await model.ask(trial.case["query"], suite.tool))
                failures = 0
            except ReplyError as error:
                trial.error, failures = str(error), 0
            except ModelError as error:
                trial.error, failures = str(error), failures + 1
                if error.concerns_all or failures >= _MOST_FAILURES_IN_A_ROW:
                    raise
            on_reply()

    try:
        async with asyncio.TaskGroup() as workers:
            for _ in range(jobs):
                workers.create_task(work(pending))
    except* ModelError as stopped:
        for trial in (trial for suite in suites for trial in suite.trials):
            if len(trial.replies) < runs:
                trial.error = trial.error or str(stopped.exceptions[0])
    finally:
        await model.close()


def score(suite: Suite, runs: int) -> SkillResult:
    cases = [_scored(trial, suite.listed_name, runs) for trial in suite.trials]
    verdicts = Counter(case["passed"] for case in cases)
    return {
        "name": suite.tests["name"],
        "location": suite.tests["location"],
        "passed": verdicts[True],
        "failed": verdicts[False],
        "undecided": verdicts[None],
        "cases": cases,
    }


def _scored(trial: Trial, name: str, runs: int) -> CaseResult:
    replies = trial.replies
    calls = sum(name in reply.skills for reply in replies)
    at_least, at_most = 2 * calls >= runs, 2 * (calls + runs - len(replies)) >= runs
    others = Counter(r.skills[0] for r in replies if r.skills and name not in r.skills)
    return {
        **trial.case,
        "rate": calls / len(replies) if replies else None,
        "passed": at_least == trial.case["shouldTrigger"] if at_least == at_most else None,
        "chosenInstead": well_formed(others.most_common(1)[0][0]) if others else None,
        "answered": len(replies),
        "malformed": sum(reply.is_malformed for reply in replies),
        "error": trial.error and well_formed(trial.error),
    }
