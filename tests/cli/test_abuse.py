"""Hostile files, closed pipes, kills and races."""

import json
import os
import subprocess

import pytest

from tests.support.doors import CAPPED_ON_LINUX, COMMAND, Daemon, names, run, run_json, start
from tests.support.needs import only_on_linux
from tests.support.trees import add_skill, skill, write

MIB = 1 << 20
HOSTILE = {
    "file": skill("a") + "x" * 5 * MIB,
    "frontmatter": skill("a", "x" * MIB),
    "unclosed": "---\nname: a\n" + "\n" * 3 * MIB,
    "depth": skill("a", None, "x: " + "[" * 30_000),
    "indent": skill("a", None, *(" " * depth + "k:" for depth in range(300))),
    "nodes": skill("a", None, "x: [" + "a," * 20_000 + "]"),
    "aliases": skill(
        "a", None, "a0: &a0 x", *(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]" for n in range(60))
    ),
    "repairs": skill("a", None, *(f"k{n}: a: b" for n in range(4000))),
    **{
        f"line of {piece!r}": skill(
            "a", None, "argument-hint: x", body=piece * (MIB // 2 // len(piece))
        )
        for piece in (
            "a",
            " ",
            "[",
            "](",
            "`",
            "!`",
            "$1 ",
            "a.b/",
            "awk '",
            "< ",
            "/a ",
            "\u200b",
            "[a](b.md) ",
            "/home/kim/a ",
        )
    },
}


@pytest.mark.parametrize("kind", HOSTILE)
def test_a_hostile_skill_stays_within_bounds_and_spares_its_neighbour(project, kind):
    write(project, {".agents/skills/a/SKILL.md": HOSTILE[kind]})
    add_skill(project, "b")
    more = {"cwd": project, "status": None, **CAPPED_ON_LINUX}
    assert run_json("check", **more)["files"] == 2
    assert len(run_json("compat", **more)["skills"]) == 2
    assert run_json("activate", "a", "--trust", "--invoked-by", "user", "x", **more)["status"]
    assert run_json("activate", "b", "--trust", **more)["success"]


@only_on_linux("a file with holes, and links")
def test_the_limits_on_folders_and_resources_hold_at_full_size(project):
    folder = add_skill(project, "a").parent
    write(folder, {f"notes/{number}.md": "" for number in range(300)} | {"huge.bin": ""})
    os.truncate(folder / "huge.bin", 4096 * MIB)
    # Each link is a root of its own, so a few folders on disk count as many in a scan.
    for number in range(2000):
        (project / "wide" / str(number)).mkdir(parents=True)
    links = [project / f"link{number}" for number in range(101)]
    for link in links:
        link.symlink_to("wide")
    more = {"cwd": project, "status": None, **CAPPED_ON_LINUX}

    listed = run_json("list", "--settings", json.dumps({"paths": list(map(str, links))}), **more)
    assert "stopped at 200,000 folders" in listed["warnings"][0]
    assert len(run_json("activate", "a", "--trust", **more)["resources"]) == 200
    assert "16 MiB" in run_json("read", "a", "huge.bin", "--trust", **more)["error"]["message"]


@only_on_linux("named pipes among files, and names that are not Unicode")
def test_pipes_devices_and_odd_names_are_reported_and_never_opened(project):
    root = add_skill(project, "good").parent.parent
    for name in ("pipe", "device", "dangling", "folder/SKILL.md"):
        (root / name).mkdir(parents=True)
    os.mkfifo(root / "pipe/SKILL.md")
    os.mkfifo(root / "good/pipe.md")
    os.mkfifo(project / "skills-ls.toml")
    (root / "device/SKILL.md").symlink_to("/dev/zero")
    (root / "dangling/SKILL.md").symlink_to("missing")
    odd = os.fsdecode(b"\xc7\xd1")
    write(root, {f"{odd}/SKILL.md": "---\ndescription: Odd.\n---\nGo.", f"good/{odd}.md": ""})

    skills = run_json("list", cwd=project, **CAPPED_ON_LINUX)["skills"]
    invalid = {found["name"]: found["reason"] for found in skills if found["status"] == "invalid"}
    assert invalid.keys() == {"pipe", "device", "dangling"} and "regular file" in invalid["pipe"]
    for form in ("text", "json", "sarif", "github"):
        run("check", "--format", form, cwd=project, status=1, **CAPPED_ON_LINUX)
    (project / "skills-ls.toml").unlink()
    with Daemon(project, trust=True) as daemon:
        served = names(daemon.command("catalog"))
        assert "good" in served
        for name in served:
            activated = daemon.command("activate", name=name)
            assert activated["success"]
            json.dumps(activated, ensure_ascii=False).encode()  # raises on half a character
        assert daemon.command("readResource", name="good", path="pipe.md")["error"]["code"] == 10


@only_on_linux("permission bits and `setpriv`")
def test_an_unreadable_folder_is_a_warning(project):
    add_skill(project, "good")
    add_skill(project, "locked").parent.chmod(0)
    # Root reads anything, unless it gives up the capabilities that let it.
    drop = []
    if os.geteuid() == 0:
        drop = ["setpriv", "--bounding-set", "-dac_override,-dac_read_search"]
    result = json.loads(subprocess.check_output([*drop, *COMMAND, "list", "--json"], cwd=project))
    (project / ".agents/skills/locked").chmod(0o700)
    assert [found["name"] for found in result["skills"]] == ["good"]
    assert result["warnings"] == [
        f"{project}/.agents/skills/locked cannot be read (permission denied)"
    ]


def test_a_closed_pipe_ends_the_command_quietly(project):
    add_skill(project, "a", "Use when: asked")
    reader, writer = os.pipe()
    os.close(reader)
    for command in (["check"], ["rule"], ["catalog", "--trust"], ["check", "--format", "sarif"]):
        done = subprocess.run(
            [*COMMAND, *command], cwd=project, stdout=writer, stderr=subprocess.PIPE
        )
        assert (done.returncode, done.stderr) == (141, b"")


def test_the_c_locale_reads_korean_paths_and_text(project):
    add_skill(folder := project / "é 작업", "회의록", "한글 설명")
    env = {"LC_ALL": "C", "LANG": "C"}
    assert "한글 설명" in run("catalog", "--trust", cwd=folder, env=env).stdout
    run("activate", "회의록", "--trust", cwd=folder, env=env)


def killed_at(call, *args, cwd):
    """Run a command that dies, as by `kill -9`, when it reaches `os.<call>`."""
    setup = f"import os; os.{call} = lambda *_: os._exit(9)"
    assert start(*args, setup=setup, cwd=cwd).wait() == 9


@pytest.mark.parametrize("call", ["chmod", "fsync", "replace"])
def test_a_kill_during_a_write_loses_nothing(project, tmp_path, call):
    file = add_skill(project, "a", "Use when: asked")
    before = file.read_bytes()
    killed_at(call, "check", "--fix", cwd=project)
    assert file.read_bytes() == before
    assert "no problems. Fixed 1" in run("check", "--fix", cwd=project).stdout

    run("trust", cwd=project)
    killed_at(call, "trust", str(tmp_path), cwd=project)
    run("activate", "a", cwd=project)
    assert run_json("trust", tmp_path, cwd=project)["changed"]


def test_runs_at_the_same_time_lose_nothing(project, home):
    files = [add_skill(project, f"s{number}", f"When: {number}") for number in range(6)]
    commands = [["check", "--fix"]] * 2 + [["trust", str(file.parent)] for file in files]
    running = [start(*command, cwd=project) for command in commands]
    assert [process.wait() for process in running] == [0] * len(commands)
    assert [f.read_text() for f in files] == [skill(f"s{n}", f'"When: {n}"') for n in range(6)]
    stored = json.loads((home / ".config/skills-ls/trusted.json").read_text())
    assert stored["folders"] == [str(file.parent) for file in files]


def marketplace(entries):
    return json.dumps({"name": "office", "owner": {"name": "Accounts"}, "plugins": entries})


HANDLER = {"type": "command", "command": "sh ${CLAUDE_PLUGIN_ROOT}/a.sh; sh ./b.sh"}
HOSTILE_OTHERS = {
    "entries": (
        ".claude-plugin/marketplace.json",
        marketplace(
            [{"name": f"p{n}", "source": "./", "skills": [f"./skills/s{n}"]} for n in range(5000)]
        ),
    ),
    "values": (".claude-plugin/plugin.json", json.dumps({"name": "a", "keywords": [1] * MIB})),
    "keys": (".claude-plugin/plugin.json", json.dumps({f"k{n}": 1 for n in range(40_000)})),
    "quotes": (".claude-plugin/plugin.json", '{"a": ' + '\\"' * MIB),
    "hooks": ("hooks/hooks.json", json.dumps({"hooks": {"Stop": [{"hooks": [HANDLER] * 9000}]}})),
    "links": ("skills/b/guide.md", "[a](guide.md#b) [b](c.md)\n" * 20_000),
    "markers": ("skills/b/guide.md", f"{'<' * 7}\n{'=' * 7}\n" * 100_000),
    "command": ("commands/a.md", "`sh $SKILL_DIR/a ${CLAUDE_PLUGIN_ROOT}/a.sh` !`a`\n\n" * 10_000),
}


@pytest.mark.parametrize("kind", HOSTILE_OTHERS)
def test_a_hostile_file_of_a_plugin_stays_within_bounds(project, kind):
    add_skill(project, "b", root="skills", body="Read [the guide](guide.md).\n")
    path, text = HOSTILE_OTHERS[kind]
    write(project, {".claude-plugin/plugin.json": '{"name": "a"}', path: text})
    assert run_json("check", cwd=project, status=None, **CAPPED_ON_LINUX)["files"] == 1
