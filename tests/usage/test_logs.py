import json
import os
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skills_ls import Skills
from tests.support import invariants, logs
from tests.support.doors import run_json
from tests.support.logs import CLAUDE, CODEX, COPILOT, GEMINI, OPENCODE, at, log
from tests.support.trees import add_skill, write


@pytest.fixture
def files(home):
    for name in ("a", "b", "idle"):
        add_skill(home, name, root=".claude/skills")
    return {name: add_skill(home, name) for name in ("a", "b", "idle")}


def counts(project, target):
    """What was used, how often by the model and by the user, and the facts about the logs."""
    status = run_json("status", "--usage", "--target", target, cwd=project)
    uses = [(skill["name"], skill["uses"].get(target)) for skill in status["skills"]]
    used = [(name, use["model"], use["user"]) for name, use in uses if use and use["last"]]
    return used, status["assistants"][0]["logs"]


def whole(day, records=0, unread=0):
    return {"since": at(day), "skippedRecords": records, "skippedLogs": unread}


def test_claude_code_resumed_forked_and_compacted(project, home, files):
    add_skill(home, "compact", root=".claude/skills")
    caveat = logs.claude_says("caveat", 4, "<local-command-caveat>Local.</local-command-caveat>")
    first = [
        logs.claude_says("1", 2, "Is <command-name>/idle</command-name> any good?"),
        logs.claude_calls("2", 2, "a"),
        logs.claude_calls("3", 2, "idle", success=False),
        logs.claude_typed("4", 3, "b"),
        {"type": "api-request-blob", "message": logs.claude_typed("4", 3, "b")["message"]},
        caveat,
        logs.claude_typed("5", 4, "compact", parentUuid="caveat"),
        logs.claude_calls("6", 5, "a"),
        logs.claude_says("7", 5, "/idle is a folder of mine"),
    ]
    log(home, f"{CLAUDE}/first.jsonl", *first)
    forked_skill = logs.claude_says("8", 6, "/b now", parentUuid="caveat")
    log(home, f"{CLAUDE}/fork.jsonl", *first, caveat, forked_skill)
    log(home, f"{CLAUDE}/fork/subagents/agent.jsonl", logs.claude_calls("9", 7, "a"))
    assert counts(project, "claude-code") == ([("a", 3, 0), ("b", 0, 2)], whole(2))


def test_codex_resumed_forked_and_compacted(project, home, files):
    typed = logs.codex_typed(3, "b", files["b"])
    log(
        home,
        f"{CODEX}/rollout-1.jsonl",
        logs.codex_starts(2),
        logs.codex_reads(2, files["a"]),
        logs.codex_reads(3, "SKILL.md", cwd=files["a"].parent.as_uri()),
        logs.codex_runs(4, {"type": "unknown", "cmd": f"cat '{files['a']}' && pwd"}),
        logs.codex_runs(4, {"type": "unknown", "cmd": f"cat x > {files['idle']} && pwd"}),
        logs.codex_runs(4, {"type": "list_files", "path": str(files["idle"])}),
        logs.codex_reads(4, files["idle"], code=1),
        typed,
        {"type": "compacted", "payload": {"replacement_history": [typed["payload"]]}},
    )
    fork = logs.codex_starts(5), logs.codex_typed(5, "b", "/moved/b/SKILL.md")
    log(home, ".codex/archived_sessions/rollout-2.jsonl", *fork)
    log(home, f"{CODEX}/rollout-old.jsonl", logs.codex_starts(1, "legacy"))
    write(home, {f"{CODEX}/rollout-3.jsonl.zst": b"\x28\xb5"})
    assert counts(project, "codex") == ([("a", 3, 0), ("b", 0, 2)], whole(2, unread=2))


def test_gemini_cli_writes_a_call_many_times(project, home, files):
    first = [
        {"startTime": at(1)},
        logs.gemini_calls("activate_skill__1", 2, "a", "scheduled"),
        logs.gemini_calls("activate_skill__1", 2, "a"),
        logs.gemini_calls("activate_skill__1", 3, "a"),
        logs.gemini_calls("activate_skill__2", 3, "idle", "error"),
        logs.gemini_calls("activate_skill-3", 4, "b"),
    ]
    log(home, f"{GEMINI}/session-1.jsonl", *first)
    log(home, f"{GEMINI}/session-2.jsonl", *first, logs.gemini_calls("activate_skill__4", 5, "a"))
    assert counts(project, "gemini-cli") == ([("a", 2, 0), ("b", 0, 1)], whole(1))


def test_copilot_cli_resumed_and_compacted(project, home, files):
    log(
        home,
        f"{COPILOT}/1/events.jsonl",
        logs.copilot_invokes("1", 2, "a"),
        logs.copilot_invokes("2", 2, "a", kind="skill.context_delivered_ref"),
        {"type": "session.compaction_complete", "data": {"kept": "skill.invoked"}},
        logs.copilot_invokes("3", 3, "a", kind="skill.invoked_ref"),
        logs.copilot_invokes("4", 4, "b", "user-invoked"),
        logs.copilot_invokes("5", 4, "idle", "a new trigger"),
    )
    assert counts(project, "copilot-cli") == ([("a", 2, 0), ("b", 0, 1)], whole(2, records=1))


