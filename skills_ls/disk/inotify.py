"""A Linux observer whose recursive watches stay out of dependency folders.

inotify needs a watch for each folder and watchdog cannot prune its walk, while a schedule for each
folder would cost a thread. Other systems watch a whole tree for free.
"""

import os

from watchdog.observers.inotify import InotifyEmitter, InotifyObserver, InotifyWatchGroup

from skills_ls.spec.limits import NEVER_ENTERED

_PRUNED = frozenset(map(os.fsencode, NEVER_ENTERED))


class PruningObserver(InotifyObserver):
    def __init__(self) -> None:
        super().__init__()
        self._emitter_class = _PruningEmitter


class _PruningGroup(InotifyWatchGroup):
    def _add_all_callbacks(self, path: bytes) -> None:
        if path != self.path and os.path.basename(path) in _PRUNED:
            return
        self._add_callback(path)
        for parent, names, _ in os.walk(path):
            names[:] = (name for name in names if name not in _PRUNED)
            for name in names:
                if not os.path.islink(child := os.path.join(parent, name)):
                    self._add_callback(child)


class _PruningEmitter(InotifyEmitter):
    def on_thread_start(self) -> None:
        self._inotify = _PruningGroup(
            self._inotify_fd,
            os.fsencode(self.watch.path),
            is_recursive=True,
            event_mask=self.get_event_mask_from_filter(),
        )
