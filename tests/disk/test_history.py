"""What git once had, and where it went."""

import threading

import pytest

from skills_ls.disk import git_record
from skills_ls.disk.history import BackgroundHistory, WaitingHistory
from skills_ls.index.history import Departure
from tests.support.doors import PATIENCE
from tests.support.needs import not_on_windows
from tests.support.repositories import commit, git
from tests.support.trees import write

SOURCE = "".join(f"count_{number} = {number}\n" for number in range(20))


@pytest.fixture
def top(tmp_path):
    top = tmp_path.resolve() / "project"
    commit(top, {"src/재고/count.py": SOURCE, "src/재고/a.py": "a\n", "docs/old.md": "Old.\n"})
    return top


def departure(top, path):
    return WaitingHistory().departure(str(top / path))


def test_a_file_is_followed_through_its_moves_even_if_it_was_edited(top):
    first = commit(top, {"src/재고/count.py": SOURCE + "more = 1\n"}, {"src/재고/count.py": "b.py"})
    commit(top, moves={"b.py": "lib/tally.py"})
    assert departure(top, "src/재고/count.py") == Departure(first[:7], str(top / "lib/tally.py"))


def test_a_folder_goes_where_its_files_went(top):
    moved = commit(top, moves={"src/재고": "lib/stock"}, removed=["docs"])
    assert departure(top, "src/재고") == Departure(moved[:7], str(top / "lib/stock"))
    assert departure(top, "docs") == departure(top, "docs/old.md") == Departure(moved[:7], None)
    assert departure(top, "docs/never.md") is None
    assert WaitingHistory().former_files(str(top / "docs")) == (str(top / "docs/old.md"),)


@pytest.mark.parametrize("is_staged", [True, False])
def test_a_move_counts_before_it_is_committed(top, is_staged):
    (top / "docs").rename(top / "manual")
    if is_staged:
        git(top, "add", "--all")
    assert departure(top, "docs/old.md") == Departure(None, str(top / "manual/old.md"))
    assert departure(top, "docs") == Departure(None, str(top / "manual"))


def test_what_became_an_output_or_is_not_checked_out_is_not_lost(top):
    commit(top, {".gitignore": "docs/\n"}, removed=["docs"])
    git(top, "sparse-checkout", "set", "elsewhere")
    assert not (top / "src").exists()
    for path in ("docs", "docs/old.md", "src/재고", "src/재고/a.py"):
        assert departure(top, path) is None


def test_it_says_less_in_a_shallow_clone_past_the_depth_and_without_git(top, monkeypatch):
    commit(top, removed=["docs"])
    commit(top)
    assert departure(top, "docs")
    git(top.parent, "clone", "--quiet", "--depth=1", top.as_uri(), "shallow")
    assert departure(top.parent / "shallow", "docs") is None
    with monkeypatch.context() as patch:
        patch.setattr(git_record, "HISTORY_COMMITS", 2)
        commit(top)
        assert departure(top, "docs") is None
    commit(top)
    monkeypatch.setenv("PATH", "")
    assert departure(top, "docs") is None


@not_on_windows("runs no shell script")
def test_nothing_that_the_repository_configures_is_started(top):
    commit(top, {".gitattributes": "* filter=x diff=x\n", "src/재고/count.py": SOURCE + "b = 1\n"})
    commit(top, {"src/재고/count.py": SOURCE}, {"src/재고/count.py": "b.py"})
    git(top, "mv", "docs", "manual")
    (top / "src/재고/a.py").unlink()
    program = write(top.parent, {"mark": f"#!/bin/sh\ntouch {top.parent}/ran\n"}) / "mark"
    program.chmod(0o755)
    keys = "core.fsmonitor core.pager diff.external diff.x.textconv diff.x.command gpg.program"
    for key in (*keys.split(), "filter.x.clean", "filter.x.smudge"):
        git(top, "config", key, str(program))
    assert all(departure(top, path) for path in ("src/재고/count.py", "docs", "src/재고/a.py"))
    assert not (top.parent / "ran").exists()


def test_in_the_background_an_answer_comes_later_and_follows_a_commit(top):
    git(top, "rm", "-rq", "docs")
    history, news = BackgroundHistory(), threading.Semaphore(0)
    history.on_news = news.release
    assert history.departure(str(top / "docs")) is None
    assert news.acquire(timeout=PATIENCE)
    assert history.departure(str(top / "docs")) == Departure(None, None)
    removal = commit(top)
    history.poll()
    assert news.acquire(timeout=PATIENCE)
    assert history.departure(str(top / "docs")) == Departure(removal[:7], None)
