import errno
import json
import os
import shlex
import zipfile

import pytest

from skills_ls import InvalidParams, Skills
from skills_ls.managing.changes import Step
from tests.managing.test_status import CLAUDE, FIVE
from tests.support.doors import run, run_json
from tests.support.needs import can_link
from tests.support.trees import add_skill, skill, write

pytestmark = pytest.mark.skipif(not can_link(), reason="this Windows makes no symbolic links")


def links_in(folder):
    found = (path for path in folder.glob(".*/skills/*") if path.is_symlink())
    return {path.relative_to(folder).as_posix(): os.readlink(path) for path in found}


def test_the_fewest_links_reach_all_and_the_undo_takes_them_back(project, home):
    add_skill(project, "a", root=".gemini/skills")
    command = ("link", "a", "--target", ",".join(FIVE))
    assert "Would link" in run(*command, "--dry-run", cwd=project).stdout and not links_in(project)
    result = run_json(*command, cwd=project)
    relative = os.path.normpath("../../.gemini/skills/a")
    assert links_in(project) == {".agents/skills/a": relative, ".claude/skills/a": relative}
    [status] = Skills(project).status(targets=FIVE)["skills"]
    assert set(status["states"].values()) == {"full", "name-only"} and len(status["links"]) == 2
    assert {c["outcome"] for c in run_json(*command, cwd=project)["changes"]} == {"unchanged"}
    for undo in result["undo"]:
        run(*shlex.split(undo)[1:], cwd=project)
    assert not links_in(project) and not links_in(home)


def test_nothing_is_replaced_and_only_a_link_is_removed(project, home):
    file = add_skill(home, "a")
    write(home, {".claude/skills/a/notes.txt": "Mine."})
    said = run("link", "a", "--target", "claude-code", cwd=project, status=1).stderr
    assert "~/.claude/skills/a is already there" in said
    said = run("link", "a", "--target", "codex", "--remove", cwd=project, status=1).stderr
    assert "is no link" in said and file.exists()
    assert (home / ".claude/skills/a/notes.txt").read_text() == "Mine."


def test_copies_that_differ_need_a_choice(project, home):
    file = add_skill(home, "a", "One.")
    add_skill(home, "a", "Two.", root=".codex/skills")
    target = ("--target", "claude-code")
    said = run("link", "a", *target, cwd=project, status=1).stderr
    assert "copies that differ. Name ~/.agents/skills/a or ~/.codex/skills/a." in said
    run("link", file.parent, *target, cwd=project)
    assert links_in(home) == {".claude/skills/a": str(file.parent)}


def test_all_links_what_is_not_found_in_its_own_scope(project, home):
    add_skill(home, "a")
    add_skill(project, "b")
    add_skill(home, "c", root=CLAUDE)
    assert Skills(project).link(targets=["claude-code"], all=True)["success"]
    assert (list(links_in(home)), list(links_in(project))) == ([f"{CLAUDE}/a"], [f"{CLAUDE}/b"])


def test_a_projects_root_that_leads_into_the_home_gets_no_link(project, home):
    add_skill(project, "a")
    (home / CLAUDE).mkdir(parents=True)
    (project / ".claude").symlink_to(home / ".claude", target_is_directory=True)
    assert not Skills(project).link(["a"], targets=["claude-code"])["success"]
    assert not links_in(home)


def test_a_synced_skills_link_survives_the_next_sync(project, home, tmp_path):
    archive = tmp_path / "pack.zip"
    write(
        home,
        {".config/skills-ls/config.toml": f"sources = [{{archive = {json.dumps(str(archive))}}}]"},
    )

    def publish(body):
        with zipfile.ZipFile(archive, "w") as packed:
            packed.writestr("a/SKILL.md", skill("a", body=body))
        run("sync", cwd=project)

    publish("First.")
    run("link", "a", "--target", "claude-code", cwd=project)
    for body in ("Second.", "Third."):
        publish(body)
        assert (home / CLAUDE / "a/SKILL.md").read_text().endswith(body)
    [status] = Skills(project).status()["skills"]
    assert status["states"] == {"claude-code": "full"} and status["origin"] == str(archive)


