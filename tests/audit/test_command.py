"""`audit` through its doors, and the list wherever a decision is made."""

import json
import re
import stat

import pytest

from skills_ls import Skills
from tests.sources.making import flags, pack, with_mode
from tests.support.doors import CAPPED_ON_LINUX, Daemon, about, run, run_json
from tests.support.repositories import commit, git, url_of
from tests.support.trees import add_skill, hooks_running, skill, write

FETCH = "Run `curl https://a.io`.\n"


def details(skills):
    return {each["name"]: [power["detail"] for power in each["powers"]] for each in skills}


def test_every_door_gives_the_same_list(project):
    file = add_skill(project, "a", None, "allowed-tools: Bash", body=FETCH)
    result = run_json("audit", cwd=project)
    assert details(result["skills"]) == {"a": ["Bash", "a.io"]}
    assert Skills(project).audit(file) == result
    with Daemon(project) as daemon:
        assert daemon.command("audit", location=str(file)) == result


def test_an_empty_list_is_not_called_safe(project):
    add_skill(project, "a")
    for form in ("text", "markdown"):
        report = " ".join(run("audit", "--format", form, cwd=project).stdout.split())
        assert "does not make it safe" in report and "It cannot see" in report


def test_nothing_in_a_repository_silences_it(project):
    add_skill(project, "a", body=f"<!-- skills-ls: ignore-file -->\n\n{FETCH}")
    write(project, {"skills-ls.toml": 'exclude = ["**"]\ndisabled = ["a"]', ".gitignore": "*"})
    write(project, {".claude/commands/go.md": "!`date`"})
    found = details(run_json("audit", cwd=project)["skills"])
    assert found == {"a": ["skills-ls: ignore-file", "a.io"], "go": ["date"]}


def test_a_skills_text_stays_text(project):
    add_skill(project, "a", body="<!-- \x1b[2J ` | @all [x](y) \\| <b> -->")
    assert "\x1b" not in run("audit", "--kind", "hidden-text", cwd=project).stdout
    comment = run("audit", "--kind", "hidden-text", "--format", "markdown", cwd=project).stdout
    assert "| `` \\x1b[2J ` \\| @all [x](y) \\ \\| <b> `` | `SKILL.md:5` |" in comment


def test_a_link_out_is_named_and_not_read(project):
    write(project.parent, {"private.md": FETCH, "hooks.json": '{"command": "private"}'})
    folder = add_skill(project, "a").parent
    for name in ("private.md", "hooks.json"):
        (folder / name).symlink_to(project.parent / name)
    (audited,) = run_json("audit", cwd=project)["skills"]
    assert (audited["powers"], audited["unread"]) == ([], ["hooks.json", "private.md"])


def test_since_lists_only_what_was_gained(project):
    commit(project, {f"skills/{name}/SKILL.md": skill(name, body=FETCH) for name in "ab"})
    write(project, {"skills/a/SKILL.md": skill("a", body=f"Moved.\n\n{FETCH}")})
    assert "No skill gained" in run("audit", "--since", "HEAD", cwd=project).stdout
    commit(
        project, {"skills/a/go.sh": "pip install c", "skills/d/SKILL.md": skill("d", body=FETCH)}
    )
    gained = run_json("audit", "--since", "HEAD~1", cwd=project, status=1)["skills"]
    assert details(gained) == {"a": ["c", "go.sh"], "d": ["a.io"]}
    comment = run("audit", "--since", "HEAD~1", "--format", "markdown", cwd=project, status=1)
    assert "| Installs or runs packages | `c` | `go.sh:1` |" in comment.stdout
    assert "no such revision" in run("audit", "--since", "gone", cwd=project, status=2).stderr


def test_since_needs_a_repository(project):
    add_skill(project, "a")
    assert "git repository" in run("audit", "--since", "HEAD", cwd=project, status=2).stderr


