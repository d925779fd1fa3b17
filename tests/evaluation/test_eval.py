"""`eval` through both real SDKs, against a local stand-in."""

import importlib
import json
import os
import signal
import subprocess
import threading

import pytest

from skills_ls import Skills
from tests.support.doors import HEEDS_CTRL_C, PATIENCE, run, start
from tests.support.models import stand_in
from tests.support.needs import not_on_windows
from tests.support.trees import add_skill, skill, write

pytestmark = pytest.mark.large_imports
both = pytest.mark.parametrize("provider", ["anthropic", "openai"])


@pytest.fixture(autouse=True)
def imported_sdks():
    """Each takes a second to import, which this spares every fork of the program."""
    for name in ("anthropic", "openai"):
        importlib.import_module(name)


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


@not_on_windows("has no such signal for one process")
def test_an_interruption_keeps_the_results_so_far(project):
    add_tests(project, quick=True, slow=True)
    is_waiting, may_end = threading.Event(), threading.Event()

    def answer(query):
        if query == "slow":
            is_waiting.set()
            may_end.wait(PATIENCE)
        return "pdf"

    with stand_in(answer) as (address, _):
        args = "eval", "--model=openai:m", f"--base-url={address}", "--jobs=1"
        process = start(*args, setup=HEEDS_CTRL_C, cwd=project, stdout=subprocess.PIPE)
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


def test_a_skill_that_lost_its_description_fails_the_run(project):
    add_tests(project, fill=True)
    cases = json.dumps([{"query": "write", "should_trigger": True}])
    write(project / "skills/docs", {"SKILL.md": "---\nname: docs\n---\n", "evals/t.json": cases})
    with stand_in(lambda _: "pdf") as (address, _):
        done = evaluate(project, "openai", address, status=1)
    assert "error: docs is skipped" in done.stderr and "pdf: 1 passed" in done.stdout


def test_a_manual_only_skill_is_not_said_to_have_no_tests(project):
    text = "---\nname: docs\ndescription: Writes.\ndisable-model-invocation: true\n---\n"
    cases = json.dumps([{"query": "write", "should_trigger": True}])
    write(project / "skills/docs", {"SKILL.md": text, "evals/t.json": cases})
    with stand_in(lambda _: "docs") as (address, _):
        done = evaluate(project, "openai", address, status=2)
    assert "Only the user can invoke it" in done.stderr and "nothing was run" in done.stderr


@both
def test_a_silent_server_stops_the_run_and_every_case_has_the_cause(project, provider):
    add_tests(project, a=True, b=True)
    may_end = threading.Event()
    with stand_in(lambda _: may_end.wait(PATIENCE) and None) as (address, _):
        done = evaluate(project, provider, address, "--timeout=1", "--jobs=1", "--json", status=2)
        may_end.set()
    errors = [case["error"] for case in cases_of(done).values()]
    assert errors == ["No reply came within 1 s; --timeout allows longer."] * 2


def chat(finish_reason, **message):
    return {"choices": [{"finish_reason": finish_reason, "message": message}]}


def response(*output, reason=None):
    ending = {"status": "incomplete", "incomplete_details": {"reason": reason}} if reason else {}
    return {"output": output, **ending}


CALL = {"name": "activate_skill", "arguments": '{"name": "pdf"}'}
# For each API: a refusal, a filtered reply, one that is all thinking, and a call.
REPLIES = {
    "anthropic": [
        {"stop_reason": "refusal", "content": []},
        {"stop_reason": "refusal", "content": [{"type": "text", "text": "Well"}]},
        {"stop_reason": "max_tokens", "content": [{"type": "thinking"}]},
        {"content": [{"type": "tool_use", "name": "activate_skill", "input": {"name": "pdf"}}]},
    ],
    "chat": [
        chat("stop", refusal="No."),
        chat("content_filter", content="Well"),
        chat("length"),
        chat("tool_calls", tool_calls=[{"type": "function", "function": CALL}]),
    ],
    "responses": [
        response({"type": "message", "content": [{"type": "refusal", "refusal": "No."}]}),
        response(reason="content_filter"),
        response({"type": "reasoning"}, reason="max_output_tokens"),
        response({"type": "function_call", **CALL}),
    ],
}


@pytest.mark.parametrize("api", REPLIES)
def test_a_refusal_is_no_answer_and_thinking_gets_more_room(project, api):
    add_tests(project, refused=False, filtered=False, thinks=True)
    replies = (json.dumps(each).encode() for each in REPLIES[api])
    with stand_in(lambda _: next(replies)) as (address, requests):
        model = "--model=anthropic:m" if api == "anthropic" else "--model=openai:m"
        # Without the flag it is taken for OpenAI itself, which the SDK's variable stands in for.
        flags = [] if api == "responses" else [f"--base-url={address}"]
        more = {"cwd": project, "status": 2, "env": {"OPENAI_BASE_URL": address}}
        done = run("eval", model, *flags, "--runs=1", "--jobs=1", "--json", **more)
    verdicts = {query: case["passed"] for query, case in cases_of(done).items()}
    assert verdicts == {"refused": None, "filtered": None, "thinks": True}
    rooms = [value for each in requests for key, value in each.items() if key.endswith("tokens")]
    assert rooms == [2048, 2048, 2048, 16_384]


def test_a_target_offers_its_own_listing_with_its_cuts(project):
    add_tests(project, fill=True)
    write(project, {".claude-plugin/plugin.json": '{"name": "office"}'})
    for number in range(60):
        add_skill(project, f"a{number}", "Does a thing. " * 70, root="skills")
    add_skill(project, "pdf", "Fills a form. " * 70, root="skills")
    with stand_in(lambda _: "office:pdf") as (address, requests):
        done = evaluate(project, "anthropic", address, "--target=claude-code", status=0)
        assert "measured" in evaluate(project, "openai", address, "--target=zed", status=2).stderr
    listing = run("preview", "--as", "claude-code", "--path", "skills", cwd=project).stdout
    assert requests[0]["tools"][0]["description"].endswith(listing.removesuffix("\n"))
    assert "pdf is shown by name only in Claude Code: its listing has no room" in done.stderr


def test_it_tells_an_assistants_habit_from_a_lack_of_room(project):
    add_tests(project, fill=True)
    with stand_in(lambda _: "pdf") as (address, _):
        done = evaluate(project, "anthropic", address, "--target=codex", status=None)
        unmatched = evaluate(project, "anthropic", address, "--query=없음", status=2)
    assert "in Codex: it lists every skill by name and path alone" in done.stderr
    assert "no trigger test has the text that --query gives" in unmatched.stderr