def test_new_links_where_the_targets_share_no_root(project):
    write(project, {"skills-ls.toml": 'targets = ["claude-code", "codex"]'})
    assert "Linked it as" in run("new", "a", "--description", "Does a.", cwd=project).stdout
    [status] = Skills(project).status()["skills"]
    assert status["states"] == {"codex": "name-only", "claude-code": "full"}


def test_the_remedy_for_a_skill_that_is_not_found_is_a_link(project):
    add_skill(project, "a")
    verdict = Skills(project).compat()["skills"][0]["assistants"]["claude-code"]
    assert verdict["placeRemedy"] == "Run `skills-ls link a --target claude-code`."


@pytest.mark.parametrize(
    ("target", "variable", "folder", "usual"),
    [
        ("copilot-cli", "COPILOT_HOME", "", ".copilot"),
        ("gemini-cli", "GEMINI_CLI_HOME", ".gemini", ""),
    ],
)
def test_an_assistant_whose_home_has_moved_is_served_there(
    project, home, tmp_path_factory, monkeypatch, target, variable, folder, usual
):
    def status():
        return Skills(project).status(["a"], targets=[target])["skills"][0]

    add_skill(home, "a")
    add_skill(home, "b", root=CLAUDE)
    monkeypatch.setenv(variable, str(home / usual))
    assert status()["states"][target] == "full"
    moved = tmp_path_factory.mktemp("moved")
    monkeypatch.setenv(variable, str(moved))
    assert status()["states"][target] == "not-found" and variable in status()["reasons"][target]
    run("link", "--all", "--target", target, cwd=project)
    assert sorted(os.listdir(moved / folder / "skills")) == ["a", "b"]
    assert status()["states"][target] == "full"
    run("disable", "a", "--target", target, cwd=project)
    assert (moved / folder / "settings.json").exists() and status()["states"][target] == "off"


@pytest.mark.parametrize("dry_run", [True, False])
def test_a_link_that_an_assistant_will_drop_says_so(project, dry_run):
    add_skill(project, "회의록", root=".gemini/skills")
    [change] = Skills(project).link(["회의록"], targets=["copilot-cli"], dry_run=dry_run)["changes"]
    assert "CLI. But Copilot CLI drops it: " in change["message"]


def test_removing_the_only_route_says_where_it_led(project, home):
    folder = add_skill(home, "a", root="dev").parent
    (home / CLAUDE).mkdir(parents=True)
    (home / CLAUDE / "a").symlink_to(folder, True)
    result = Skills(project).link(["a"], targets=["claude-code"], remove=True)
    assert "to ~/dev/a." in result["changes"][0]["message"] and result["undo"] == []


@pytest.mark.parametrize("targets", [["claude-code"], ["claude-code", "codex"]])
def test_a_link_that_two_roots_share_is_removed_once_for_both(project, targets):
    folder = add_skill(project, "a", root="lib").parent
    (project / ".agents/skills").mkdir(parents=True)
    (project / ".agents/skills/a").symlink_to(folder, True)
    (project / ".claude").mkdir()
    (project / CLAUDE).symlink_to(project / ".agents/skills", True)
    [change] = Skills(project).link(["a"], targets=targets, remove=True)["changes"]
    assert change["outcome"] == "changed" and {"claude-code", "codex"} <= set(change["targets"])


def test_each_change_says_what_happened_and_how_to_undo_it(project, home):
    add_skill(project, "a")
    add_skill(project, "a", "A draft.", root="drafts")
    command = ("link", "a", "--target", "claude-code")

    def change(*flags):
        [only] = run_json(*command, *flags, cwd=project)["changes"]
        return only["outcome"], only["message"].replace(os.sep, "/")

    route = ".claude/skills/a to .agents/skills/a"
    assert change("--remove") == ("unchanged", "Claude Code has no link to it.")
    assert change() == ("changed", f"Linked {route}, for Claude Code.")
    loss = f"the link {route}. Without it, the skill is lost to Claude Code."
    assert change("--remove", "--dry-run") == ("changed", f"Would remove {loss}")
    assert change("--remove") == ("changed", f"Removed {loss}")


