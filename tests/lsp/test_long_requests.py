"""A long request holds up no other, and a cancelled one stops."""

import time

import pytest

from tests.support.doors import PATIENCE, Daemon, ErrorReply, replacing
from tests.support.trees import add_skill

# Each read of a skill's file by a request is logged, and waits until the gate is open.
GATED = """
import os, threading, time
from skills_ls.disk import files
read_bytes = files.read_bytes
def gated(path, limit):
    if "slow-" in path and threading.current_thread().name.startswith("request"):
        with open({log!r}, "a") as log:
            log.write(threading.current_thread().name + "\\n")
        while not os.path.exists({gate!r}):
            time.sleep(0.01)
    return read_bytes(path, limit)
files.read_bytes = gated
"""
# Or the files, being new, would be read again by every request, and all would wait at the gate.
NO_FILE_IS_NEW = "".join(
    replacing(f"skills_ls.disk.cache.{tick}", 0)
    for tick in ("_CLOCK_TICK_NS", "_COARSE_CLOCK_TICK_NS")
)


@pytest.fixture
def daemon(project, tmp_path):
    for name in ("quick", *(f"slow-{number}" for number in range(5))):
        add_skill(project, name)
    setup = GATED.format(log=str(tmp_path / "log"), gate=str(tmp_path / "gate"))
    with Daemon(project, trust=True, setup=NO_FILE_IS_NEW + setup) as started:
        yield started


def begin(daemon, tmp_path, operation, **given):
    request = daemon.ask_command(operation, **given)
    deadline = time.monotonic() + PATIENCE
    while not (tmp_path / "log").exists():
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return request


@pytest.mark.parametrize(("operation", "given"), [("search", {"query": "slow"}), ("check", {})])
def test_other_requests_are_answered_meanwhile(daemon, tmp_path, operation, given):
    long = begin(daemon, tmp_path, operation, **given)
    assert daemon.command("activate", name="quick")["success"]
    assert len(daemon.command("list")["skills"]) == 6
    (tmp_path / "gate").touch()
    assert daemon.reply(long)


def test_a_cancelled_check_reads_no_further_file(daemon, tmp_path):
    check = begin(daemon, tmp_path, "check")
    daemon.notify("$/cancelRequest", {"id": check})
    with pytest.raises(ErrorReply):
        daemon.reply(check)
    (tmp_path / "gate").touch()
    daemon.request("shutdown")
    daemon.notify("exit")
    daemon.process.wait(PATIENCE)
    assert len((tmp_path / "log").read_text().splitlines()) == 1
