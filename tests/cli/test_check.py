import json
import shutil
import stat
import subprocess

import pytest

from skills_ls import Skills
from skills_ls.rules.manual import rules_manual
from tests.support.doors import run, run_json
from tests.support.generated import check_generated
from tests.support.needs import not_on_windows, require
from tests.support.trees import ROOT, TOKEN, add_skill, skill, write

PATH = ".agents/skills/a/SKILL.md"
NO_DESCRIPTION = "---\nname: a\n---\nSteps.\n"


def rules(project, *args):
    return [
        found["rule"] for found in run_json("check", *args, cwd=project, status=None)["diagnostics"]
    ]


def test_text_shows_the_line_with_carets_under_wide_characters(project):
    add_skill(project, "a", "한글 때: 사용")
    assert run("check", "--target", "skills-cli", cwd=project, status=1).stdout.splitlines()[
        1:
    ] == [
        f" --> {PATH}:3:18",
        "3 | description: 한글 때: 사용",
        "  |                     ^",
        "  = fix: Quote the value",
        "",
        "Checked 1 skill: 1 error. 1 can be fixed with --fix.",
    ]
    assert "\x1b[1;31merror" in run("check", cwd=project, status=1, env={"FORCE_COLOR": "1"}).stdout


def test_json_counts_from_one_in_code_points(project):
    add_skill(project, "a", "😀한: b")
    add_skill(project, "clean", root="lib")
    result = json.loads(run("check", "--format", "json", cwd=project, status=1).stdout)
    del result["diagnostics"][0]["message"]
    place = {"line": 3, "column": 16, "endLine": 3, "endColumn": 17}
    found = {
        "path": PATH,
        "rule": "unquoted-value",
        "severity": "error",
        **place,
        "fixable": True,
    }
    assert result == {"files": 2, "otherFiles": 0, "diagnostics": [found]}


def test_exit_statuses(project):
    assert "no skills under" in run("check", cwd=project, status=1).stderr
    add_skill(project, "a", body="See [it](gone.md).")
    run("check", cwd=project, status=0)
    run("check", "--strict", cwd=project, status=1)
    for wrong in (["missing"], ["--target", "nobody"], ["--settings", "{"], ["--nope"]):
        assert run("check", *wrong, cwd=project, status=2).stderr


def test_paths_may_be_folders_files_links_or_outside_the_workspace(project, tmp_path):
    write(project, {PATH: NO_DESCRIPTION, ".agents/skills/a/x.txt": ""})
    add_skill(project, "b")
    (project / "link").symlink_to(".agents/skills/a")
    for path in (PATH, ".agents/skills/a", ".agents/skills/a/x.txt", "link"):
        assert run_json("check", path, PATH, cwd=project, status=1)["files"] == 1
    (elsewhere := tmp_path / "elsewhere").mkdir()
    assert "description-missing" in rules(elsewhere, project / PATH)
    write(project, {"skills-ls.toml": 'rules = { description-missing = "off" }'})
    assert "description-missing" not in rules(elsewhere, project / PATH)


def test_overrides_exclude_and_suppression(project):
    for root in ("vendor", "own", "skip"):
        write(project, {f"{root}/x/SKILL.md": skill(f"{root}-name")})
    toml = 'exclude = ["skip"]\n'
    toml += 'overrides = [{ files = ["vendor/**"], rules = { name-mismatch = "hint" } }]'
    write(project, {"skills-ls.toml": toml + '\nrules = { name-mismach = "off" }'})
    done = run("check", "--json", cwd=project)
    assert [(d["path"], d["severity"]) for d in json.loads(done.stdout)["diagnostics"]] == [
        ("own/x/SKILL.md", "warning"),
        ("vendor/x/SKILL.md", "hint"),
    ]
    assert "did you mean `name-mismatch`" in done.stderr


@pytest.mark.parametrize(
    ("header", "body", "left"),
    [
        ("# skills-ls: ignore[unquoted-value]\nwhen_to_use: a\n  b: c", "Go.", []),
        ("when_to_use: a: b # skills-ls: ignore[secret, unquoted-value]", "Go.", []),
        (
            "# skills-ls: ignore[unquoted-value]\nlicense: MIT\nwhen_to_use: a: b",
            "Go.",
            ["unquoted-value"],
        ),
        ("# skills-ls: ignore-file[file-not-found]", "[a](a.md)", []),
        (
            "",
            "<!-- skills-ls: ignore[file-not-found] -->\n[a](a.md)\n[b](b.md)",
            ["file-not-found"],
        ),
        ("", "`<!-- skills-ls: ignore-file[file-not-found] -->` [a](a.md)", ["file-not-found"]),
    ],
)
def test_suppression_comments(project, header, body, left):
    add_skill(project, "a", None, header, body=body)
    assert rules(project) == left


