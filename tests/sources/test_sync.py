import itertools
import json
import os
import subprocess
import time
from pathlib import Path

import pytest

from skills_ls import Skills
from skills_ls.config.settings import ArchiveSource, GitSource
from skills_ls.disk.environment import Environment
from skills_ls.disk.fetching.store import sync_source
from tests.sources.making import flags, install, pack, served, store, sync
from tests.support.doors import PATIENCE, Daemon, run, run_json, server_with, start
from tests.support.needs import not_on_windows
from tests.support.repositories import commit
from tests.support.trees import add_skill, skill, write

DIES_AT_A_STEP = """
import os, sys

steps = iter(range({}, -1, -1))
store = repr(os.environ["SKILLS_LS_DATA_DIR"])[1:-1]

def hook(event, args):
    if event == "open":  # of the reads, only the record's count: one follows the last change
        is_step = args[2] & (os.O_WRONLY | os.O_RDWR) or "current.json" in str(args[0])
    else:
        is_step = event in ("os.mkdir", "os.rename", "shutil.rmtree", "subprocess.Popen")
    if is_step and store in str(args) and next(steps) == 0:
        os._exit(9)

sys.addaudithook(hook)
"""


def edition(number):
    return {f"{name}/SKILL.md": skill(name, f"Edition {number}.") for name in ("one", "two")}


@pytest.fixture(params=["git", "archive"])
def publish(request, tmp_path):
    """Puts out an edition, and returns the source."""

    def to_git(number):
        commit(tmp_path / "team", edition(number))
        return {"git": str(tmp_path / "team")}

    def to_archive(number):
        return pack(tmp_path / "team.zip", edition(number))

    return to_git if request.param == "git" else to_archive


def edition_served(project, source):
    listed = Skills(project, settings={"sources": [source]}).list()
    assert listed["warnings"] == []
    first, second = (skill["description"] for skill in listed["skills"])
    assert first == second
    return int(first.removeprefix("Edition ").rstrip("."))


def let_a_month_pass(home):
    then = time.time() - 31 * 24 * 3600
    for mark in store(home).glob("*/*/.replaced"):
        os.utime(mark, (then, then))


def kept(home):
    return [path.name for path in store(home).glob("*/*") if path.name != "current.json"]


def test_a_source_from_its_first_sync_to_its_loss(project, home, publish):
    source = publish(1)
    [address] = source.values()
    unsynced = f"{address} is not synced yet; run `skills-ls sync`"
    assert served(project, *flags(source)) == ({}, [unsynced])
    done = run("sync", *flags(source), cwd=project)
    assert done.stdout.startswith(f"Updated: {address} at ") and done.stderr == ""
    [first] = sync(project, source)
    assert first["status"] == "unchanged"

    [second] = sync(project, publish(2))
    assert (second["status"], edition_served(project, source)) == ("updated", 2)
    assert Path(first["location"]).exists()
    assert sync(project, source)[0]["location"] == second["location"]
    # A conversation that was given the first copy's folder may go on, but not for ever.
    assert "Edition 1." in Path(first["location"], "one/SKILL.md").read_text(encoding="utf-8")
    let_a_month_pass(home)
    sync(project, source)
    assert not Path(first["location"]).exists()

    os.rename(address, f"{address}.moved")
    assert sync(project, source, status=1)[0]["status"] == "failed"
    assert (edition_served(project, source), len(kept(home))) == (2, 1)


def test_a_sync_killed_at_any_step_leaves_a_whole_copy(project, home, publish):
    source = publish(0)
    parsed = (GitSource if "git" in source else ArchiveSource)(**source)
    seen = set()
    for step in itertools.count():
        let_a_month_pass(home)
        sync_source(parsed, Environment.current(), lambda _: None)  # spares a process a step
        assert edition_served(project, source) == step
        assert len(kept(home)) <= 2
        publish(step + 1)
        syncing = start("sync", *flags(source), setup=DIES_AT_A_STEP.format(step), cwd=project)
        status = syncing.wait(PATIENCE)
        if status == 0:
            break
        assert status == 9
        seen.add(edition_served(project, source) - step)
    assert seen == {0, 1}


