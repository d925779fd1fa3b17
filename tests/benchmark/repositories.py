"""`check` and the server's start, on whole repositories as they are published."""

import shutil

from tests.benchmark.measures import EMPTY, in_turn, process, row
from tests.benchmark.workspaces import nearest_in_size
from tests.support.doors import COMMAND, Daemon


def repositories(folders, other_release):
    peers = {"another release": (other_release, "check", "--json")} if other_release else {}
    if agnix := shutil.which("agnix"):
        peers["agnix"] = agnix, "--format", "json", "."
    for folder in folders:
        files = sorted(folder.rglob("SKILL.md"))
        title = f"{folder.name}, {len(files):,} skills"
        commands = (*COMMAND, "check", "--json"), *peers.values()
        ours, *others = in_turn(5, *(process(*command, cwd=folder) for command in commands))
        for peer, time in zip(peers, others, strict=True):
            yield row(f"`check`, {title}", ours, time, peer, 1)
        starts = (_first_diagnostics(folder, nearest_in_size(files), c) for c in (COMMAND, EMPTY))
        yield row(f"Start to first diagnostics, {title}", *in_turn(9, *starts), "empty server", 1.4)


def _first_diagnostics(folder, file, command):
    def work():
        with Daemon(folder, command=command) as daemon:
            daemon.open(file)
            daemon.diagnostics(file)

    return work
