"""What the commands print can be pasted, and a slip of the hand gets a way on."""

import subprocess

import pytest

from skills_ls.text.command_lines import check_command, command_line, quoted_for_windows
from tests.managing.test_links import links_in
from tests.support.doors import run, run_json
from tests.support.needs import can_link, not_on_windows
from tests.support.trees import add_skill, write

needs_links = pytest.mark.skipif(not can_link(), reason="this Windows makes no symbolic links")


@not_on_windows("has no POSIX shell")
@pytest.mark.parametrize("name", ["pdf", "회의록", "my notes", "it's", "$(echo)", "a\u00a0b", "~"])
def test_a_shell_reads_back_what_was_meant(name):
    def words(line):
        script = line.replace("skills-ls", "printf '%s\\n'", 1)
        said = subprocess.check_output(["/bin/sh", "-c", script], env={"HOME": "/a home"})
        return said.decode().splitlines()

    assert words(command_line("link", [name])) == ["link", name]
    for path in (f"/a home/{name}/SKILL.md", f"/elsewhere/{name}"):
        assert words(check_command(path, "/a home")) == ["check", path]


@not_on_windows("has no shell that expands `~`")
def test_status_spells_the_home_and_korean_names_as_a_person_would(project, home):
    add_skill(home, "회의록", root=".copilot/skills")
    for names in ([], ["회의록"]):
        report = run("status", *names, "--target", "copilot-cli,codex", cwd=project).stdout
        assert "skills-ls check ~/.copilot/skills/회의록/SKILL.md --target copilot-cli" in report
        assert "skills-ls link 회의록 --target codex" in report


@needs_links
def test_link_follows_the_targets_setting(project):
    add_skill(project, "a")
    assert "name an assistant" in run("link", "a", cwd=project, status=2).stderr
    write(project, {"skills-ls.toml": 'targets = ["claude-code", "copilot-cli"]'})
    assert "`skills-ls link`" in run("check", cwd=project).stdout
    assert "Linked .claude/skills/a to .agents/skills/a," in run("link", "a", cwd=project).stdout
    assert "no problems" in run("check", cwd=project).stdout
    run("link", "a", "--remove", cwd=project)
    assert not links_in(project)


def test_disable_covers_the_installed_assistants_and_one_command_undoes_it(project, home):
    add_skill(home, "a")
    add_skill(home, "b")
    write(home, {".codex/config.toml": "", ".gemini/settings.json": "{}"})
    undo = run_json("disable", "a", "b", cwd=project)["undo"]
    assert undo == ["skills-ls enable a b --target codex --target gemini-cli"]
    assert not (home / ".copilot").exists()


def test_compat_spells_no_endless_command(project):
    for number in range(40):
        add_skill(project, f"skill-{number}")
    report = run("compat", "--target", "claude-code", cwd=project).stdout
    assert "skills-ls link NAME... --target claude-code" in report and "`--all`" in report
    assert max(map(len, report.splitlines())) <= 100


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("stauts", "status"),
        ("status --usgae", "--usage"),
        ("check . --fromat=json", "--format"),
        ("check --format sarrif", "sarif"),
        ("status --target claude", "claude-code"),
        ("check --target gemini", "gemini-cli"),
        ("audit --kind netwrk", "network"),
    ],
)
def test_a_mistyped_word_gets_the_one_that_was_meant(project, typed, meant):
    assert f"did you mean `{meant}`?" in run(*typed.split(), cwd=project, status=2).stderr


@needs_links
def test_linking_all_says_nothing_of_what_is_found_already(project):
    add_skill(project, "a")
    changes = run_json("link", "--all", "--target", "claude-code,codex", cwd=project)["changes"]
    assert [(each["targets"], each["outcome"]) for each in changes] == [
        (["claude-code"], "changed")
    ]


def test_no_shell_of_windows_runs_a_part_of_a_name():
    assert quoted_for_windows("회의록") == "회의록"
    for word in ("a&b", "it's", "a\u2019;b", "C:\\My skills\\a"):
        assert quoted_for_windows(word) == f'"{word}"'
    for word in ('a"&b', "a\u201d;b", "$(b)", "%B%", "`b`", "a\\"):
        assert quoted_for_windows(word) == "NAME"
