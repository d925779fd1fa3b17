"""What `sync` says of an update."""

import os
import shutil
from pathlib import Path

import pytest

from tests.sources.making import flags, served, store, sync
from tests.support.doors import run, run_json
from tests.support.repositories import commit, url_of
from tests.support.trees import skill, write

NAMES = "added", "removed", "rewritten"


@pytest.fixture
def repository(tmp_path):
    files = {f"{name}/SKILL.md": skill(name) for name in ("gone", "kept", "kept-2", "breaks")}
    commit(tmp_path / "team", {**files, "kept-2/notes.md": "One.", "bad/SKILL.md": "---\n[\n---\n"})
    return tmp_path / "team"


def change(repository):
    shutil.rmtree(repository / "gone")
    broken = "---\nname: breaks\ndescription: [\n---\n"
    files = {"new/SKILL.md": skill("new"), "kept-2/notes.md": "Two.", "breaks/SKILL.md": broken}
    commit(repository, files)


def test_it_names_each_change_and_a_dry_run_makes_none(project, home, repository):
    def stored():
        return {file: file.is_file() and file.read_bytes() for file in store(home).rglob("*")}

    source = {"git": url_of(repository)}
    assert "Would update" in run("sync", "--dry-run", *flags(source), cwd=project).stdout
    assert not store(home).exists()
    [first] = sync(project, source)
    assert first["added"] == ["bad", "breaks", "gone", "kept-2", "kept"]
    change(repository)
    before = stored()
    [trial] = run_json("sync", "--dry-run", *flags(source), cwd=project)["sources"]
    report = run("sync", "--dry-run", *flags(source), cwd=project).stdout
    assert stored() == before and "gone" in served(project, *flags(source))[0]
    [real] = sync(project, source)
    assert trial == {**real, "location": None}
    assert [real[key] for key in NAMES] == [["new"], ["gone"], ["breaks", "kept-2"]]
    assert [each["name"] for each in real["broken"]] == ["breaks"] and real["edited"] == []
    for line in ("Added: new", "Removed: gone", "Rewritten: breaks and kept-2", "Broken: breaks: "):
        assert line in report


@pytest.mark.parametrize("has_digests", [True, False])
def test_a_local_edit_that_stops_being_served_is_named(project, repository, has_digests):
    source = {"git": url_of(repository)}
    copy = Path(sync(project, source)[0]["location"])
    if not has_digests:
        (copy.parent / ".digests.json").unlink()
    write(copy, {"kept/SKILL.md": skill("kept", "Mine."), "kept/__pycache__/a.pyc": b"\0"})
    edited = copy / "kept/SKILL.md"
    os.utime(edited, (later := edited.stat().st_mtime + 5, later))
    assert sync(project, source)[0]["edited"] == []  # it is still served
    change(repository)
    assert "no longer be served" in run("sync", "--dry-run", *flags(source), cwd=project).stderr
    result = run_json("sync", *flags(source), cwd=project)
    [outcome], [warning] = result["sources"], result["warnings"]
    assert "no longer served" in warning
    assert outcome["edited"] == [str(edited)] and "Mine." in edited.read_text()
    assert ("kept" not in outcome["rewritten"]) == has_digests
