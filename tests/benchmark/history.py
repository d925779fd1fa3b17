"""What asking git costs `check`, in a repository with a long history."""

import random
import shutil
import subprocess
import tempfile
from pathlib import Path

from skills_ls.spec.limits import HISTORY_COMMITS
from tests.benchmark.measures import in_turn, process, row
from tests.support.doors import COMMAND, run
from tests.support.repositories import commit, git
from tests.support.trees import add_skill

SOURCES = 3000


def history(workspace):
    for size in (20, 100):
        with tempfile.TemporaryDirectory() as scratch:
            top = _with_history(workspace(size), scratch, 20_000)
            bare = top.with_name("without")
            shutil.copytree(top, bare, symlinks=True, ignore=shutil.ignore_patterns(".git"))
            times = _times(top, bare)
        yield row(f"`check`, {size} skills, 20,000 commits", *times, "without `.git`", 1.3)
    # A longer history is read only this far, so it would hide how the time grows.
    long, short = HISTORY_COMMITS, HISTORY_COMMITS // 10
    with tempfile.TemporaryDirectory() as scratch:
        times = _times(*(_with_history(workspace(20), scratch, n) for n in (long, short)))
    yield row(f"`check`, 20 skills, {long:,} commits", *times, f"{short:,} commits", 12)


def _times(*folders):
    return in_turn(9, *(process(*COMMAND, "check", "--json", cwd=folder) for folder in folders))


def _with_history(skills, scratch, commits):
    top = Path(scratch).resolve() / str(commits)
    shutil.copytree(skills, top, symlinks=True)
    _add_history(top, commits)
    assert "project-path-dead" in run("check", cwd=top, status=None).stdout
    return top


def _add_history(top, commits):
    """Each commit edits three sources, and every tenth moves one. A skill names a moved one."""
    chance = random.Random(1)
    paths = [f"src/part{n % 20}/unit{n % 300}/file{n}.py" for n in range(SOURCES)]
    lines = []
    for number in range(commits):
        lines += ["commit refs/heads/long", f"committer A <a@example.com> {number} +0000", "data 0"]
        for path in chance.sample(paths, 3) if number else paths:
            lines += [f"M 644 inline {path}", "data <<END", f"# {path} {number}", "END"]
        if number % 10 == 9:
            old = paths[index := chance.randrange(SOURCES)]
            paths[index] = f"{old.rpartition('/')[0]}/moved{number}.py"
            lines.append(f"R {old} {paths[index]}")
    git(top, "init", "--quiet")
    subprocess.run(
        ["git", "fast-import", "--quiet"],
        cwd=top,
        input="\n".join(lines) + "\n",
        text=True,
        check=True,
    )
    git(top, "repack", "-adfq")
    git(top, "checkout", "--quiet", "long")
    add_skill(top, "stock", root=".claude/skills", body=f"Read `{old}`.\n")
    commit(top)