def test_syncs_at_once_lose_nothing(project, home, tmp_path, publish):
    shared = publish(1)
    own = [pack(tmp_path / f"{n}.zip", {"SKILL.md": skill(f"own-{n}")}) for n in range(3)]
    commands = [["sync", "--json", *flags(shared, source)] for source in own]
    running = [start(*each, cwd=project, stdout=subprocess.PIPE) for each in commands]
    outcomes = [json.loads(each.communicate(timeout=PATIENCE)[0])["sources"] for each in running]
    assert sorted(first["status"] for first, _ in outcomes) == ["unchanged", "unchanged", "updated"]
    assert len(served(project, *flags(shared, *own))[0]) == 5
    assert len(kept(home)) == 4


def test_a_running_server_picks_up_a_sync_and_fetches_nothing(project, home, publish):
    source = publish(1)
    with Daemon(project, options={"sources": [source]}) as daemon:
        assert "not synced yet" in daemon.command("list")["warnings"][0]
        assert not store(home).exists()
        for number in (2, 3):
            sync(project, publish(number))
            daemon.notified("skillsLs/didChangeCatalog")
            assert daemon.command("catalog")["text"].count(f"Edition {number}.") == 2
        assert daemon.command("activate", name="one")["status"] == "activated"


def test_sources_rank_after_paths_and_before_plugins(project, home, tmp_path):
    add_skill(tmp_path, "one", root="shelf")
    install(home, "kit", {"skills/three/SKILL.md": skill("three")})
    sync(project, source := pack(tmp_path / "team.zip", edition(1)))
    settings = {"sources": [source], "paths": [str(tmp_path / "shelf")]}
    listed = Skills(project, settings=settings).list()["skills"]
    assert [(skill["name"], skill["scope"], skill["status"]) for skill in listed] == [
        ("one", "extra", "active"),
        ("one", "extra", "shadowed"),
        ("two", "extra", "active"),
        ("kit:three", "plugin", "active"),
    ]
    assert listed[1]["description"] == "Edition 1."


def test_a_project_cannot_name_a_source(project, home, tmp_path):
    archive = pack(tmp_path / "team.zip", edition(1))["archive"]
    write(project, {"skills-ls.toml": f"sources = [{{ archive = '{archive}' }}]"})
    done = run("sync", "--trust", cwd=project, status=1)
    assert "`sources` is ignored" in done.stderr
    assert not store(home).exists()


def test_with_no_sources_there_is_nothing_to_do(project):
    assert "nothing to sync" in run("sync", cwd=project).stderr
    assert run_json("sync", cwd=project) == {"sources": [], "warnings": []}


def test_a_damaged_record_is_mended_and_a_newer_one_is_left_alone(project, home, tmp_path):
    sync(project, source := pack(tmp_path / "team.zip", edition(1)))
    [record] = store(home).glob("*/current.json")
    for damage in ("{", '{"version": 1, "revision": "x", "copy": "../.."}'):
        record.write_text(damage)
        assert "not synced yet" in served(project, *flags(source))[1][0]
        assert sync(project, source)[0]["status"] == "updated"
    record.write_text('{"version": 2}')
    assert "another release" in sync(project, source, status=1)[0]["error"]
    assert (record.read_text(), len(kept(home))) == ('{"version": 2}', 1)


@not_on_windows("has no password database")
def test_it_works_without_a_home_directory(project, tmp_path):
    commit(tmp_path / "box/team", edition(1))
    write(tmp_path / "box", {"config.toml": 'sources = [{ git = "./team" }]'})
    homeless = server_with("import pwd; pwd.getpwuid = {}.__getitem__")

    def output(command, **variables):
        variables |= {"PATH": os.environ["PATH"], "SKILLS_LS_CONFIG_DIR": str(tmp_path / "box")}
        argv = [*homeless, command]
        done = subprocess.run(argv, cwd=project, env=variables, capture_output=True, text=True)
        return done.stdout + done.stderr

    assert "set SKILLS_LS_DATA_DIR" in output("sync")
    assert output("sync", SKILLS_LS_DATA_DIR=str(tmp_path / "data")).startswith("Updated: ")
    assert "Edition 1." in output("catalog", SKILLS_LS_DATA_DIR=str(tmp_path / "data"))
    assert not list(project.iterdir())
