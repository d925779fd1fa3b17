"""Windows locks the parents of a watched folder, and can report a read as a change."""

from functools import partial
from queue import SimpleQueue

from skills_ls.disk.environment import Environment
from skills_ls.disk.inputs import Inputs
from skills_ls.disk.survey import Survey
from skills_ls.disk.watcher import Watcher
from skills_ls.workspace.indexer import Indexer
from skills_ls.workspace.state import Workspace
from tests.support.doors import PATIENCE, Daemon
from tests.support.trees import add_skill
from tests.support.windows import rename_patiently


class Rounds(SimpleQueue):
    def scanning(self, _):
        pass

    planned = served = changed = scanning
    checked = SimpleQueue.put


def test_only_the_workspace_is_watched(project, home):
    inside, outside = add_skill(project, "a"), add_skill(home, "b")
    rounds, inputs = Rounds(), Inputs((str(project),))
    indexer = Indexer(Workspace(inputs, Environment.current()), rounds)
    indexer.configure(inputs)
    is_watched = rounds.get(timeout=PATIENCE).is_watched
    assert (is_watched(str(inside)), is_watched(str(outside))) == (True, False)
    indexer.stop()


def test_the_parent_of_a_users_root_can_be_renamed_under_a_running_server(project, home):
    add_skill(home, "b")
    with Daemon(project) as daemon:
        assert daemon.statuses() == {"b": "active"}
        rename_patiently(home / ".agents", home / ".claude")
        add_skill(home, "c", root=".claude/skills")
        daemon.until(lambda: daemon.statuses() == {"b": "active", "c": "active"})


def test_the_watch_does_not_ask_for_reads(project, monkeypatch):
    """By what Windows is asked, since it may report a read an hour late, and Wine never does."""
    from watchdog.observers import winapi

    filters = SimpleQueue()

    def spy(ask, *arguments):
        filters.put(arguments[4])
        return ask(*arguments)

    for name in ("ReadDirectoryChangesW", "ReadDirectoryChangesExW"):
        if ask := getattr(winapi, name):
            monkeypatch.setattr(winapi, name, partial(spy, ask))
    watcher = Watcher(lambda: None, Survey)
    watcher.watch([str(project)])
    asked = filters.get(timeout=PATIENCE)
    watcher.close()
    assert asked & winapi.FILE_NOTIFY_CHANGE_LAST_WRITE
    assert not asked & winapi.FILE_NOTIFY_CHANGE_LAST_ACCESS
