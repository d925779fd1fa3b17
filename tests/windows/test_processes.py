"""git's helpers end with `sync`. Python stands in for git, so this needs none."""

import subprocess
import sys

import pytest

from tests.support.doors import PATIENCE

SLEEPS = "import time; print(flush=True); time.sleep(600)"
GIT = f"import subprocess, sys; input(); subprocess.run([sys.executable, '-c', {SLEEPS!r}])"
SYNC = f"""
import subprocess, sys
from skills_ls.disk.fetching.git_program import _ending_with_us
git = subprocess.Popen([sys.executable, "-c", {GIT!r}], stdin=subprocess.PIPE, bufsize=0)
with _ending_with_us(git):
    git.stdin.write(b"\\n")
    input()
"""


@pytest.mark.parametrize("is_killed", [False, True])
def test_git_and_its_children_end_with_us(is_killed):
    pipe = subprocess.PIPE
    sync = subprocess.Popen([sys.executable, "-c", SYNC], stdin=pipe, stdout=pipe)
    assert sync.stdout.readline()
    if is_killed:
        sync.kill()
    # The pipe closes only when all three have ended.
    assert sync.communicate(None if is_killed else b"\n", timeout=PATIENCE)[0] == b""
