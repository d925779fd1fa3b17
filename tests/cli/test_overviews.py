"""What `compat`, `list` and `check` tell someone who has many skills."""

import os
import shlex

from skills_ls import Skills
from tests.support.doors import Daemon, run, run_json
from tests.support.trees import add_skill, write

CLAUDE = ".claude/skills"


def test_compat_is_a_grid_of_the_users_assistants_whose_remedy_is_a_link(project, home):
    write(home, {".claude/settings.json": "{}", ".codex/config.toml": ""})
    add_skill(project, "a")
    add_skill(project, "b")
    add_skill(project, "library", root="examples")

    def report():
        lines = run("compat", cwd=project).stdout.splitlines()
        return [line.split() for line in lines[:4]], lines

    grid, lines = report()
    assert grid == [
        ["Codex", "Claude", "Code"],
        ["a", "✓", "○"],
        ["b", "✓", "○"],
        ["library", "✓", "✓"],
    ]
    assert "○ a and b" in lines
    assert sum("Claude Code: it does not read `.agents" in line for line in lines) == 1
    assert run("compat", "a", cwd=project).stdout.startswith("○ a")
    [command] = (line for line in lines if "skills-ls link" in line)
    run(*shlex.split(command)[1:], cwd=project)
    assert report()[0][1:3] == [["a", "✓", "✓"], ["b", "✓", "✓"]]
    add_skill(home, "a")
    assert not any("skills-ls link" in line for line in report()[1])


def test_the_grid_shortens_names_to_fit_the_terminal(project):
    add_skill(project, "a")
    add_skill(project, "a-name-that-leaves-no-room-for-the-grid")
    grid = run("compat", cwd=project, env={"COLUMNS": "80"}).stdout.splitlines()[:3]
    assert len(grid[0]) == 80 and "…" in grid[2]


def test_the_grid_keeps_a_drop_by_a_target_that_the_user_lacks(project, home):
    write(home, {".claude/settings.json": "{}"})
    add_skill(project, "a", root=CLAUDE)
    add_skill(project, "b", None, "argument-hint: [a]", root=CLAUDE)
    assert "✗ b\n  Copilot CLI" in run("compat", cwd=project).stdout


def test_list_tells_copies_old_copies_and_namesakes_apart(project, home):
    for name in ("same", "old", "edited", "other"):
        add_skill(home, name)
    add_skill(home, "same", root=CLAUDE)
    os.utime(add_skill(home, "old", "Handles requests about old.", root=CLAUDE), (1e9, 1e9))
    write(add_skill(home, "edited", root=CLAUDE).parent, {"notes.md": "Mine."})
    add_skill(home, "other", "Bakes rye bread.", root=CLAUDE, body="Knead it, and wait an hour.")
    listed = Skills(project).list(copies=True)
    assert listed == run_json("list", "--copies", cwd=project)
    kin = {s["name"]: s["kin"] for s in listed["skills"] if s["status"] == "shadowed"}
    assert {name: (each["relation"], each["differs"]) for name, each in kin.items()} == {
        "same": ("copy", []),
        "old": ("old-copy", ["SKILL.md"]),
        "edited": ("edited-copy", ["notes.md"]),
        "other": ("namesake", ["SKILL.md"]),
    }
    table = " ".join(run("list", cwd=project).stdout.split())
    for row in ("same user copy", "old user old copy", "edited user edited", "other user namesake"):
        assert row in table


def test_check_points_to_status_and_has_one_note_on_the_catalog(project, home):
    for number in range(30):
        add_skill(home, f"s{number}", f"Handles {number}. " + "Words. " * 100)
    assert "`skills-ls status`" in run("check", cwd=project, status=1).stderr
    found = run_json("check", home, cwd=project, status=None)["diagnostics"]
    [note] = (each for each in found if each["rule"] == "catalog-overflow")
    assert "other skills too" in note["message"]
    with Daemon(project) as daemon:
        found = daemon.command("check", own=True)["diagnostics"]
    assert sum(each["rule"] == "catalog-overflow" for each in found) == 1
