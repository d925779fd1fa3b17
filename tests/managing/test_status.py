import json

import pytest
from wcwidth import wcswidth

from skills_ls import InvalidParams, Skills
from tests.support.doors import Daemon, run, run_json
from tests.support.trees import add_skill, write

FIVE = ["claude-code", "codex", "gemini-cli", "copilot-cli", "opencode"]
CLAUDE = ".claude/skills"


def states(project, target):
    return [skill["states"][target] for skill in Skills(project).status(targets=[target])["skills"]]


def test_every_door_gives_the_same_and_needs_no_trust(project, home):
    add_skill(project, "a")
    add_skill(home, "b", root=CLAUDE)
    add_skill(project, "library", root="examples")
    status = Skills(project).status()
    assert status == run_json("status", cwd=project)
    with Daemon(project) as daemon:
        assert daemon.command("status") == status
    [claude] = status["assistants"]
    assert (claude["id"], claude["listed"], claude["cut"]) == ("claude-code", 1, 0)
    assert claude["tokens"] == status["skills"][1]["tokens"] > 0
    found = [(s["name"], s["scope"], s["states"]["claude-code"]) for s in status["skills"]]
    assert found == [("a", "project", "not-found"), ("b", "user", "full")]
    with pytest.raises(InvalidParams, match="did you mean `library`"):
        Skills(project).status(["librari"])


def test_the_assistants_are_the_targets_or_those_in_the_home(project, home):
    def ids(**settings):
        return [each["id"] for each in Skills(project, settings=settings).status()["assistants"]]

    assert sorted(ids()) == sorted(FIVE)
    write(home, {".codex/config.toml": "", ".qwen/settings.json": "{}", ".agents/x": ""})
    assert ids() == ["codex", "qwen-code"]
    assert ids(targets=["opencode", "spec"]) == ["opencode"]


def test_each_state(project, home):
    for name in ("on", "off", "named", "users", "twice"):
        add_skill(home, name, root=CLAUDE)
    add_skill(project, "twice", root=CLAUDE)
    add_skill(home, "twice", "Another.")
    add_skill(home, "long", "Words. " * 300, root=CLAUDE)
    add_skill(home, "broken", None, "argument-hint: [a]")
    overrides = {"on": "on", "off": "off", "named": "name-only", "users": "user-invocable-only"}
    write(home, {".claude/settings.json": json.dumps({"skillOverrides": overrides})})
    skills = Skills(project).status(targets=FIVE)["skills"]
    assert [(s["name"], s["scope"], s["states"]["claude-code"]) for s in skills] == [
        ("broken", "user", "not-found"),
        ("long", "user", "shortened"),
        ("named", "user", "name-only"),
        ("off", "user", "off"),
        ("on", "user", "full"),
        ("twice", "project", "shadowed"),
        ("twice", "user", "not-found"),
        ("twice", "user", "full"),
        ("users", "user", "hidden"),
    ]
    assert skills[0]["states"]["copilot-cli"] == "dropped"
    assert {s["states"]["opencode"] for s in skills if s["name"] == "twice"} == {"unknown"}
    assert [copy["differs"] for copy in skills[5]["copies"]] == [["SKILL.md"], []]


@pytest.mark.parametrize("more", ["// Mine.\n", '"x": 1,'])
def test_a_file_that_claude_code_ignores_switches_nothing_off(project, home, more):
    add_skill(home, "a", root=CLAUDE)
    write(home, {".claude/settings.json": f'{{"skillOverrides": {{"a": "off"}}, {more}}}'})
    assert states(project, "claude-code") == ["full"]
    assert "cannot use `~/.claude/settings.json`" in run("status", cwd=project).stdout


def test_where_a_skill_came_from(project, home):
    for folder, name in (home, "mine"), (home, "installed"), (project, "teams"):
        add_skill(folder, name)
    add_skill(home, "marked", None, "metadata: {github-repo: 'https://u:pw@example.com/a/b'}")
    entries = {"installed": {"source": "acme/skills"}, "teams": {"source": "wrong"}}
    write(home, {".agents/.skill-lock.json": json.dumps({"version": 3, "skills": entries})})
    lock = {"version": 1, "skills": {"teams": {"source": "acme/team"}}}
    write(project, {"skills-lock.json": "\ufeff" + json.dumps(lock)})
    origins = {skill["name"]: skill["origin"] for skill in Skills(project).status()["skills"]}
    assert "pw" not in origins.pop("marked")
    assert origins == {"installed": "acme/skills", "mine": None, "teams": "acme/team"}
    write(project, {"skills-lock.json": "[{"})
    assert Skills(project).status(["teams"])["skills"][0]["origin"] is None
    assert "skills-lock.json cannot be read" in Skills(project).status()["warnings"][0]


def test_many_skills_fit_on_a_screen_and_each_command_runs(project, home):
    for number in range(150):
        root = CLAUDE if number % 10 else ".agents/skills"
        add_skill(home, f"skill-{number}", f"Case {number}. " + "Does a thing. " * 20, root=root)
    add_skill(home, "skill-1", "An old copy.")
    write(home, {".codex/config.toml": ""})
    report = run("status", cwd=project).stdout
    assert len(report.splitlines()) < 30 and "no room for" in report
    assert report.count("does not find") == 1 and "Make room in Claude Code" in " ".join(
        report.split()
    )
    assert "skills-ls link --target codex --all" in report
    story = run("status", "skill-1", cwd=project).stdout
    assert "Its copy in ~/.claude/skills/skill-1 differs in SKILL.md" in story
    assert (
        "skills-ls link skill-10 --target claude" in run("status", "skill-10", cwd=project).stdout
    )


def test_korean_text_wraps_at_the_terminals_edge_and_between_words(project):
    words = ["회의록을", "정리하고", "요약합니다."] * 8
    add_skill(project, "minutes", " ".join(words))
    story = run("status", "minutes", cwd=project, env={"COLUMNS": "60"}).stdout
    lines = [line for line in story.splitlines() if not line.isascii()]
    assert " ".join(lines).split() == words
    assert 50 < max(map(wcswidth, lines)) <= 60


def test_a_skills_text_cannot_steer_the_terminal(project, home):
    add_skill(home, "a", '"Red \\e[31m text"')
    story = run("status", "a", cwd=project).stdout
    assert "[31m text" in story and "\x1b" not in story


def test_a_skill_that_waits_for_its_paths_shadows_no_namesake(project, home):
    add_skill(home, "css", None, "paths: '*.css'", root=CLAUDE)
    add_skill(project, "css", root=CLAUDE)
    assert sorted(states(project, "claude-code")) == ["full", "hidden"]


def test_copilot_cli_fills_its_listing_root_by_root(project, home):
    for number in range(20):
        add_skill(home, f"a{number:02}", "Words. " * 140)
    add_skill(home, "z", "Words. " * 140, root=".copilot/skills")
    assert states(project, "copilot-cli")[-2:] == ["name-only", "full"]
