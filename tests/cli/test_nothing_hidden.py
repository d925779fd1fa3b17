"""A pass never rests on something that was silently left unchecked."""

import json
import os

import pytest

from tests.support.doors import Daemon, run, run_json
from tests.support.needs import not_on_windows
from tests.support.trees import TOKEN, add_skill, skill, write


def test_the_summary_says_what_the_settings_left_out(project):
    add_skill(project, "a", body=TOKEN)
    write(add_skill(project, "b").parent, {"go.sh": TOKEN})
    settings = 'exclude = ["**/a/**", "go.sh"]\n[rules]\nsecret = "off"'
    write(project, {"skills-ls.toml": settings, ".git/HEAD": ""})
    said = "The settings leave out 2 files, and turn off `secret`.\n"
    assert run("check", "--strict", cwd=project).stdout == f"Checked 1 skill: no problems. {said}"
    assert said in run("check", "--json", cwd=project).stderr
    below = run("check", "--no-inline-ignores", cwd=project / ".agents")
    assert "skills-ls.toml may hide findings" in below.stderr


def test_no_baseline_hides_findings_past_the_limit(project):
    add_skill(project, "a", body="".join(f"See [it](gone{n}.md).\n" for n in range(150)))
    flags = "--strict", "--baseline", "known.json"
    run("check", *flags, "--update-baseline", cwd=project, status=1)
    (found,) = run_json("check", *flags, cwd=project, status=1)["diagnostics"]
    assert (found["rule"], found["line"]) == ("limit-reached", 105)


def test_a_bundle_past_the_limit_is_a_finding(project):
    files = {f"assets/{number}.png": "" for number in range(10_050)}
    write(add_skill(project, "a").parent, {**files, "scripts/go.sh": TOKEN})
    assert "warning[limit-reached]" in run("check", "--strict", cwd=project, status=1).stdout


def test_no_baseline_hides_a_script_that_is_too_large_to_check(project):
    write(add_skill(project, "a").parent, {"go.sh": f"{TOKEN}\n{'#' * 5_000_000}"})
    done = run("check", "--strict", "--baseline=b", "--update-baseline", cwd=project, status=1)
    assert "warning[file-too-large]" in done.stdout


def test_trigger_tests_in_utf_16_are_a_finding(project):
    write(add_skill(project, "a").parent, {"evals/trigger-evals.json": "[]".encode("utf-16")})
    assert "warning[not-utf8]" in run("check", "--strict", cwd=project, status=1).stdout


@pytest.mark.parametrize(
    "command", [["check"], ["audit"], ["preview", "--as", "codex"], ["pack", ".agents/skills/a"]]
)
def test_a_slip_in_settings_is_warned_of_before_they_are_trusted(project, command):
    add_skill(project, "a")
    write(project, {"skills-ls.toml": 'disabled = 1\n[permissions]\ndney = ["a"]'})
    warnings = run(*command, cwd=project).stderr
    assert "`disabled`" in warnings and "dney" in warnings


def test_a_name_in_the_preview_page_is_text(project):
    name = "[L](command:x) ![i](https://a.io/i)"
    text = skill(json.dumps(name), "Does it.", "disable-model-invocation: true")
    write(project, {".agents/skills/a/SKILL.md": text, ".claude/skills/a/SKILL.md": text})
    with Daemon(project) as daemon:
        pages = [
            daemon.command("previewPage", assistant=each)
            for each in ("codex", "gemini-cli", "opencode", "claude-code")
        ]
    assert any("\\[L\\](command:x)" in page["text"] for page in pages)
    assert not any("[L](" in page["text"].partition("```")[0] for page in pages)


@not_on_windows("cannot close a stream between fork and exec")
def test_closed_streams_are_no_crash(project):
    add_skill(project, "a")
    done = run("check", cwd=project, status=2, preexec_fn=lambda: os.close(1))
    assert "standard output is closed" in done.stderr
    assert "no problems" in run("check", cwd=project, preexec_fn=lambda: os.close(2)).stdout


@pytest.mark.parametrize("fault", [{"count": float("inf")}, {"path": 1}])
def test_a_baseline_with_a_wrong_value_is_refused(project, fault):
    add_skill(project, "a")
    row = {"path": "a", "rule": "secret", "mark": "", "count": 1, **fault}
    write(project, {"b.json": json.dumps({"version": 2, "findings": [row]})})
    assert "is not a baseline" in run("check", "--baseline", "b.json", cwd=project, status=2).stderr
