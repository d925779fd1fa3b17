import json
import re
import subprocess

import pytest

from skills_ls import Skills, __version__
from tests.support.doors import COMMAND, run, run_json
from tests.support.trees import add_skill, write

TRUST_LIST = ".config/skills-ls/trusted.json"


@pytest.mark.usefixtures("fresh_processes")
def test_hidden_skills_are_mentioned_until_the_folder_is_trusted(project):
    add_skill(project, "a")
    for command in ("list", "catalog", "tool"):
        assert "`skills-ls trust`" in run(command, cwd=project).stderr
    assert "skills-ls trust" in run("activate", "a", cwd=project, status=1).stderr
    run("trust", project.parent, cwd=project)
    assert run("catalog", cwd=project).stderr == ""
    assert "stays trusted" in run("trust", "--revoke", cwd=project, status=1).stderr
    run("trust", project.parent, "--revoke", cwd=project)
    assert run_json("catalog", cwd=project)["text"] is None


def test_a_version_1_trust_list_opens_and_any_other_is_left_alone(project, home):
    add_skill(project, "a")
    write(home, {TRUST_LIST: json.dumps({"version": 1, "folders": [str(project)]})})
    run("activate", "a", cwd=project)
    for stored in (json.dumps({"version": 2, "folders": [str(project)]}), "{", "[]"):
        write(home, {TRUST_LIST: stored})
        run("activate", "a", cwd=project, status=1)
        assert "trusted.json" in run("trust", cwd=project, status=1).stderr
        assert (home / TRUST_LIST).read_text() == stored


def test_activate_takes_its_parameters_as_flags(project, tmp_path):
    add_skill(project, "a", None, "allowed-tools: Bash", "arguments: x y", body="<$x|$y>")
    base = ("activate", "a", "--workspace", project, "--trust", "it's one", "--", "-two")
    digest = run_json(*base, cwd=tmp_path, status=1)["digest"]
    assert f"--approved {digest}" in run(*base, cwd=tmp_path, status=1).stderr
    approved = (base[0], "--approved", digest, *base[1:])
    assert "<it's one|-two>" in run(*approved, cwd=tmp_path).stdout
    as_user = (base[0], "--invoked-by", "user", "--loaded", digest, *base[1:])
    assert run_json(*as_user, cwd=tmp_path)["status"] == "already-loaded"


def test_read_passes_bytes_through_a_pipe(project):
    write(add_skill(project, "a").parent, {"x.bin": (data := b"\xff\0\r\n")})
    assert subprocess.check_output([*COMMAND, "read", "a", "x.bin", "--trust"], cwd=project) == data
    run("read", "a", "../x", "--trust", cwd=project, status=1)


@pytest.mark.parametrize("name", ["pdf-forms", "회의록", "2048", "no"])
def test_a_new_skill_is_clean_once_described(project, name):
    run("new", name, cwd=project)
    found = run_json("check", cwd=project)["diagnostics"]
    assert [d["rule"] for d in found if d["severity"] != "hint"] == ["description-placeholder"]
    assert "already exists" in run("new", name, cwd=project, status=1).stderr
    run("new", name, "--root", "lib", "--description", 'Use when: "asked" #1', cwd=project)
    run("check", "lib", "--strict", cwd=project)


@pytest.mark.parametrize("name", ["../up", "Big", "a--b", "", "a" * 65, "site-packages"])
def test_new_refuses_a_bad_name(project, name):
    run("new", name, cwd=project, status=2)
    assert list(project.iterdir()) == []


def test_compat_gives_verdicts_places_reasons_and_remedies(project, home):
    file = add_skill(project, "a", "Fixes #12 today", root=".claude/skills")
    add_skill(home, "a", root=".claude/skills")
    [found] = run_json("compat", ".", cwd=project)["skills"]
    assert [found] == Skills(project).compat(file)["skills"]
    codex, claude, opencode = (
        found["assistants"][key] for key in ("codex", "claude-code", "opencode")
    )
    assert (codex["verdict"], codex["description"], codex["evidence"]) == (
        "altered",
        "Fixes",
        "measured",
    )
    assert (codex["found"], claude["found"], opencode["found"]) == (False, False, True)
    assert str(home) in claude["whyNotFound"]
    table = run("compat", file, cwd=project).stdout
    assert "  ~ OpenCode, Claude Code, Copilot" in table and codex["remedies"][0] in table
    assert f"Claude Code {claude['version']}" in " ".join(table.split())


