"""Each measure yields rows: the work, our figure, the peer's or floor's, and whether we meet it."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median, quantiles

from tests.benchmark.workspaces import typical_skill
from tests.support.doors import COMMAND, WATCHER_FAILS, Daemon, server_with
from tests.support.trees import write

EMPTY = [sys.executable, str(Path(__file__).with_name("empty_server.py"))]


def timed(work):
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def in_turn(rounds, *works):
    """The median milliseconds of each. Taking turns spreads the machine's moods over all."""
    times = [[timed(work) for work in works] for _ in range(rounds)]
    return [median(column) for column in zip(*times, strict=True)]


def process(*command, cwd=None):
    def work():
        done = subprocess.run(command, cwd=cwd, capture_output=True)
        assert done.returncode in (0, 1) and b"Traceback" not in done.stderr, done.stderr

    return work


def row(work, ours, other, versus, most):
    ratio = ours / other
    figures = f"{ours:,.2f} ms", f"{versus} {other:,.2f} ms", f"{ratio:.2f}, at most {most}"
    return work, *figures, ratio <= most


def served(workspace):
    daemon = Daemon(workspace, options={"trustedFolders": [str(workspace)]})
    daemon.command("catalog")
    time.sleep(4)  # until the watches are set
    return daemon


def typist(daemon, file, text):
    """Each call types one more digit into the body, and waits for its diagnostics."""
    daemon.open(file, text)
    daemon.diagnostics(file)
    versions = iter(range(2, 10**9))

    def keystroke():
        version = next(versions)
        daemon.change(file, f"{text}\nStep {version}.\n", version)
        daemon.notified("textDocument/publishDiagnostics", lambda p: p.get("version") == version)

    return keystroke


def megabytes(daemon):
    status = Path(f"/proc/{daemon.process.pid}/status").read_text()
    return int(re.search(r"VmRSS:\s*(\d+)", status)[1]) / 1024


def check(workspace):
    ours = {
        size: process(*COMMAND, "check", "--json", cwd=workspace(size))
        for size in (100, 1000, 10_000)
    }
    file = typical_skill(workspace(1000))
    path = file.relative_to(workspace(1000))
    with tempfile.TemporaryDirectory() as lone:
        shutil.copytree(file.parent, Path(lone, path.parent))
        hook = (*COMMAND, "check", "--skip-unrelated", path)
        times = in_turn(9, process(*hook, cwd=workspace(1000)), process(*hook, cwd=lone))
    yield row("`check` of one skill among 1,000", *times, "that skill alone", 1.5)
    small, medium, large = in_turn(3, *ours.values())
    yield row("`check`, 1,000 skills", medium, small, "100 skills", 12)
    yield row("`check`, 10,000 skills", large, medium, "1,000 skills", 12)


def typing(workspace):
    file = typical_skill(workspace(100))
    text, among_many = file.read_text("utf-8"), workspace(10_000) / file.relative_to(workspace(100))
    with (
        served(workspace(100)) as few,
        served(workspace(10_000)) as many,
        Daemon(command=EMPTY) as empty,
    ):
        works = typist(many, among_many, text), typist(few, file, text), typist(empty, file, text)
        large, small, floor = in_turn(500, *works)
        yield row("Edit to diagnostics, 8 KB, among 10,000", large, floor, "empty server", 3)
        yield row("Edit to diagnostics, 8 KB, among 10,000", large, small, "among 100", 1.1)
        longer = text + text.split("---", 2)[2] * 9
        other = write(file.parent.with_name("longer"), {"SKILL.md": longer}) / "SKILL.md"
        try:
            times = in_turn(100, typist(few, other, longer), works[1])
        finally:
            shutil.rmtree(other.parent)
        yield row("Edit to diagnostics, 80 KB", *times, "8 KB", 12)

        before = megabytes(many)
        for _ in range(10_000):
            works[0]()
        after, floor = megabytes(many), f"empty server {megabytes(empty):.0f} MB"
        yield "Memory, 10,000 skills", f"{before:.1f} MB", floor, "under 100 MB", before < 100
        yield "Memory after 10,000 edits", f"{after:.1f} MB", "", "within 2 MB", after < before + 2


def start(workspace):
    def spawn(command):
        return lambda: Daemon(workspace(1000), command=command).__exit__()

    yield row(
        "Spawn to `initialize` reply",
        *in_turn(15, spawn(COMMAND), spawn(EMPTY)),
        "empty server",
        1.15,
    )
    catalog = process(*COMMAND, "catalog", "--trust", cwd=workspace(50))
    pygls = process(sys.executable, "-c", "import pygls.lsp.server")
    yield row(
        "`skills-ls catalog`, 50 skills", *in_turn(15, catalog, pygls), "importing pygls", 0.25
    )


