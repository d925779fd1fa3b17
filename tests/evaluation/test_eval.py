"""`eval` through both real SDKs, against a local stand-in."""

import json
import os
import signal
import subprocess
import threading

import pytest

from skills_ls.api import Skills
from tests.support.doors import COMMAND, PATIENCE, run
from tests.support.models import stand_in
from tests.support.trees import add_skill, skill, write

both = pytest.mark.parametrize("provider", ["anthropic", "openai"])


@pytest.fixture(autouse=True)
def no_real_provider(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("ANTHROPIC_", "OPENAI_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")


def add_tests(project, **cases):
    listed = [{"query": query, "should_trigger": wanted} for query, wanted in cases.items()]
    folder = add_skill(project, "pdf", root="skills").parent
    add_skill(project, "docs", root="skills")
    write(folder, {"evals/trigger-evals.json": json.dumps(listed, indent=1)})


def evaluate(project, provider, address, *more, status):
    flags = "--model", f"{provider}:m", "--base-url", address
    return run("eval", *flags, *more, cwd=project, status=status)


def cases_of(done):
    (result,) = json.loads(done.stdout)["skills"]
    return {case["query"]: case for case in result["cases"]}


@both
def test_each_case_is_scored_among_the_neighbours(project, home, provider):
    add_tests(project, fill=True, lost=True, other=False, half=False, broken=True)
    add_skill(home, "mine")
    add_skill(project, "far", root="elsewhere")
    replies = {
        "fill": [429, "pdf", 503, "pdf"],
        "lost": ["docs", "docs"],
        "other": [None, "docs"],
        "half": ["pdf", None],
        "broken": [("activate_skill", '{"name": '), ("pdf", {})],
    }
    with stand_in(lambda query: replies[query].pop(0)) as (address, requests):
        done = evaluate(project, provider, address, "skills/pdf", "--runs=2", "--json", status=1)
    found = cases_of(done)
    assert {q: (c["rate"], c["passed"], c["chosenInstead"]) for q, c in found.items()} == {
        "fill": (1, True, None),
        "lost": (0, False, "docs"),
        "other": (0, True, "docs"),
        "half": (0.5, False, None),
        "broken": (0, False, None),
    }
    assert found["broken"]["malformed"] == 2
    assert "sending 10 requests" in done.stderr
    assert '"enum": ["docs", "mine", "pdf"]' in json.dumps(requests[0]["tools"])


@both
def test_a_failed_request_is_no_answer(project, provider):
    add_tests(project, limited=False, garbled=False, odd=False, fine=False)
    replies = {"limited": 429, "garbled": b"<html>", "odd": b"{}", "fine": None}
    with stand_in(replies.get) as (address, _):
        done = evaluate(project, provider, address, "--runs=1", "--json", status=2)
    verdicts = {query: (case["rate"], case["passed"]) for query, case in cases_of(done).items()}
    assert verdicts == {**dict.fromkeys(replies, (None, None)), "fine": (0, True)}
    assert "Status 429" in done.stderr


@both
def test_a_wrong_key_stops_the_run(project, provider):
    add_tests(project, a=True, b=True)
    with stand_in(lambda _: 401) as (address, requests):
        done = evaluate(project, provider, address, "--jobs=1", status=2)
    assert (len(requests), done.stdout) == (1, "pdf: 0 passed, 0 failed, 2 without an answer\n")


def test_requests_run_side_by_side_and_the_report_names_the_rival(project):
    add_tests(project, fill=True, skipped=True)
    together = threading.Barrier(3, timeout=PATIENCE)
    with stand_in(lambda _: (together.wait(), "docs")[1]) as (address, _):
        report = evaluate(project, "openai", address, "--query=fill", status=1).stdout
    assert "did in 0 of 3 runs. The model chose `docs` instead." in report
    assert "skills/pdf/evals/trigger-evals.json:3" in report and "skipped" not in report


@pytest.mark.skipif(os.name != "posix", reason="Windows has no such signal for one process")
def test_an_interruption_keeps_the_results_so_far(project):
    add_tests(project, quick=True, slow=True)
    is_waiting, may_end = threading.Event(), threading.Event()

    def answer(query):
        if query == "slow":
            is_waiting.set()
            may_end.wait(PATIENCE)
        return "pdf"

    with stand_in(answer) as (address, _):
        command = [*COMMAND, "eval", "--model=openai:m", f"--base-url={address}", "--jobs=1"]
        process = subprocess.Popen(
            command,
            cwd=project,
            stdout=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        assert is_waiting.wait(PATIENCE)
        process.send_signal(signal.SIGINT)
        report, _ = process.communicate(timeout=PATIENCE)
        may_end.set()
    assert (process.returncode, report) == (130, b"pdf: 1 passed, 0 failed, 1 without an answer\n")


def test_what_cannot_run_is_refused_before_any_request(project):
    with stand_in(lambda _: None) as (address, requests):
        add_skill(project, "pdf", root="skills")
        assert "no trigger tests" in evaluate(project, "openai", address, status=2).stderr
        add_tests(project, fill="yes")
        assert "true or false" in evaluate(project, "openai", address, status=2).stderr
        add_tests(project, fill=True)
        assert "anthropic:NAME" in evaluate(project, "other", address, status=2).stderr
        add_skill(project, "pdf", None, "disable-model-invocation: true", root="skills")
        assert "Only the user" in evaluate(project, "openai", address, status=2).stderr
    assert requests == []


def test_every_published_shape_is_read(project):
    grader = "---\ntype: tool_used\ntool: Skill\n{}---\n"
    files = {
        "skills/pdf/SKILL.md": skill("pdf"),
        "skills/pdf/any.json": '\ufeff[{"query": "\\ud55c", "should_trigger": false}]',
        "skills/pdf/data.json": '[{"query": "no test"}]',
        "skills/pdf/evals/evals.json": '{"evals": [{"prompt": "b"}]}',
        "skills/pdf/evals/cases.json": '{"should_trigger": [], "near_neighbor": [{"text": "c"}]}',
        "evals/1/prompt.md": "---\nruns: 1\n---\nd\n",
        "evals/1/graders/a.md": grader.format("min: 0\nmax: 0\n"),
        "evals/2/case.yaml": "execution: {prompt: e}\ngraders: [{type: tool_used, tool: Skill}]",
        "evals/3/prompt.md": "f",
        "evals/3/graders/a.md": grader.format("input_match: docs\n"),
    }
    (tests,) = Skills(write(project, files)).trigger_tests()["skills"]
    found = {case["query"]: case["shouldTrigger"] for case in tests["cases"]}
    assert found == {"한": False, "b": True, "c": False, "d": False, "e": True}


def test_new_adds_a_starter_that_is_valid(project):
    run("new", "pdf", "--description", "Fills in forms.", cwd=project)
    run("new", "pdf", "--evals", cwd=project)
    assert "already exists" in run("new", "pdf", "--evals", cwd=project, status=1).stderr
    assert "no problems" in run("check", cwd=project).stdout
    (tests,) = Skills(project).trigger_tests()["skills"]
    assert [case["shouldTrigger"] for case in tests["cases"]] == [True, False]