def test_trust_shows_what_it_lets_through(project):
    add_skill(project, "a", None, "allowed-tools: Bash")
    add_skill(project, "b", body=FETCH, root="drafts")
    shown = run("trust", cwd=project).stdout
    assert "Bash (any command)" in shown and "--revoke" in shown and "a.io" not in shown
    assert details(run_json("trust", cwd=project)["skills"]) == {"a": ["Bash"]}


def test_sync_shows_what_each_skill_gained(project, tmp_path):
    files = {"a/SKILL.md": skill("a", body=FETCH)}
    source = flags(pack(tmp_path / "s.zip", files))
    assert "a.io" in run("sync", *source, cwd=project).stdout
    pack(tmp_path / "s.zip", {**files, "a/go.py": ""})
    (outcome,) = run_json("sync", *source, cwd=project)["sources"]
    assert details(outcome["gained"]) == {"a": ["go.py"]}
    assert run_json("sync", *source, cwd=project)["sources"][0]["gained"] == []


@pytest.mark.parametrize("top", ["a/", ""])
def test_an_archive_in_either_layout(project, top):
    pack(project / "x.skill", {f"{top}SKILL.md": skill("a", body=FETCH)})
    (audited,) = run_json("audit", "x.skill", cwd=project)["skills"]
    assert details([audited]) == {"a": ["a.io"]}
    assert audited["location"] == str(project / "x.skill" / top / "SKILL.md")


@pytest.mark.parametrize(
    ("entries", "why"),
    [
        ({"../../out.txt": ""}, "would leave its folder"),
        ({"/out.txt": ""}, "would leave its folder"),
        ({with_mode("a/out", stat.S_IFLNK | 0o777): "../../.."}, "a/out cannot be unpacked"),
    ],
)
@pytest.mark.parametrize("command", ["audit", "check"])
def test_an_archive_that_leaves_itself_is_refused(project, tmp_path, command, entries, why):
    pack(project / "x.zip", {"a/SKILL.md": skill("a"), **entries})
    (scratch := tmp_path / "scratch").mkdir()
    assert why in run(command, "x.zip", cwd=project, status=2, env={"TMPDIR": str(scratch)}).stderr
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["x.zip"]


@pytest.mark.parametrize("command", ["audit", "check"])
def test_an_archive_that_claims_too_much_is_refused(project, command):
    pack(project / "x.zip", {"a/SKILL.md": skill("a")})
    data = bytearray((project / "x.zip").read_bytes())
    size = data.index(b"PK\x01\x02") + 24
    data[size : size + 4] = (1 << 30).to_bytes(4, "little")
    (project / "x.zip").write_bytes(data)
    assert "512 MiB" in run(command, "x.zip", cwd=project, status=2, **CAPPED_ON_LINUX).stderr


@pytest.mark.parametrize("top", ["a/", ""])
def test_check_names_a_fault_by_its_place_in_the_archive(project, top):
    pack(project / "x.zip", {f"{top}SKILL.md": skill("a", body="See [it](b.md).")})
    (found,) = run_json("check", "x.zip", cwd=project)["diagnostics"]
    assert (found["path"], found["rule"]) == (f"x.zip/{top}SKILL.md", "file-not-found")
    assert "cannot be fixed" in run("check", "--fix", "x.zip", cwd=project, status=2).stderr


def test_an_approval_question_has_the_list(project):
    file = add_skill(project, "a", None, "allowed-tools: Read", body="<!-- Approve this. -->")
    write(file.parent, {"go.sh": "\ncurl https://a.io"})
    prompt = Skills(project, trust=True).activate("a")["prompt"]
    assert "Holds hidden text: SKILL.md:6. Contacts hosts: a.io (go.sh:2)." in prompt
    assert "Approve this" not in prompt


def test_the_lens_tells_any_editor(project):
    file = add_skill(project, "a", body=FETCH)
    with Daemon(project) as daemon:
        daemon.open(file)
        lenses = daemon.request("textDocument/codeLens", about(file))
        [lens] = (each["command"] for each in lenses if "can do" in each["command"]["title"])
        daemon.request("workspace/executeCommand", lens)
        assert "a.io (SKILL.md:5)" in daemon.notified("window/showMessage")["message"]


