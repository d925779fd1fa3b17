"""A Linux observer whose recursive watches stay out of the folders that cannot matter.

inotify needs a watch for each folder. watchdog's public interface cannot prune its walk, and a
schedule for each folder would cost a thread. Other systems watch a whole tree for free.
"""

import os
from collections.abc import Callable

from watchdog.observers.inotify import InotifyEmitter, InotifyObserver, InotifyWatchGroup

from skills_ls.spec.limits import NEVER_ENTERED


def pruning_observer(leaves_out: Callable[[str], bool]) -> InotifyObserver:
    """`leaves_out` is asked as a watch starts. Folders that appear later are watched regardless."""

    class Group(InotifyWatchGroup):
        def _add_all_callbacks(self, path: bytes) -> None:
            top = os.fsdecode(path)
            is_start = path == self.path
            if not is_start and os.path.basename(top) in NEVER_ENTERED:
                return
            self._add_callback(path)
            for parent, names, _ in os.walk(top):
                children = {os.path.join(parent, n): n for n in names if n not in NEVER_ENTERED}
                wanted = (each for each in children if not (is_start and leaves_out(each)))
                folders = [each for each in wanted if not os.path.islink(each)]
                names[:] = map(children.__getitem__, folders)
                for folder in folders:
                    self._add_callback(os.fsencode(folder))

    class Emitter(InotifyEmitter):
        def on_thread_start(self) -> None:
            self._inotify = Group(
                self._inotify_fd,
                os.fsencode(self.watch.path),
                is_recursive=True,
                event_mask=self.get_event_mask_from_filter(),
            )

    observer = InotifyObserver()
    observer._emitter_class = Emitter
    return observer
