"""The command line among drives, code pages, CRLF and files that are held open."""

import json
import os
import shutil
import subprocess
import sys
import threading
import zipfile
from contextlib import ExitStack

import pytest

from skills_ls import Skills
from skills_ls.disk.files import write_atomically
from tests.support.doors import COMMAND, PATIENCE, run, run_json, server_with
from tests.support.trees import add_skill, skill, write
from tests.support.windows import SHARE_READING, crlf, demo_on_another_drive_than, held_open

PATH = ".agents/skills/회의록/SKILL.md"
BROKEN = crlf(skill("회의록", "사용: 회의 뒤 — 똠 ✅"))
FIXED = crlf(skill("회의록", '"사용: 회의 뒤 — 똠 ✅"'))
IN_A_CONSOLE = """
import ctypes, msvcrt, os, subprocess, sys
from ctypes.wintypes import DWORD, HANDLE
kernel = ctypes.WinDLL("kernel32")
assert kernel.SetConsoleOutputCP(949) and kernel.SetConsoleCP(949)
with open(os.open("CONOUT$", os.O_RDWR), "wb") as console:
    subprocess.run(sys.argv[1:], stdout=console, check=True)
    screen, size = ctypes.create_unicode_buffer(2000), DWORD()
    handle = HANDLE(msvcrt.get_osfhandle(console.fileno()))
    kernel.ReadConsoleOutputCharacterW(handle, screen, 1999, 0, ctypes.byref(size))
sys.stdout.buffer.write(screen.value.encode())
"""


def test_a_cp949_console_shows_korean(project):
    add_skill(project, "회의록")
    screen = subprocess.check_output(
        [sys.executable, "-c", IN_A_CONSOLE, *COMMAND, "list"],
        cwd=project,
        stdin=subprocess.DEVNULL,
        creationflags=subprocess.CREATE_NO_WINDOW,  # a console of its own
    )
    assert "회의록" in screen.decode()


def test_a_pipe_gets_utf_8_and_the_files_own_line_ends(project):
    write(project, {PATH: BROKEN})
    variables = os.environ | {"PYTHONIOENCODING": "cp949"}
    done = subprocess.run(
        [*COMMAND, "check", "--diff"], cwd=project, env=variables, capture_output=True
    )
    assert '\n+description: "사용: 회의 뒤 — 똠 ✅"\r\n' in done.stdout.decode()
    assert f"+++ b/{PATH}\n" in done.stdout.decode()


def test_a_file_that_stays_open_is_not_fixed_and_not_harmed(project):
    file = write(project, {PATH: BROKEN}) / PATH
    with held_open(file, SHARE_READING):
        done = run("check", "--fix", cwd=project, status=1)
    assert "is not fixed" in done.stderr and "another program holds it open" in done.stderr
    assert (os.listdir(file.parent), file.read_bytes()) == (["SKILL.md"], BROKEN.encode())
    run("check", "--fix", cwd=project)
    assert file.read_bytes() == FIXED.encode()


def test_a_write_waits_for_a_file_that_is_open_for_a_moment(project, monkeypatch):
    monkeypatch.setattr("skills_ls.disk.files._HELD_OPEN_SECONDS", PATIENCE)
    file = write(project, {"list": "old"}) / "list"
    with ExitStack() as holder:
        holder.enter_context(held_open(file, SHARE_READING))
        threading.Timer(0.3, holder.close).start()
        write_atomically(str(file), b"new")
    assert file.read_bytes() == b"new"


def test_a_refused_write_names_its_file_and_leaves_no_other(project):
    add_skill(project, "a")
    baseline = project / "known" / "baseline.json"
    run("check", "--baseline", baseline, cwd=project)
    with held_open(baseline, SHARE_READING):
        done = run("check", "--baseline", baseline, "--update-baseline", cwd=project, status=1)
    assert f"{baseline}: " in done.stderr
    assert os.listdir(baseline.parent) == [baseline.name]


