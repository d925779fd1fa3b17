"""The owner of the current snapshot."""

import os
import threading
from collections.abc import Callable, Collection, Iterable, Mapping

from skills_ls.disk.cache import DiskCache, Mapper
from skills_ls.disk.environment import Environment
from skills_ls.disk.inputs import Inputs
from skills_ls.disk.plan import make_plan
from skills_ls.disk.scan import Progress, scan
from skills_ls.disk.survey import Survey
from skills_ls.index.snapshot import Plan, Snapshot
from skills_ls.syntax.document import Document

FIRST_SCAN_SECONDS = 30
STILL_SCANNING = f"The first scan for skills is still running after {FIRST_SCAN_SECONDS} s."

_MOST_TREES = 50


class Workspace:
    """Any thread may read `snapshot`, which is frozen, or call `refresh`."""

    def __init__(
        self, inputs: Inputs, environment: Environment | None = None, mapper: Mapper | None = None
    ) -> None:
        self.inputs = inputs
        self.environment = environment or Environment.current()
        self.snapshot = Snapshot()
        self.scans = 0
        self.open_documents: Callable[[], Mapping[str, Document]] = dict
        """What an editor holds, by real path. It is for people, and never for an assistant."""
        self._cache = DiskCache(mapper)
        self._is_survey_void = False
        self._lock = threading.Lock()

    def plan(self) -> Plan:
        return make_plan(self.inputs, self.environment)

    def refresh(
        self,
        paths: Iterable[str] | None = None,
        trees: Collection[str] = (),
        progress: Progress | None = None,
    ) -> Snapshot:
        """Catch up with the settings, `paths` and all below `trees`; by default, with everything.

        The snapshot stays the same object for as long as nothing changes.
        """
        with self._lock:
            plan = self.plan()
            paths = None if paths is None else list(paths)
            must_scan = self._cache.survey.notice(paths or (), trees) or self._is_survey_void
            self._is_survey_void = False
            if paths is None or len(trees) > _MOST_TREES:
                paths = self._cache.real_paths()
            elif trees:
                prefixes = tuple(os.path.join(tree, "") for tree in trees)
                below = (path for path in self._cache.real_paths() if path.startswith(prefixes))
                paths = [*paths, *trees, *below]
            old = self.snapshot
            if self._cache.recheck(paths) or must_scan or plan != old.plan or not self.scans:
                new = scan(plan, self._cache, progress)
                if not new.holds_the_same(old):
                    self.snapshot = new
                self.scans += 1
            return self.snapshot

    def follow_settings(self) -> None:
        """Catch up only if the settings, the trust or the roots have changed."""
        if not self.scans or self.plan() != self.snapshot.plan:
            self.refresh()

    def scan_served(self, progress: Progress | None = None) -> Snapshot:
        """A first snapshot without the library, whose walk of the whole workspace can be long."""
        with self._lock:
            plan = make_plan(self.inputs._replace(library=()), self.environment)
            self.snapshot = scan(plan, self._cache, progress)
            return self.snapshot

    def catch_up(self) -> Snapshot:
        """Look at everything, even the folders of a large workspace that no watch covers."""
        self.forget_survey()
        return self.refresh()

    def forget_survey(self) -> None:
        """Have the next refresh search again the folders of a large workspace that held nothing."""
        with self._lock:
            self._is_survey_void |= bool(self._cache.survey.routes)
            self._cache.survey = Survey()

    def survey(self) -> Survey:
        with self._lock:
            return self._cache.survey.copy()

    def read_paths(self) -> list[str]:
        """The real path of every file and folder that the snapshot was made from."""
        with self._lock:
            return list(self._cache.real_paths())
