"""A program written against the release keeps working. Additions pass."""

import shutil
from pathlib import Path

import pytest

from tests.released import surface
from tests.support.doors import COMMAND, Daemon, run_json
from tests.support.needs import require
from tests.support.trees import add_skill

RECORDED = Path(__file__).with_name("surface.txt").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("part", surface.PARTS, ids=lambda part: part.__name__)
def test_nothing_released_is_gone(part, project):
    if part is surface.neovim:
        require(shutil.which("nvim"), "nvim on PATH")
    released = {fact for fact in RECORDED if fact.startswith(f"{part.__name__}: ")}
    assert released
    assert sorted(released - surface.facts_of(part, project)) == []


def test_flags_that_help_does_not_list(project):
    file = add_skill(project, "a")
    add_skill(project, "b")
    skills = run_json("compat", "--location", file, cwd=project)["skills"]
    assert [skill["name"] for skill in skills] == ["a"]
    command = [*COMMAND, "--stdio", "--clientProcessId", "1"]
    with Daemon(project, command=command) as server:
        assert set(server.statuses()) == {"a", "b"}
