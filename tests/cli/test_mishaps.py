"""`check` and `new` on machines and files that are not the usual ones."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys

import pytest

from skills_ls.cli.main import main
from skills_ls.cli.terminal import width
from tests.support.doors import PATIENCE, run, run_json, server_with, start
from tests.support.needs import not_on_windows, require
from tests.support.trees import add_skill, write

with_workers = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs Linux and two cores"
)


def many_skills(project, body):
    for number in range(80):
        add_skill(project, f"s{number}", body=body)


def when_a_worker_reads(name, statement):
    """A setup for `start`. In the statement, `parent` is the id of the command's own process."""
    return f"""
import os, signal, sys, threading
parent = os.getpid()
def hook(event, args):
    if event == "open" and os.getpid() != parent and "/{name}/" in str(args[0]):
        {statement}
sys.addaudithook(hook)
"""


@with_workers
def test_the_files_of_a_killed_worker_are_still_checked(project):
    many_skills(project, "See [x](b.md).\n")
    setup = when_a_worker_reads(
        "s50", "os.write(2, b'Killed'); os.kill(os.getpid(), signal.SIGKILL)"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with start("check", "--json", setup=setup, cwd=project, **pipes) as process:
        printed, complaints = process.communicate(timeout=PATIENCE)
    assert complaints == b"Killed"
    assert json.loads(printed) == run_json("check", cwd=project)


@with_workers
def test_no_semaphore_is_needed(project):
    import resource

    many_skills(project, "Do it.\n")
    no_files = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))}
    assert run_json("check", cwd=project, **no_files)["files"] == 80


@with_workers
def test_no_worker_outlives_a_killed_check(project):
    many_skills(project, "Do it.\n")
    setup = when_a_worker_reads("s50", "os.kill(parent, signal.SIGKILL); threading.Event().wait()")
    with start("check", setup=setup, cwd=project, stdout=subprocess.PIPE) as process:
        # The workers hold the pipe too, so it ends only when they have.
        process.communicate(timeout=PATIENCE)
    assert process.returncode == -signal.SIGKILL


def test_spawned_workers_report_what_one_process_does(project):
    """As on macOS and Windows. A spawned worker imports afresh, so only it can check a file."""
    for number in range(32):
        add_skill(project, f"양식{number}", body="See [the guide](missing.md).\n")
    only_workers_can_check = """
import os
from skills_ls.checking import saved
from skills_ls.cli import parallel
assert parallel._START and parallel._BATCHES_PER_PROCESS and saved.report_on
parallel._START, parallel._BATCHES_PER_PROCESS, saved.report_on = "spawn", 1, None
os.cpu_count, os.sched_getaffinity = lambda: 2, lambda _: {0, 1}
"""
    command = [*server_with(only_workers_can_check), "check", "--format", "github"]
    done = subprocess.run(command, cwd=project, capture_output=True, encoding="utf-8")
    alone = run("check", "--format", "github", cwd=project, status=None)
    assert "missing.md" in alone.stdout
    assert (done.stdout, done.stderr) == (alone.stdout, alone.stderr)


@with_workers
@pytest.mark.parametrize("allowed", [0, 1])
def test_one_process_does_it_all_where_too_few_can_start(project, monkeypatch, capsys, allowed):
    forks = [os.fork] * allowed

    def refuse():
        if forks:
            return forks.pop()()
        raise OSError(errno.EAGAIN, "Resource temporarily unavailable")

    many_skills(project, "Do it.\n")
    monkeypatch.setattr(os, "fork", refuse)
    assert main(["check", str(project)]) == 0
    assert "Checked 80 skills" in capsys.readouterr().out


@not_on_windows("has no user ids")
@pytest.mark.parametrize("may_chown", [True, False])
def test_a_fix_keeps_the_owner_or_leaves_the_file(project, monkeypatch, capsys, may_chown):
    """Only root can make another's file, so the file's owner and the right to chown are faked."""
    file = add_skill(project, "a", "Use when: x")
    before, real_stat, given_away = file.read_text(), os.stat, []

    def stat(path, **more):
        status = real_stat(path, **more)
        is_file = path == str(file)
        return os.stat_result((*status[:4], 1234, 1235, *status[6:]), times) if is_file else status

    def chown(path, *owner):
        if not may_chown:
            raise PermissionError(errno.EPERM, "Operation not permitted")
        given_away.append(owner)

    times = {"st_ctime_ns": 1, "st_mtime_ns": 1}
    monkeypatch.setattr(os, "stat", stat)
    monkeypatch.setattr(os, "chown", chown)
    main(["check", "--fix", str(project)])
    assert given_away == ([(1234, 1235)] if may_chown else [])
    assert (file.read_text() != before) == may_chown
    assert ("owner or group could not be kept" in capsys.readouterr().err) != may_chown
    assert os.listdir(file.parent) == ["SKILL.md"]


def test_a_patch_of_many_fixes_applies_and_changes_only_their_lines(project):
    require(shutil.which("git"), "git")
    body = "".join(f"[x](B.md) {n}\n{n}\n" for n in range(400))
    file = add_skill(project, "a", body=body)
    write(file.parent, {"b.md": "B"})
    patch = run("check", "--diff", cwd=project, status=1).stdout
    assert patch.count("\n-[x](B.md)") == patch.count("\n-") == 400
    subprocess.run(["git", "apply"], input=patch.encode(), cwd=project, check=True)
    assert file.read_text().endswith(body.replace("B.md", "b.md"))


@pytest.mark.parametrize(
    ("targets", "root"),
    [
        ([], ".agents"),
        (["claude-code"], ".claude"),
        (["claude-code", "opencode", "claude-api"], ".claude"),
        (["codex", "opencode"], ".agents"),
    ],
)
def test_new_makes_the_skill_where_the_targets_look(project, targets, root):
    write(project, {"skills-ls.toml": f"targets = {targets}"})
    done = run("new", "pdf", "--description", "Fills in PDF forms when asked.", cwd=project)
    assert done.stderr == "" and (project / root / "skills/pdf/SKILL.md").is_file()
    assert run_json("check", cwd=project)["diagnostics"] == []


def test_new_says_which_target_it_could_not_link_the_skill_for(project):
    write(project, {"skills-ls.toml": 'targets = ["claude-code", "codex"]'})
    write(project, {".claude/skills/pdf": "A file that is in the link's way."})
    assert "Claude Code will not find it" in run("new", "pdf", cwd=project).stderr


def test_widths_are_in_terminal_cells():
    assert [width(text) for text in ("ab", "회의", "\u1112\u116c", "e\u0301")] == [2, 4, 2, 1]