def test_fix_keeps_line_ends_comments_mode_and_links(project):
    before = "\ufeff\n" + skill("a", "Use when: asked", "# note", "license: 'MIT'")
    real = write(project, {"real.txt": before.replace("\n", "\r\n")}) / "real.txt"
    real.chmod(0o751)
    (project / PATH).parent.mkdir(parents=True)
    (project / PATH).symlink_to(real)
    assert "Fixed 3 problems" in run("check", "--fix", cwd=project).stdout
    after = skill("a", '"Use when: asked"', "# note", "license: 'MIT'")
    assert real.read_bytes() == after.replace("\n", "\r\n").encode()
    assert stat.S_IMODE(real.stat().st_mode) == 0o751 and (project / PATH).is_symlink()
    assert "Fixed" not in run("check", "--fix", cwd=project).stdout


def test_fix_does_not_take_a_copy_that_awaits_its_fix_for_a_different_one(project):
    text = skill("a", "Use when: asked")
    write(project, {PATH: text, ".claude/skills/a/SKILL.md": text})
    report = run("check", "--fix", "--strict", cwd=project).stdout
    assert "Fixed 2 problems" in report and "the two differ" not in report


def test_fix_never_rewrites_bytes_that_it_could_not_decode(project):
    write(project, {PATH: (data := skill("a", "쓸 때: 한글").encode("cp949"))})
    run("check", "--fix", "--unsafe-fixes", cwd=project, status=1)
    assert (project / PATH).read_bytes() == data


def test_diff_writes_nothing_and_applies_as_a_patch(project):
    file = add_skill(project, "a", "Posts to #ops daily", body="No final newline")
    assert run("check", "--diff", cwd=project).stdout == ""
    patch = run("check", "--diff", "--unsafe-fixes", cwd=project, status=1).stdout
    assert '"' not in file.read_text()
    subprocess.run(
        [require(shutil.which("git"), "git"), "apply"],
        cwd=project,
        input=patch.encode(),
        check=True,
    )
    assert '"Posts to #ops daily"' in file.read_text()


def test_a_baseline_hides_old_findings_wherever_they_move(project):
    add_skill(project, "a", body="[a](old.md)\n")
    add_skill(project, "b", body="[b](old.md)\n")
    strict = ("check", "--strict", "--baseline", project / "base.json")
    assert "recorded 2 findings" in run(*strict, cwd=project, status=1).stderr
    add_skill(project, "a", None, "license: MIT", body="More.\n\nSee [a](old.md)\r\n")
    assert "hides 2" in run(*strict, cwd=project / ".agents").stdout
    add_skill(project, "a", body="[n](new.md) [a](old.md)\n")
    [found] = run_json(*strict, cwd=project, status=1)["diagnostics"]
    assert "new.md" in found["message"]
    run(*strict, "--update-baseline", PATH, cwd=project)
    assert "hides 3" in run(*strict, cwd=project).stdout


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (["Use when: x"], ["Use when: x\n  and more: y"]),
        (["Use when: x"], ["Fine.", "compatibility: needs: git"]),
        (["Has ghp_" + "aB3dE5fG7hJ9" * 3], ["Has ghp_" + "kL2mN4pQ6rS8" * 3]),
    ],
    ids=["graver", "another field", "another secret"],
)
def test_a_baseline_does_not_hide_another_finding_of_the_same_rule(project, old, new):
    strict = ("check", "--strict", "--baseline", "base.json", "--target", "codex")
    add_skill(project, "a", *old)
    assert "hides 1" in run(*strict, "--update-baseline", cwd=project).stdout
    add_skill(project, "a", *new)
    run(*strict, cwd=project, status=1)


def test_excluding_everything_is_mentioned(project):
    add_skill(project, "a")
    assert "`exclude`" in run("check", "--settings", '{"exclude": ["*"]}', cwd=project).stderr


