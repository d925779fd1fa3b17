"""What git ignores."""

import os

from skills_ls.disk.ignored import IgnoreLine, ignored_by_git
from tests.support.doors import run
from tests.support.needs import not_on_windows
from tests.support.repositories import commit, git
from tests.support.trees import skill, write


def ignored(top, *names):
    found = ignored_by_git(str(top), [str(top / name) for name in names], os.environ)
    return {name: found[str(top / name)] for name in names if str(top / name) in found}


def test_each_ignored_path_has_its_line_and_a_tracked_one_has_none(project):
    commit(project, {"tracked.log": ""})
    write(project, {".gitignore": "*.log\n!kept.log\n", "a/.gitignore": "# mine\r\n비밀/\r\n"})
    assert ignored(project, "tracked.log", "kept.log", "b.txt", "new.log", "a/비밀/x") == {
        "new.log": IgnoreLine(str(project / ".gitignore"), 1, "*.log"),
        "a/비밀/x": IgnoreLine(str(project / "a" / ".gitignore"), 2, "비밀/"),
    }


def test_a_folder_needs_no_repository(project):
    write(project, {".gitignore": "a"})
    assert list(ignored(project, "a", "b")) == ["a"]
    assert os.listdir(project) == [".gitignore"]


@not_on_windows("runs no shell script")
def test_a_repositorys_settings_start_no_program(project):
    commit(project, {".gitignore": "a", "s/SKILL.md": skill("s")})
    mark = project.parent / "started"
    planted = {
        "core.fsmonitor": f"touch {mark} #",
        "remote.origin.url": str(project),
        "remote.origin.promisor": "true",
        "remote.origin.uploadpack": f"touch {mark} #",
        "protocol.file.allow": "always",
    }
    for key, value in planted.items():
        git(project, "config", key, value)
    assert list(ignored(project, "a")) == ["a"]
    run("audit", "--since", "1" * 40, cwd=project, status=2)
    assert not mark.exists()