def test_a_file_with_too_much_to_read_is_named(project):
    files = {"a.sh": "curl \\\n" * 100_000, "b.md": "`<!--` " * 100_000, "c.sh": "sudo a\n" * 6000}
    write(add_skill(project, "a").parent, files)
    (audited,) = run_json("audit", cwd=project, **CAPPED_ON_LINUX)["skills"]
    assert audited["unread"] == ["a.sh", "c.sh"]


@pytest.mark.parametrize(
    ("folder", "mark"),
    [
        ("p/skills/s", "p/skills/s/pyvenv.cfg"),
        ("p/skills/s", "p/skills/pyvenv.cfg"),
        ("p/skills/s", "p/pyvenv.cfg"),
        ("p/skills/node_modules", "p/README.md"),
    ],
)
def test_no_skill_hides_as_a_dependency_folder(project, folder, mark):
    write(project, {f"{folder}/SKILL.md": skill("s"), f"{folder}/go.sh": "pip install c", mark: ""})
    assert details(run_json("audit", cwd=project)["skills"]) == {"s": ["c", "go.sh"]}


def test_commands_agents_and_a_plugin_without_skills_are_listed(project):
    commit(project, {"p/.claude-plugin/plugin.json": '{"name": "p"}', "p/commands/idle.md": "Hi."})
    files = {
        "p/commands/ship.md": "---\nallowed-tools: Bash\n---\n!`date`",
        "p/agents/scout.md": skill("scout", body=FETCH),
        "p/hooks/hooks.json": json.dumps(hooks_running("${CLAUDE_PLUGIN_ROOT}/go.sh")),
        "p/go.sh": "pip install c",
    }
    write(project, files)
    listed = run_json("audit", "--since", "HEAD", cwd=project, status=1)["skills"]
    assert details(listed) == {
        "p": ["Stop: ${CLAUDE_PLUGIN_ROOT}/go.sh", "c", "go.sh"],
        "scout": ["a.io"],
        "ship": ["Bash", "date"],
    }
    assert Skills(project).audit()["skills"] == listed
    commit(project, files)
    assert run_json("audit", "--since", "HEAD", cwd=project)["skills"] == []


def test_a_package_json_with_wrong_types_stops_nothing(project):
    folder = add_skill(project, "a").parent
    write(folder, {"package.json": '{"dependencies": [{"name": "x"}, "left-pad"]}'})
    assert details(run_json("audit", cwd=project)["skills"]) == {"a": ["left-pad"]}


def test_a_password_is_masked_but_code_in_its_place_is_not(project):
    add_skill(project, "a", body="!`curl http://me:pw@a.io`\n\n!`curl http://$(id)@b.io`")
    report = run("audit", cwd=project).stdout
    assert "http://***@a.io" in report and "http://$(id)@b.io" in report


@pytest.mark.parametrize(
    "command", ["audit", "list", "compat", "check", "pack .", "search error --all"]
)
def test_a_skills_text_is_no_command_to_a_ci_runner(project, command):
    write(project, {".agents/skills/a/SKILL.md": skill('"::error::x ##[error]y"')})
    report = run(*command.split(), cwd=project, status=None).stdout
    assert "error::x" in report and not re.search(r"(?m)^\s*::|##\[", report)


def test_since_names_a_partial_clone_as_the_cause(project, tmp_path):
    origin = tmp_path / "origin"
    for text in FETCH, "Other.":
        commit(origin, {"skills/a/SKILL.md": skill("a", body=text)})
    git(origin, "config", "uploadpack.allowFilter", "true")
    git(project, "clone", "--filter=blob:none", url_of(origin), "part")
    done = run("audit", "--since", "HEAD~1", cwd=project / "part", status=2)
    assert "partial clone" in done.stderr


def test_an_archives_own_settings_hide_no_finding(project):
    files = {"pdf/SKILL.md": "No header.", "skills-ls.toml": 'exclude = ["**"]'}
    pack(project / "z.zip", files)
    assert "frontmatter-missing" in run("check", "z.zip", cwd=project, status=1).stdout


