"""What `check` prints for a whole repository, in CI and from a commit hook."""

import json
import re

import pytest
import yaml

from tests.support.doors import run, run_json
from tests.support.trees import ROOT, add_skill, hooks_running, write

HOOK = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())[0]


@pytest.fixture
def repository(project):
    for name in "abcdefgh":
        add_skill(project, name, None, "author: Accounts", body="See [it](it.md).\n")
    return write(project, {".git/HEAD": ""})


def test_a_repeated_finding_is_one_entry_and_hints_are_a_count(repository):
    printed = run("check", cwd=repository).stdout
    assert printed.count("[file-not-found]") == 1 and "(8 times)" in printed
    assert "and in 2 more places" in printed
    assert "field-unknown" not in printed and "8 warnings, 8 hints" in printed
    assert "field-unknown" in run("check", "--min-severity", "hint", cwd=repository).stdout
    assert len(run_json("check", cwd=repository)["diagnostics"]) == 16


def test_the_flags_that_shorten_a_report(repository):
    counts = run("check", "--statistics", "--quiet", cwd=repository).stdout
    assert " ".join(counts.split()) == "8 warning file-not-found 8 hint field-unknown"
    assert run("check", "--quiet", "--min-severity", "error", cwd=repository).stdout == ""
    assert len(run_json("check", "--min-severity", "warning", cwd=repository)["diagnostics"]) == 8


def test_only_what_is_severe_enough_to_be_reported_is_fixed(project):
    file = add_skill(project, "a", "Use when: asked", "type: tool")
    fixing = ("check", "--fix", "--unsafe-fixes")
    run(*fixing, "--min-severity", "warning", cwd=project)
    assert '"Use when: asked"\ntype: tool' in file.read_text()
    run(*fixing, cwd=project)
    assert "metadata:\n  type: tool" in file.read_text()


def test_a_code_host_gets_paths_from_the_repositorys_root(repository):
    below, path = repository / ".agents/skills/a", ".agents/skills/a/SKILL.md"
    assert f"file={path}," in run("check", "--format", "github", cwd=below).stdout
    log = json.loads(run("check", "--format", "sarif", cwd=below).stdout)
    place = log["runs"][0]["results"][0]["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == path


def test_the_baseline_setting(repository):
    write(repository, {"skills-ls.toml": 'baseline = "accepted.json"\n'})
    assert "does not exist" in run("check", "--strict", cwd=repository, status=1).stderr
    assert not (repository / "accepted.json").exists()
    run("check", "--update-baseline", cwd=repository)
    run("check", "--strict", cwd=repository / ".agents")
    run("check", "--strict", "--no-inline-ignores", cwd=repository, status=1)


def test_a_repository_cannot_put_its_baseline_elsewhere(repository):
    write(repository, {"skills-ls.toml": 'baseline = "../accepted.json"\n'})
    run("check", "--update-baseline", cwd=repository, status=2)
    assert not (repository.parent / "accepted.json").exists()


@pytest.mark.parametrize(
    ("changed", "reported"),
    [
        ("src/main.py", []),
        ("docs/skill.md", []),
        ("forms/skills/pdf/assets/a.txt", ["forms/skills/pdf/SKILL.md"]),
        ("forms/commands/sign.md", ["forms/commands/sign.md"]),
        ("forms/hooks/renamed.sh", ["forms/hooks/hooks.json"]),
        ("forms/hooks/hooks.json", ["forms/hooks/hooks.json"]),
    ],
)
def test_the_commit_hook_checks_what_a_file_belongs_to(project, changed, reported):
    files = {
        ".git/HEAD": "",
        "forms/.claude-plugin/plugin.json": '{"name": "forms"}',
        "forms/hooks/hooks.json": json.dumps(hooks_running("${CLAUDE_PLUGIN_ROOT}/hooks/go.sh")),
        "forms/commands/sign.md": "---\neffort: hihg\n---\nSign.\n",
    }
    write(project, {changed: "# Text\n", **files})
    add_skill(project, "pdf", root="forms/skills", body="See [it](it.md) and `assets/`.\n")
    assert re.search(HOOK["files"], changed)
    printed = run(*HOOK["entry"].split()[1:], changed, cwd=project).stdout
    assert re.findall(r"--> ([^:]+)", printed) == reported
