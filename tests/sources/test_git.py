import os
import shutil
from pathlib import Path

import pytest

from tests.sources.making import flags, served, store, sync
from tests.support.doors import CAPPED_ON_LINUX, run
from tests.support.needs import not_on_windows
from tests.support.repositories import commit, git, url_of
from tests.support.trees import skill, write

posix = not_on_windows("runs no shell script")


@pytest.fixture
def team(tmp_path):
    return tmp_path.resolve() / "team"


def release(description):
    return {"skills/배포/SKILL.md": skill("배포", description)}


def script(file, text):
    write(file.parent, {file.name: f"#!/bin/sh\n{text}\n"})
    file.chmod(0o755)
    return file


def test_a_ref_is_a_branch_a_tag_or_a_commit(project, team):
    first = commit(team, release("First."))
    second = commit(team, release("Second.") | {"other/SKILL.md": skill("other")})
    git(team, "tag", "--annotate", "--message=Two", "v2")
    git(team, "branch", "release/둘")
    third = commit(team, release("Third."))
    wanted = {"main": third, "v2": second, "release/둘": second, first: first, first[:8]: first}
    sources = [{"git": url_of(team), "ref": ref, "path": "skills"} for ref in wanted]
    outcomes = sync(project, {"git": str(team)}, *sources)
    assert [outcome["revision"] for outcome in outcomes] == [third, *wanted.values()]
    assert served(project, *flags(sources[1])) == ({"배포": "Second."}, [])
    assert served(project, *flags(sources[4], sources[0])) == ({"배포": "First."}, [])


def test_each_bad_source_is_explained_and_stops_no_other(project, team):
    commit(team, release("Fine."))
    mark = project / "ran"
    bad = {
        "does not appear to be a git repository": {"git": str(team / "missing")},
        "couldn't find remote ref": {"git": str(team), "ref": "v9"},
        "no commit abcdef12": {"git": str(team), "ref": "abcdef12"},
        "no folder nope": {"git": str(team), "path": "nope"},
        "cannot begin with `-`": {"git": f"--upload-pack=touch {mark}"},
        "name of a branch": {"git": str(team), "ref": "--upload-pack=false"},
        "`ref` must be": {"git": str(team), "ref": "main:refs/heads/other"},
        "not allowed": {"git": f"ext::touch {mark}"},
    }
    *failed, good = sync(project, *bad.values(), {"git": str(team)}, status=1)
    for said, outcome in zip(bad, failed, strict=True):
        assert outcome["status"] == "failed"
        assert said in outcome["error"]
    assert good["status"] == "updated"
    assert not mark.exists()


@posix
def test_files_come_as_committed_and_nothing_runs(project, team, home):
    mark = project / "ran"
    for hook in ("post-checkout", "reference-transaction"):
        script(team / "hooks" / hook, f"touch {mark}")
    attributes = "*.md filter=team eol=crlf export-ignore\n"
    commit(team, release("Fine.") | {".gitattributes": attributes})
    settings = f'[core]\nhooksPath = {team}/hooks\n[filter "team"]\nsmudge = touch {mark}\n'
    write(home, {".gitconfig": settings})
    copy = Path(sync(project, {"git": str(team)})[0]["location"])
    assert not mark.exists()
    assert (copy / "skills/배포/SKILL.md").read_bytes() == skill("배포", "Fine.").encode()
    assert os.access(copy / "hooks/post-checkout", os.X_OK)
    assert not os.access(copy / ".gitattributes", os.X_OK)
    assert not list(store(home).rglob("*.git"))


@not_on_windows("needs Developer Mode and `core.symlinks` to commit a link")
def test_links_stay_only_if_they_stay_inside(project, team, home):
    write(home, {"private/SKILL.md": skill("private")})
    write(team, release("Fine.") | {"README.md": ""})
    links = {"alias": "배포", "absolute": home / "private", "up": "../README.md", "loop": "loop"}
    for name, target in (links | {"far": "../" * 7 + "private"}).items():
        (team / "skills" / name).symlink_to(target)
    commit(team, {})
    git(team, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},skills/module")
    git(team, "commit", "--message=Module")
    source = {"git": str(team), "path": "skills"}
    [outcome] = sync(project, source)
    assert sorted(os.listdir(outcome["location"])) == ["alias", "배포"]
    left_out = sorted(warning.split()[0] for warning in outcome["warnings"])
    assert left_out == ["absolute", "far", "loop", "module", "up"]
    assert served(project, *flags(source)) == ({"배포": "Fine."}, [])


def test_a_small_repository_cannot_unpack_without_end(project, team):
    commit(team, {"file": "x"})
    tree = git(team, "rev-parse", "HEAD^{tree}")
    for _ in range(12):
        listing = "".join(f"040000 tree {tree}\t{number}\n" for number in range(10))
        tree = git(team, "mktree", input=listing.encode())
    git(team, "branch", "endless", git(team, "commit-tree", "-m", "Endless", tree))
    [outcome] = sync(project, {"git": str(team), "ref": "endless"}, status=1, **CAPPED_ON_LINUX)
    assert outcome["error"] == "it has more than 50,000 entries"


def test_a_password_is_not_stored_and_changing_it_keeps_the_copy(project, team, home):
    commit(team, release("Fine."))
    url = "local://reader:s3cret@team"
    write(home, {".gitconfig": f'[url "{url_of(team)}"]\ninsteadOf = {url}\n'})
    done = run("sync", *flags({"git": url}), cwd=project)
    assert done.stdout.startswith("Updated: local://team at ")
    for path in store(home).rglob("*"):
        assert b"s3cret" not in bytes(path) + (path.read_bytes() if path.is_file() else b"")
    assert served(project, *flags({"git": url.replace("s3cret", "new")}))[0] == {"배포": "Fine."}


@posix
def test_credentials_are_not_printed_even_when_git_quotes_them(project, tmp_path):
    script(tmp_path / "bin/git-remote-local", 'echo "no $2, nor ${2#*//}" >&2; exit 1')
    logins = ["s3cret@team", "me:s3cret@team:8080/a", "me:s3cret/x@y@team/a", "team/a?key=s3cret"]
    given = flags(*({"git": f"local://{login}"} for login in logins))
    variables = {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}
    for command in (["sync"], ["sync", "--json"], ["list"], ["list", "--json"]):
        done = run(*command, *given, cwd=project, env=variables, status=None)
        assert "local://team:8080/a" in done.stdout + done.stderr
        assert "s3cret" not in done.stdout + done.stderr


def test_a_git_hook_can_run_it(project, team):
    commit(team, release("Fine."))
    commit(project, {"file": ""})
    own = project / ".git"
    before = sorted(own.rglob("*"))
    variables = {"GIT_DIR": own, "GIT_WORK_TREE": project, "GIT_OBJECT_DIRECTORY": own / "objects"}
    sync(project, {"git": str(team)}, env={name: str(path) for name, path in variables.items()})
    assert sorted(own.rglob("*")) == before


def test_without_git_it_says_so_and_takes_none_from_the_workspace(project, team):
    commit(team, release("Fine."))
    shutil.copy(shutil.which("git"), project)
    done = run("sync", *flags({"git": str(team)}), cwd=project, env={"PATH": "."}, status=1)
    assert "needs the `git` program" in done.stderr