def test_a_version_1_baseline_opens_and_a_later_one_is_left_alone(project):
    add_skill(project, "a", body="[a](old.md)\n")
    findings = [{"path": PATH, "rule": "file-not-found", "mark": "9fe09c608da8", "count": 1}]
    write(project, {"base.json": json.dumps({"version": 1, "findings": findings})})
    run("check", "--strict", "--baseline", "base.json", cwd=project)
    for stored in ('{"version": 2}', "[1]", "{"):
        write(project, {"base.json": stored})
        run("check", "--baseline", "base.json", "--update-baseline", cwd=project, status=2)
        assert (project / "base.json").read_text() == stored


@not_on_windows("allows no control character in a name")
def test_a_skills_text_cannot_steer_a_terminal_or_ci(project):
    hostile = '"\\e[2J\\n::error::x %0A\\x9b"'
    write(
        project,
        {"a,b\n::warning::\x1b/SKILL.md": skill(hostile, hostile, body="[\x1b](\u202ex.md)")},
    )
    for args in (
        ["check"],
        ["check", "--format", "github"],
        ["check", "--json"],
        ["list"],
        ["compat"],
    ):
        done = run(*args, cwd=project, status=None)
        assert not {"\x1b", "\x9b", "\u202e"} & set(done.stdout + done.stderr)
        commands = [line for line in done.stdout.splitlines() if line.lstrip().startswith("::")]
        assert all(" file=a%2Cb%0A%3A%3Awarning" in line for line in commands)
        assert bool(commands) == ("github" in args)


def test_a_secret_is_not_echoed_by_another_finding_on_its_line(project):
    add_skill(project, "a", body=f"Use {TOKEN} and [it](gone.md).")
    assert set(rules(project)) == {"secret", "file-not-found"}
    for form in ("text", "json", "sarif", "github"):
        assert TOKEN[8:] not in run("check", "--format", form, cwd=project).stdout


def test_sarif(project):
    write(project, {"한 글/SKILL.md": "---\nname: 한-글\n---\nSteps.\n"})
    [log] = json.loads(run("check", "--format", "sarif", cwd=project, status=1).stdout)["runs"]
    [result] = [result for result in log["results"] if result["level"] == "error"]
    assert result["ruleId"] in [rule["id"] for rule in log["tool"]["driver"]["rules"]]
    place = result["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "%ED%95%9C%20%EA%B8%80/SKILL.md"


def test_many_processes_give_the_result_of_one(project):
    for number in range(100):
        add_skill(project, f"s{number}", f"Use when {number} is asked for, as in issue #1")
    result = run_json("check", cwd=project)["diagnostics"]
    halves = [sorted(project.glob(f".agents/skills/{glob}")) for glob in ("s[0-4]*", "s[5-9]*")]
    assert result == [
        d for half in halves for d in run_json("check", *half, cwd=project)["diagnostics"]
    ]
    assert len(result) >= 100


def test_the_rule_reference_is_current(project):
    check_generated(ROOT / "docs/rules.md", rules_manual())
    assert run("rule", "secret", cwd=project).stdout in rules_manual()
    assert "`secret`" in run("rule", "secrets", cwd=project, status=2).stderr


def test_no_safe_fix_folds_an_agents_tool_limit_into_its_description(project):
    text = skill("a", "Use when: x", "  tools: Read")
    write(project, {".claude/agents/a.md": text})
    run("check", "--fix", cwd=project, status=None)
    assert (project / ".claude/agents/a.md").read_text().count("\n  tools: Read\n") == 1


def test_skills_that_many_processes_read_are_listed_as_one_lists_them(project):
    for number in range(600):
        add_skill(project, f"s{number}", f"Use when {number} is asked for.")
    write(project, {".agents/skills/s7/SKILL.md": "x" * (5 << 20)})
    listed = run_json("list", "--trust", cwd=project)
    assert listed == Skills(project, trust=True).list()
    assert (len(listed["skills"]), len(listed["warnings"])) == (600, 1)


def test_one_fix_removes_every_last_comma_of_a_manifest(project):
    path, hook = ".claude-plugin/plugin.json", '{"type": "command", "command": "echo [a,]",},'
    write(project, {path: f'{{"name": "a", "hooks": {{"Stop": [{{"hooks": [{hook * 30}]}}]}}}}'})
    run("check", "--fix", cwd=project)
    hooks = json.loads((project / path).read_text())["hooks"]["Stop"][0]["hooks"]
    assert hooks == [{"type": "command", "command": "echo [a,]"}] * 30