def test_paths_on_another_drive(project, tmp_path):
    demo = demo_on_another_drive_than(project)
    for form in ("text", "json", "sarif", "github"):
        assert "triage-bug" in run("check", demo, "--format", form, cwd=project, status=1).stdout
    run("check", "--baseline", project / "known.json", "--update-baseline", cwd=demo)
    run("check", "--baseline", project / "known.json", cwd=demo)

    archive = project / "회의록.zip"
    # Outside a repository, so that it needs no git.
    copy = shutil.copytree(demo / ".agents/skills/release-notes", tmp_path / "release-notes")
    run("pack", copy, "--output", archive, cwd=demo)
    with zipfile.ZipFile(archive) as packed:
        assert "release-notes/SKILL.md" in packed.namelist()
    assert run_json("check", archive, cwd=demo)["files"] == 1
    assert len(run_json("audit", archive, cwd=demo)["skills"]) == 1


@pytest.mark.parametrize(
    ("path", "decision"),
    [
        ("notes.md", "allow"),
        ("{project}\\docs\\notes.md", "allow"),
        ("docs\\.ENV", "deny"),
        ("{lower}\\.env", "deny"),
        (".env. ", "deny"),
        ("~\\.ssh\\key", "deny"),
        (".env::$DATA", "ask"),
        ("\\\\?\\{project}\\.env", "ask"),
        ("\\\\.\\{project}\\.env", "ask"),
    ],
)
def test_no_other_spelling_gets_past_a_rule_that_denies(project, path, decision):
    given = {"file_path": path.format(project=project, lower=str(project).lower())}
    rules = {"allowed_tools": ["Edit"], "disallowed_tools": ["Edit(.env) Edit(~/.ssh/**)"]}
    assert Skills(project).authorize("Edit", given, **rules)["decision"] == decision


SHARE = "//server.invalid/share/a.json"
# Ends the program before it looks, so that the test itself connects to nothing.
NO_LOOK_AT_A_SHARE = """
import os, sys, traceback
def watched(look):
    def guard(path=".", *more, **named):
        if str(path).replace("/", os.sep).startswith(os.sep * 2 + "server.invalid"):
            traceback.print_stack()
            os._exit(99)
        return look(path, *more, **named)
    return guard
for name in "exists lexists isfile isdir islink realpath".split():
    setattr(os.path, name, watched(getattr(os.path, name)))
for name in "stat lstat open scandir listdir".split():
    setattr(os, name, watched(getattr(os, name)))
"""


@pytest.mark.parametrize(
    "command",
    [["check"], ["audit"], ["authorize", "Read", json.dumps({"file_path": SHARE})]],
    ids=lambda command: command[0],
)
def test_a_strangers_text_never_makes_windows_log_in_to_a_server(project, command):
    shares = [SHARE, SHARE.replace("/", "\\")]
    mentions = [f"${{CLAUDE_PLUGIN_ROOT}}/{share}" for share in shares]
    hooks = [{"type": "command", "command": f"sh {each}"} for each in mentions]
    parts = dict.fromkeys(("skills", "commands", "agents", "hooks", "mcpServers"), shares)
    entries = [{"name": "a", "source": share} for share in shares]
    body = "".join(f"Read [it]({each}) and `{each}`.\n" for each in shares + mentions)
    add_skill(project, "a", root="skills", body=body)
    files = {
        ".claude-plugin/plugin.json": {"name": "a", **parts},
        ".claude-plugin/marketplace.json": {"name": "m", "plugins": entries},
        "hooks/hooks.json": {"hooks": {"Stop": [{"hooks": hooks}]}},
    }
    write(project, {path: json.dumps(value) for path, value in files.items()})
    write(project, {"skills-ls.toml": f"paths = ['{SHARE}']\nbaseline = '{SHARE}'"})
    program = [*server_with(NO_LOOK_AT_A_SHARE), *command]
    done = subprocess.run(program, cwd=project, capture_output=True, encoding="utf-8")
    assert done.stdout and done.returncode in (0, 1), done.stderr
