"""What asking git costs `check`, in a repository with 20,000 commits."""

import random
import shutil
import subprocess
import tempfile
from pathlib import Path

from tests.benchmark.measures import in_turn, process, row
from tests.support.doors import COMMAND, run
from tests.support.repositories import commit, git
from tests.support.trees import add_skill

COMMITS, SOURCES = 20_000, 3000


def history(workspace):
    for size in (20, 100):
        with tempfile.TemporaryDirectory() as scratch:
            top = Path(scratch).resolve() / "with"
            shutil.copytree(workspace(size), top, symlinks=True)
            _add_history(top)
            assert "project-path-dead" in run("check", cwd=top, status=None).stdout
            bare = top.with_name("without")
            shutil.copytree(top, bare, symlinks=True, ignore=shutil.ignore_patterns(".git"))
            times = in_turn(9, *(process(*COMMAND, "check", "--json", cwd=f) for f in (top, bare)))
        yield row(f"`check`, {size} skills, 20,000 commits", *times, "without `.git`", 1.3)


def _add_history(top):
    """Each commit edits three sources, and every tenth moves one. A skill names a moved one."""
    chance = random.Random(1)
    paths = [f"src/part{n % 20}/unit{n % 300}/file{n}.py" for n in range(SOURCES)]
    lines = []
    for number in range(COMMITS):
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
