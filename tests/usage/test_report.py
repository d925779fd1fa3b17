import json
import shlex

from skills_ls import Skills
from tests.support import logs
from tests.support.doors import Daemon, run, run_json
from tests.support.logs import CLAUDE, log
from tests.support.trees import add_skill, write

ROOT = ".claude/skills"


def crowd(home, used):
    """More skills than Claude Code has room for, of which the first are used."""
    for number in range(40):
        add_skill(home, f"s{number:02}", "Words. " * (140 - number), root=ROOT)
    calls = (logs.claude_calls(str(number), 2, f"s{number:02}") for number in range(used))
    log(home, f"{CLAUDE}/1.jsonl", logs.claude_says("first", 1, "Hello."), *calls)


def no_room(project):
    attention = Skills(project).status(usage=True)["attention"]
    return next((each for each in attention if each["kind"] == "cut"), None)


def test_logs_are_read_only_when_asked_and_nothing_else_of_them_is_shown(project, home):
    add_skill(home, "a", root=ROOT)
    records = logs.claude_says("1", 1, "My secret."), logs.claude_calls("2", 2, "secret")
    log(home, f"{CLAUDE}/1.jsonl", *records, logs.claude_calls("3", 3, "a"))
    plain = Skills(project).status()
    assert "uses" not in plain["skills"][0] and "logs" not in plain["assistants"][0]
    status = Skills(project).status(usage=True)
    assert status == run_json("status", "--usage", cwd=project)
    with Daemon(project) as daemon:
        assert daemon.command("status", usage=True) == status
    assert status["skills"][0]["uses"]["claude-code"]["model"] == 1
    assert "secret" not in json.dumps(status)
    assert 'no tool "status"' in Skills(project).call("status", {"usage": True})["text"]


def test_the_command_makes_room_with_the_fewest_unused_skills(project, home):
    crowd(home, used=10)
    write(project, {".claude/settings.json": '{"skillOverrides": {"s10": "on"}}'})
    concern = no_room(project)
    _, *words = shlex.split(concern["command"])
    names = words[1:-2]
    assert names == [f"s{number}" for number in range(11, 11 + len(names))]
    assert "not used since 2026-03-0" in concern["message"]
    run(*words, cwd=project)
    assert no_room(project) is None
    assert Skills(project).enable(names[-1:], targets=["claude-code"])["success"]
    assert no_room(project)


def test_it_says_when_the_unused_skills_are_not_enough(project, home):
    crowd(home, used=39)
    concern = no_room(project)
    assert concern["command"] == "skills-ls disable s39 --target claude-code"
    assert "it is still" in concern["message"]
    crowd(home, used=40)
    assert no_room(project)["command"] is None


def test_the_report_and_a_story_tell_the_use(project, home, monkeypatch):
    monkeypatch.setenv("TZ", "UTC")
    for name in ("a", "idle"):
        add_skill(home, name, root=ROOT)
    write(home, {".codex/config.toml": ""})
    log(home, f"{CLAUDE}/1.jsonl", logs.claude_calls("1", 1, "a"), logs.claude_typed("2", 5, "a"))
    report = " ".join(run("status", "--usage", cwd=project).stdout.split())
    assert "Claude Code has used 1 of them since 2026-03-01: `a` (2)." in report
    assert "Codex has no log that can be read" in report
    assert "skills-ls disable idle --target claude-code" in report
    story = run("status", "a", "idle", "--usage", cwd=project).stdout
    assert "used 1 time by the model and 1 time by you, last on 2026-03-05" in story
    assert "not used since 2026-03-01" in story
    assert "never" not in report + story