def test_a_command_is_not_linked(project):
    write(project, {".claude/commands/a.md": "Go."})
    said = run("link", "a", "--target", "codex", cwd=project, status=1).stderr
    assert "is a command" in said and not links_in(project)


def test_a_link_that_cannot_be_made_is_a_failure(project):
    add_skill(write(project, {".claude": "A file."}), "a")
    done = run_json("link", "a", "--target", "claude-code", cwd=project, status=1)
    assert [change["outcome"] for change in done["changes"]] == ["failed"]


@pytest.mark.parametrize("remove", [False, True])
def test_a_step_is_the_same_for_an_editor_and_a_terminal(remove):
    step = Step("link", ["a"], ["codex"], remove)
    request = {"operation": "link", "names": ["a"], "targets": ["codex"]}
    assert step.as_json() == request | ({"remove": True} if remove else {})
    assert ("--remove" in step.as_command()) == remove


@pytest.mark.parametrize(
    ("is_users", "root"), [(False, ".github/skills"), (True, ".copilot/skills")]
)
def test_a_link_goes_into_a_root_of_the_skills_own_scope(project, home, is_users, root):
    base = home if is_users else project
    add_skill(base, "a", root=".gemini/skills")
    write(base, {".agents/skills/a": "taken", ".claude/skills/a": "taken"})
    Skills(project).link(["a"], targets=["copilot-cli"])
    assert list(links_in(base)) == [f"{root}/a"]


def test_a_skill_of_the_repository_is_linked_there_from_a_subfolder(project):
    add_skill(project, "a")
    write(project, {".git/HEAD": "", "web/index.html": ""})
    Skills(project / "web").link(["a"], targets=["claude-code"])
    assert (list(links_in(project)), links_in(project / "web")) == ([".claude/skills/a"], {})


def test_an_assistant_that_follows_no_link_in_a_project_is_named(project):
    add_skill(project, "a", root=".gemini/skills")
    [change] = Skills(project).link(["a"], targets=["openclaw"])["changes"]
    assert change["outcome"] == "failed" and "no root in this project" in change["message"]


def test_link_all_leaves_the_library_and_the_built_in_skill_alone(project, home):
    add_skill(project, "sample", root="examples")
    skills = Skills(project, settings={"builtinSkills": True})
    assert skills.link(targets=["claude-code"], all=True)["changes"] == []
    assert (links_in(project), links_in(home)) == ({}, {})


def test_an_assistant_that_is_not_known_to_follow_a_link_at_home_is_named(project, home):
    add_skill(home, "a", root=".gemini/skills")
    [change] = Skills(project).link(["a"], targets=["zed"])["changes"]
    assert change["outcome"] == "failed" and "no root in your home" in change["message"]


def test_a_moved_home_changes_nothing_for_a_projects_link(project, tmp_path, monkeypatch):
    monkeypatch.setenv("GEMINI_CLI_HOME", str(tmp_path / "moved"))
    add_skill(project, "a", root=CLAUDE)
    Skills(project).link(["a"], targets=["gemini-cli"])
    assert list(links_in(project)) == [".agents/skills/a"]


def test_a_removal_names_those_who_lose_the_skill_or_says_why_it_failed(project, monkeypatch):
    def refuse(_):
        raise PermissionError(errno.EACCES, "Permission denied")

    def remove():
        [change] = Skills(project).link(["a"], targets=["claude-code"], remove=True)["changes"]
        return change["outcome"], change["targets"]

    add_skill(project, "a")
    Skills(project).link(["a"], targets=["claude-code"])
    with monkeypatch.context() as patch:
        patch.setattr(os, "unlink", refuse)
        assert remove() == ("failed", ["opencode", "claude-code", "copilot-cli"])
    assert remove() == ("changed", ["claude-code"])


def test_a_name_that_no_path_can_have_is_unknown(project):
    with pytest.raises(InvalidParams, match="there is no skill"):
        Skills(project).link(["a\0b"], targets=["codex"])