def cold_scan(workspace):
    file = typical_skill(workspace(10_000))
    at = {"textDocument": {"uri": file.as_uri()}, "position": {"line": 2, "character": 1}}
    times, began = [], time.perf_counter()
    with Daemon(workspace(10_000), options={"trustedFolders": [str(workspace(10_000))]}) as daemon:
        daemon.open(file)
        while not any(n.get("method") == "skillsLs/didChangeSkills" for n in daemon.notifications):
            times.append(timed(lambda: daemon.request("textDocument/hover", at)))
            time.sleep(0.02)
    p95, note = quantiles(times, n=20)[-1], f"ready in {time.perf_counter() - began:.1f} s"
    yield "Hover during a cold scan of 10,000, p95", f"{p95:.1f} ms", note, "under 50 ms", p95 < 50

    with served(workspace(10_000)) as daemon:
        text = file.read_text("utf-8")

        def save(number):
            edited = text.replace("description:", f"when_to_use: Case {number}.\ndescription:", 1)
            start = time.perf_counter()
            file.write_text(edited, "utf-8")
            daemon.notified("skillsLs/didChangeCatalog")
            seconds = time.perf_counter() - start
            time.sleep(2)  # until the server is idle again
            return seconds * 1000

        file.unlink()  # it may be a hard link to the original
        save(0)
        daemon.command("catalog")
        daemon.notifications.clear()
        delay = median(map(save, range(1, 8)))
        file.write_text(text, "utf-8")
    yield (
        "Save to `didChangeCatalog`, among 10,000",
        f"{delay:,.0f} ms",
        "",
        "under 1 s",
        delay < 1000,
    )


def requests(workspace):
    name = typical_skill(workspace(1000)).parent.name
    with served(workspace(1000)) as daemon, Daemon(command=EMPTY) as empty:
        assert daemon.command("activate", name=name, invokedBy="user")["success"]
        catalog, activate, floor = in_turn(
            500,
            lambda: daemon.command("catalog"),
            lambda: daemon.command("activate", name=name, invokedBy="user"),
            lambda: empty.command("nothing"),
        )
    yield row("Warm `catalog`, 1,000 skills", catalog, floor, "empty request", 10)
    yield row("Warm `activate`, 1,000 skills", activate, floor, "empty request", 10)


def monorepo(workspace):
    alone = workspace(20)
    large = shutil.copytree(alone, alone.with_name("monorepo"))
    for number in range(90_000):  # with their parents, 100,000 folders
        large.joinpath("src", *f"{number + 10_000:05}").mkdir(parents=True)

    def first_catalog(folder):
        def work():
            with Daemon(folder, options={"trustedFolders": [str(folder)]}) as daemon:
                assert daemon.command("catalog")["text"]

        return work

    times = in_turn(7, first_catalog(large), first_catalog(alone))
    yield row("First catalog, 20 skills among 100,000 folders", *times, "the skills alone", 1.5)
    with served(large) as many, served(alone) as few:
        many.command("list")
        time.sleep(2)
        more = megabytes(many) - megabytes(few)
        details = Path(f"/proc/{many.process.pid}/fdinfo").iterdir()
        watches = sum(file.read_text().count("inotify wd") for file in details)
        yield "Watches there", f"{watches:,}", "", "at most 2,000", watches <= 2000
        yield (
            "Memory there, beyond the skills alone",
            f"{more:.1f} MB",
            "",
            "at most 25 MB",
            more <= 25,
        )
    yield from _idle({"100,000 folders": large, "10,000 skills": workspace(10_000)})


def _idle(folders):
    """Over two minutes, all four at once. Processor time does not depend on the others."""

    def seconds(daemon):
        fields = Path(f"/proc/{daemon.process.pid}/stat").read_text().split()
        return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")

    with ExitStack() as stack:
        daemons = {
            f"{name}, {how}": stack.enter_context(Daemon(folder, command=command))
            for name, folder in folders.items()
            for how, command in (("watching", COMMAND), ("no watcher", server_with(WATCHER_FAILS)))
        }
        for daemon in daemons.values():
            daemon.command("list")
        time.sleep(45)  # past the first sweep, whose cost sets the pace of the later ones
        before = {name: seconds(daemon) for name, daemon in daemons.items()}
        time.sleep(120)
        for name, daemon in daemons.items():
            share = (seconds(daemon) - before[name]) / 120
            yield f"Idle processor time, {name}", f"{share:.2%}", "", "at most 1%", share <= 0.01


MEASURES = {each.__name__: each for each in (check, typing, start, cold_scan, requests, monorepo)}