def test_compat_takes_names_and_targets(project):
    add_skill(project, "a", None, "disable-model-invocation: true")
    add_skill(project, "b")
    [found] = run_json("compat", "a", "--target", "pi,codex", cwd=project)["skills"]
    offered = {key: verdict["modelInvocable"] for key, verdict in found["assistants"].items()}
    assert list(offered.items()) == [("pi", False), ("codex", True)]
    assert [found] == Skills(project).compat(names=["a"], targets=["pi", "codex"])["skills"]
    for wrong, message in (["c"], "no skill is named `c`"), (["--target", "x"], "no target `x`"):
        assert message in run("compat", *wrong, cwd=project, status=2).stderr


def test_codex_is_not_said_to_ignore_a_policy_that_its_own_file_sets(project):
    file = add_skill(project, "a", None, "disable-model-invocation: true")

    def verdict():
        return Skills(project).compat()["skills"][0]["assistants"]["codex"]["verdict"]

    assert verdict() == "altered"
    write(file.parent, {"agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n"})
    assert verdict() == "loads"


@pytest.mark.parametrize("command", ["check", "list", "catalog", "compat", "rule"])
def test_no_command_imports_a_protocol(project, command):
    add_skill(project, "a")
    imports = run(command, cwd=project, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "skills_ls.cli" in imports
    assert not any(name in imports for name in ("lsprotocol", "pygls", "watchdog", " mcp"))


def test_on_a_terminal_it_prints_help_instead_of_serving(project):
    pty = pytest.importorskip("pty", reason="Windows has no pseudo-terminals", exc_type=ImportError)
    _, terminal = pty.openpty()
    assert b"usage: skills-ls" in subprocess.check_output(COMMAND, stdin=terminal, timeout=60)
    assert run("--version", cwd=project).stdout == f"skills-ls {__version__}\n"


def test_help_lists_every_command_once_under_its_job(project):
    printed = run("--help", cwd=project).stdout
    groups = dict(re.findall(r"commands to (.+):\n((?:  .+\n)+)", printed))
    listed = [line.split()[0] for lines in groups.values() for line in lines.splitlines()]
    accepted = re.findall(
        r"[\w-]+", run("zzzz", cwd=project, status=2).stderr.split("choose from")[1]
    )
    assert sorted(listed) == sorted(accepted)
    assert "audit" in groups["decide whom to trust"]


def test_compat_gives_no_tick_to_an_assistant_that_does_not_find_the_skill(project):
    add_skill(project, "pdf")
    report = run("compat", "--target", "claude-code", cwd=project).stdout
    assert report.startswith("○ pdf") and "✓ Claude Code" not in report
    assert "skills-ls link pdf --target claude-code" in report


def test_an_empty_answer_says_why(project):
    add_skill(project, "pdf")
    assert "skills-ls trust" in run("tools", cwd=project).stderr
    assert "--path" in run("preview", "--as", "claude-code", cwd=project).stderr


def test_compat_lists_a_target_that_does_not_find_the_skill_among_the_targets(project):
    add_skill(project, "pdf")
    write(project, {"skills-ls.toml": 'targets = ["claude-code", "codex"]'})
    targets, _, others = run("compat", "forms:pdf", cwd=project).stdout.partition("Not its targets")
    assert "○ Claude Code: it does not read" in targets and "Gemini CLI" in others


def test_a_skill_that_is_not_served_is_said_to_be_so(project):
    add_skill(project, "pdf", root="skills")
    assert "checked but not served" in run("list", cwd=project).stderr
    assert "no skill that is served" in run("search", "pdf", cwd=project).stderr
    assert "which skills are served" in run("activate", "pdf", cwd=project, status=1).stderr