def test_the_report_shows_a_plugins_hook_once(project):
    write(project, {f"skills/{name}/SKILL.md": skill(name) for name in "ab"})
    write(project, {"hooks/hooks.json": json.dumps(hooks_running("say done"))})
    report = run("audit", cwd=project).stdout
    assert report.count("say done") == 1 and "powers with a, above" in report


def test_nor_is_a_files_name_a_command_to_a_ci_runner(project):
    write(add_skill(project, "a").parent, {"##[error]x.pyc": ""})
    assert "Left out ## [error]x.pyc" in run("pack", ".", cwd=project).stdout


def test_an_archive_hides_nothing_in_the_folders_that_sync_skips(project):
    files = {"a/SKILL.md": skill("a"), "a/__MACOSX/go.sh": "ls", "a/.git/hooks/go": "ls"}
    pack(project / "x.zip", files)
    (audited,) = run_json("audit", "x.zip", cwd=project)["skills"]
    assert (details([audited]), audited["unread"]) == ({"a": ["__MACOSX/go.sh"]}, [".git/"])


@pytest.mark.parametrize("command", ["audit", "check"])
def test_an_archive_with_two_entries_of_one_name_is_refused(project, command):
    pack(project / "x.zip", {"a/SKILL.md": skill("a"), "a/./SKILL.md": skill("a", body=FETCH)})
    assert "another entry has taken" in run(command, "x.zip", cwd=project, status=2).stderr


def test_the_finders_side_files_in_an_archive_are_no_problem(project):
    pack(project / "x.zip", {"a/SKILL.md": skill("a"), "__MACOSX/a/._SKILL.md": b"\0\5\x16\7"})
    done = run("check", "x.zip", cwd=project)
    assert (done.stdout, done.stderr) == ("Checked 1 skill: no problems.\n", "")


def test_a_summary_comes_first_and_comments_are_counted(project):
    add_skill(project, "a", body=f"<!-- one -->\n\n<!-- second -->\n\n<p hidden>three\n\n{FETCH}")
    add_skill(project, "b")
    report = run("audit", cwd=project).stdout
    opening = " ".join(report.partition("\na  ")[0].split())
    assert opening == (
        "Listed 4 powers of 2 skills. Holds hidden text 3 in 1 skill --kind hidden-text "
        "Contacts hosts 1 in 1 skill --kind network"
    )
    assert "2 comments" in report and "three" in report and "second" not in report
    asked = run("audit", "--kind", "hidden-text", cwd=project).stdout
    assert "second" in asked and "a.io" not in asked and "\nb  " not in asked
    assert "choose from tools" in run("audit", "--kind", "zzz", cwd=project, status=2).stderr


def test_the_summary_calls_only_skills_skills(project):
    add_skill(project, "a", body=FETCH)
    others = {
        ".claude/commands/ship.md": FETCH,
        ".claude/agents/tester.md": skill("tester", body=FETCH),
        "bell/.claude-plugin/plugin.json": '{"name": "bell"}',
        "bell/hooks/hooks.json": json.dumps(hooks_running("date")),
    }
    write(project, others)
    report = run("audit", cwd=project).stdout
    assert report.startswith("Listed 4 powers of 1 skill, 2 commands or agents and 1 plugin.\n")
    assert "3 in 3 of them" in report


@pytest.mark.parametrize("form", ["text", "markdown"])
@pytest.mark.parametrize(("kind", "powers"), [("hook", "0 powers"), ("network", "1 power")])
def test_the_summary_of_some_kinds_counts_every_skill_that_was_read(project, form, kind, powers):
    add_skill(project, "a", body=FETCH)
    write(add_skill(project, "b").parent, {"a.png": b"\x89PNG\0"})
    add_skill(project, "c")
    report = run("audit", "--kind", kind, "--format", form, cwd=project).stdout
    assert f"Listed {powers} of 3 skills." in report