@pytest.mark.usefixtures("fresh_processes")  # a fork would inherit SQLite's locks
def test_opencode_forked_and_nothing_written_whether_it_runs_or_not(project, home, files):
    def on_disk():
        # Reading the index would drop this process's locks on it, so it is only looked at.
        folder = (home / OPENCODE).parent
        return {f.name: (f.stat().st_size, f.stat().st_mtime_ns) for f in folder.iterdir()}

    expected = [("a", 1, 0), ("b", 0, 1)], whole(2, records=1)
    with closing(logs.opencode_database(home)) as database:
        for _ in ("first", "fork"):
            logs.opencode_adds(database, 2, "assistant", logs.opencode_calls(2, "a"))
            logs.opencode_adds(database, 3, "user", logs.opencode_typed(files["b"].parent))
        logs.opencode_adds(database, 4, "assistant", logs.opencode_calls(4, "idle", "error"))
        logs.opencode_adds(database, 4, "assistant", logs.opencode_typed(files["idle"].parent))
        logs.opencode_adds(database, 4, "assistant", '{"tool":"skill"')
        before = on_disk()
        assert "opencode.db-wal" in before
        assert (counts(project, "opencode"), on_disk()) == (expected, before)
    before = on_disk()
    assert (counts(project, "opencode"), on_disk()) == (expected, before)


def test_torn_odd_and_huge_records_are_passed_over_and_counted(project, home, files):
    good = [logs.lines(logs.claude_calls(str(n), 2, "a")) for n in range(3000)]
    odd = [
        good[0][:-4] + "\n",
        logs.lines({**logs.claude_calls("x", 2, "a"), "timestamp": "soon"}),
        logs.lines(logs.claude_calls("y", 2, ["a"])),
        logs.lines(logs.claude_says("z", 2, "x" * (9 << 20))),
    ]
    text = "".join([*good[:5], *odd, *good[5:], good[0][:-9]]).replace("\n", "\r\n")
    write(home, {f"{CLAUDE}/1.jsonl": "\ufeff" + text})
    assert counts(project, "claude-code") == ([("a", 3000, 0)], whole(2, records=5))


def test_an_assistant_without_readable_logs_is_absent(project, home, files):
    write(home, {OPENCODE: "no database" * 99, f"{GEMINI}/1.jsonl": "", f"{CLAUDE}/1.jsonl": "?"})
    log(home, f"{CODEX}/rollout-1.jsonl", logs.codex_starts(1, "legacy"))
    if hasattr(os, "mkfifo"):
        os.mkfifo(home / CLAUDE / "pipe.jsonl")
    status = Skills(project).status(usage=True)
    assert [each["logs"] for each in status["assistants"]] == [None] * 3
    assert all(skill["uses"] == {} for skill in status["skills"])


def test_a_use_goes_to_the_copy_that_the_assistant_takes(project, home, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "moved"))
    add_skill(project, "twice", root=".claude/skills")
    add_skill(home, "twice", root="moved/skills")
    write(home, {"moved/skills/폴더/SKILL.md": "---\nname: declared\ndescription: Does.\n---\n"})
    calls = (logs.claude_calls(name, 3, name) for name in ("twice", "폴더", "declared", "gone"))
    log(home, "moved/projects/work/1.jsonl", *calls)
    skills = Skills(project).status(targets=["claude-code"], usage=True)["skills"]
    assert [(s["name"], s["scope"], s["uses"]["claude-code"]) for s in skills] == [
        ("declared", "user", {"model": 2, "user": 0, "last": at(3)}),
        ("twice", "project", {"model": 0, "user": 0, "last": None}),
        ("twice", "user", {"model": 1, "user": 0, "last": at(3)}),
    ]


RECORDS = [
    logs.claude_calls("1", 1, "a"),
    logs.claude_typed("1", 1, "a"),
    logs.codex_reads(1, "a/SKILL.md"),
    logs.codex_typed(1, "a", "a/SKILL.md"),
    logs.gemini_calls("1", 1, "a"),
    logs.copilot_invokes("1", 1, "a"),
    logs.opencode_calls(1, "a"),
]
ODD = [None, [], {}, [[]], "", -1, 1e308, 10**30, "0001-01-01T00:00+23:00", "0001-01-01T00:00Z"]


@given(st.sampled_from(RECORDS), st.randoms(use_true_random=False), st.sampled_from(ODD))
def test_no_value_in_a_record_stops_a_reader(record, random, odd):
    def spoiled(value):
        if random.random() < 0.1:
            return odd
        if isinstance(value, dict):
            return {key: spoiled(each) for key, each in value.items()}
        return list(map(spoiled, value)) if isinstance(value, list) else value

    invariants.logs_hold(json.dumps(spoiled(record)))
