"""The two ways to ask what git once had: waiting for the answer, and never waiting."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any, TypeVar, cast

from skills_ls.disk.git_record import GitRecord
from skills_ls.disk.repository import git_folder, up_to_repository
from skills_ls.index.history import Departure
from skills_ls.text.guard import guarded
from skills_ls.text.paths import lineage, relative
from skills_ls.text.words import composed

Answer = TypeVar("Answer")
Question = tuple[Callable[["WaitingHistory", str], Any], str]

_STATE_FILES = ("HEAD", "index", os.path.join("logs", "HEAD"), "shallow")
"""In git's folder. A commit, a checkout or a staged change alters at least one."""
_MOST_QUESTIONS = 20_000


class WaitingHistory:
    """Implements `index.history.History`, for commands and requests.

    It takes each repository as it first finds it, so take a new one to see later commits.
    """

    def __init__(self) -> None:
        self._exists = cache(os.path.lexists)
        self._top_of = cache(_top_of)
        self._record_of = cache(record_of)

    def departure(self, path: str) -> Departure | None:
        top = self._top_of(os.path.dirname(path))
        return self._record_of(top).departure(composed(relative(path, top))) if top else None

    def was_named(self, path: str) -> bool:
        top = self._top_of(os.path.dirname(path))
        return self._record_of(top).was_named(composed(relative(path, top))) if top else False

    def former_files(self, folder: str) -> tuple[str, ...]:
        # Most of the folders that are asked about do not exist, and share a parent that does.
        nearest = next(filter(self._exists, lineage(folder)), folder)
        if not (top := self._top_of(nearest)):
            return ()
        below = "" if folder == top else composed(relative(folder, top))
        return self._record_of(top).former_files(below)


class BackgroundHistory:
    """Implements it for keystrokes: it says what it knows, and finds out the rest on a thread.

    `on_news` is called on that thread, once an answer has become another.
    """

    def __init__(self) -> None:
        self.on_news: Callable[[], object] = lambda: None
        self._answers: dict[Question, object] = {}
        self._pending: list[Question] = []
        self._states: dict[str, object] = {}
        """Of each repository, when it was last asked."""
        self._lock = threading.Lock()
        self._is_working = False

    def departure(self, path: str) -> Departure | None:
        return self._known(WaitingHistory.departure, path, None)

    def was_named(self, path: str) -> bool:
        return self._known(WaitingHistory.was_named, path, False)

    def former_files(self, folder: str) -> tuple[str, ...]:
        return self._known(WaitingHistory.former_files, folder, ())

    def poll(self) -> None:
        """Ask everything again if a repository has changed. It costs a few `stat` calls."""
        states = {top: _state(top) for top in list(self._states)}
        with self._lock:
            if any(self._states[top] != state for top, state in states.items()):
                self._states |= states
                self._find_out(list(self._answers))

    def _known(
        self, ask: Callable[[WaitingHistory, str], Answer], path: str, meanwhile: Answer
    ) -> Answer:
        with self._lock:
            if (ask, path) not in self._answers:
                if len(self._answers) >= _MOST_QUESTIONS:  # each half-typed path is one
                    self._answers.clear()
                self._answers[ask, path] = meanwhile
                self._find_out([(ask, path)])
            return cast("Answer", self._answers[ask, path])

    def _find_out(self, questions: list[Question]) -> None:
        self._pending += questions
        if not self._is_working:
            self._is_working = True
            threading.Thread(target=self._work, name="history", daemon=True).start()

    def _work(self) -> None:
        while questions := self._take_pending():
            with guarded("asking git"):
                tops = filter(None, {_top_of(path) for _, path in questions})
                states = {top: _state(top) for top in tops}
                history = WaitingHistory()
                answers = {(ask, path): ask(history, path) for ask, path in questions}
                with self._lock:
                    is_news = any(self._answers.get(key) != new for key, new in answers.items())
                    self._answers |= answers
                    self._states = states | self._states
                if is_news:
                    self.on_news()

    def _take_pending(self) -> list[Question]:
        with self._lock:
            questions, self._pending = self._pending, []
            self._is_working = bool(questions)
            return questions


def record_of(top: str) -> GitRecord:
    """The record of the repository as it is now. All the checks of a process share it."""
    return _record(top, _state(top))


@lru_cache(maxsize=16)
def _record(top: str, _state: object) -> GitRecord:
    return GitRecord(top, dict(os.environ))


def _state(top: str) -> tuple[object, ...]:
    folder, stamps = git_folder(top), []
    for name in _STATE_FILES:
        with suppress(OSError, ValueError):
            status = os.stat(os.path.join(folder, name))
            stamps.append((name, status.st_mtime_ns, status.st_size, status.st_ino))
    return tuple(stamps)


def _top_of(folder: str) -> str | None:
    return next(reversed(up_to_repository(folder)), None)
