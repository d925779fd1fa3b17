"""Changes on disk reach the catalog of a running server."""

import shutil
import sys
import unicodedata
from pathlib import Path

import pytest
from watchdog.events import FileModifiedEvent

from skills_ls.disk.survey import Survey
from skills_ls.disk.watcher import Watcher
from tests.support.doors import (
    NO_SWEEP,
    WAITS_FOR_EVER,
    WATCHER_FAILS,
    Daemon,
    replacing,
    run,
)
from tests.support.needs import can_link, only_on_linux
from tests.support.trees import add_skill, skill, write

NO_WATCHER = f"{NO_SWEEP}\n{WATCHER_FAILS}"


def expect(daemon, descriptions):
    def is_current():
        catalog = daemon.command("catalog")
        return [entry["description"] for entry in catalog["skills"]] == descriptions

    daemon.until(is_current)
    revision = daemon.command("catalog")["revision"]
    daemon.notified("skillsLs/didChangeCatalog", lambda params: params["revision"] == revision)


@pytest.mark.parametrize("setup", [NO_SWEEP, NO_WATCHER], ids=["watching", "polling"])
@pytest.mark.parametrize("scope", ["project", "user"])
def test_the_life_of_a_skill_on_disk(project, home, tmp_path, setup, scope):
    base = project if scope == "project" else home
    with Daemon(project, trust=True, setup=setup) as daemon:
        assert daemon.command("catalog")["text"] is None
        file = add_skill(base, "a", "Created.")
        expect(daemon, ["Created."])
        add_skill(base, "a", "Edited.")
        expect(daemon, ["Edited."])
        (write(file.parent, {"tmp": skill("a", "Atomic.")}) / "tmp").replace(file)
        expect(daemon, ["Atomic."])
        renamed = file.parent.rename(file.parent.with_name("b"))
        write(renamed, {"SKILL.md": skill("b", "Renamed.")})
        expect(daemon, ["Renamed."])
        shutil.rmtree(base / ".agents")
        expect(daemon, [])
        add_skill(base, "a", "Recreated.")
        expect(daemon, ["Recreated."])
        if not can_link():
            return
        linked = add_skill(tmp_path, "z", "Linked.", root="node_modules/x")
        (base / ".agents/skills/z").symlink_to(linked.parent)
        expect(daemon, ["Recreated.", "Linked."])
        linked.write_text(skill("z", "Linked, edited."))
        expect(daemon, ["Recreated.", "Linked, edited."])


def test_trust_and_settings_files_apply_without_a_restart(project, home):
    add_skill(project, "a", "One.")
    with Daemon(project) as daemon:
        assert daemon.statuses() == {"a": "untrusted"}
        run("trust", cwd=project)
        expect(daemon, ["One."])
        write(home, {".config/skills-ls/config.toml": 'disabled = ["a"]'})
        expect(daemon, [])


@only_on_linux("a watch for each folder")
def test_dependency_folders_take_no_watches(project):
    folder = add_skill(project, "a").parent
    write(folder, {f"node_modules/{number}/x": "" for number in range(300)})
    with Daemon(project) as daemon:
        daemon.statuses()
        write(project, {f"later/node_modules/{number}/x": "" for number in range(300)})
        add_skill(project, "b")
        daemon.until(lambda: "b" in daemon.statuses())
        assert 4 <= watches_of(daemon) <= 6


def read_if_open(file):
    try:
        return file.read_text()
    except OSError:
        return ""


def test_a_checkout_of_5000_files_during_typing(project):
    file = add_skill(project, "typed")
    with Daemon(project, trust=True) as daemon:
        daemon.open(file)
        for number in range(1000):
            folder = add_skill(project, f"s{number}").parent
            write(folder, {f"docs/{name}.md": "" for name in "abcd"})
            daemon.change(file, skill("typed", f"Edit {number}."), version=number + 2)
        daemon.change(file, skill("wrong"), version=2000)
        daemon.diagnostics(file, lambda rules: "name-mismatch" in rules)
        daemon.until(lambda: len(daemon.statuses()) == 1001)


def watches_of(daemon):
    details = Path(f"/proc/{daemon.process.pid}/fdinfo").iterdir()
    return sum(read_if_open(file).count("inotify wd") for file in details)


def test_a_large_workspace_is_watched_only_where_it_matters(project):
    write(project, {f"src/{a}/{b}/x": "" for a in range(20) for b in range(20)})
    deep = add_skill(project, "deep", "One.", root="src/1/1/skills")
    setup = NO_SWEEP + replacing("skills_ls.disk.walk._FOLDERS_KEPT", 10)
    capabilities = {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}}
    with Daemon(project, setup=setup, capabilities=capabilities) as daemon:
        [registered] = daemon.notified("client/registerCapability")["registrations"]
        assert {"globPattern": "**/SKILL.md"} in registered["registerOptions"]["watchers"]
        add_skill(project, "beside", root="src/1/1/skills")
        daemon.until(lambda: daemon.statuses().keys() == {"deep", "beside"})
        deep.unlink()
        daemon.until(lambda: daemon.statuses().keys() == {"beside"})

        far = add_skill(project, "far", root="src/7/7")
        daemon.notify(
            "workspace/didChangeWatchedFiles", {"changes": [{"uri": far.as_uri(), "type": 1}]}
        )
        daemon.until(lambda: "far" in daemon.statuses())
        far.unlink()
        daemon.until(lambda: "far" not in daemon.statuses())
        assert sys.platform != "linux" or watches_of(daemon) < 20


def test_the_catalog_does_not_wait_for_the_library(project):
    add_skill(project, "a", "Served.")
    stuck = replacing("skills_ls.disk.other_files.OtherFiles.start", WAITS_FOR_EVER)
    with Daemon(project, trust=True, setup=stuck) as daemon:
        assert "Served." in daemon.command("catalog")["text"]
        assert daemon.command("activate", name="a")["success"]


def test_events_from_dependency_folders_are_dropped(project):
    """Outside Linux, the system reports them."""
    watcher = Watcher(lambda: None, Survey)
    watcher.watch([str(project)])
    for path in ("node_modules/a/x", ".git/index", "skills/x"):
        watcher.on_any_event(FileModifiedEvent(str(project / path)))
    watcher.close()
    assert watcher.drain().paths == {str(project / "skills/x"), str(project / "skills")}


def test_an_event_in_another_case_or_unicode_form_is_told_as_the_folder_was_opened(project):
    """macOS reports the spelling on the disk."""
    (folder := project / "Work-회의").mkdir()
    watcher = Watcher(lambda: None, Survey)
    watcher.watch([str(folder)])
    on_disk = unicodedata.normalize("NFD", str(project / "work-회의/Notes.md"))
    watcher.on_any_event(FileModifiedEvent(on_disk))
    watcher.close()
    assert str(folder / "Notes.md") in watcher.drain().paths
