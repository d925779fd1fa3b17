"""A pytest plugin that collects once, and then forks for each mutant.

`mutmut run` would start pytest for each, and run every test that enters the function. Here a mutant
meets only the tests that run its line, including those that do so in a fork of the program.
"""

import gc
import mmap
import os
import resource
import signal
import sys
import threading
import time
from collections import Counter, defaultdict
from contextlib import suppress

import pytest
from _pytest.runner import runtestprotocol

from tests.mutants.making import mutants_of
from tests.support.forks import import_the_program

MEMORY_LIMIT = 4 << 30


class Trial:
    def __init__(self, files, scratch, skipped):
        self.files, self.scratch, self.skipped = files, scratch, skipped
        self.outcomes = {}
        """By a mutant's name: `killed`, `timed out`, `survived`, `skipped` or `not run`."""
        self._log = scratch / "lines"
        self._tests_by_line = defaultdict(set)
        self._seconds = {}
        self._current = mmap.mmap(-1, 4)
        """The number of the test that the fork has come to."""

    def pytest_runtestloop(self, session):
        self._tests = session.items
        import_the_program()
        gc.unfreeze()  # or the functions could not be found
        mutants = [mutant for file in self.files for mutant in mutants_of(file)]
        gc.freeze()
        self.outcomes = {mutant.name: "not run" for mutant in mutants}
        self._learn_which_tests_run_which_lines()
        self._check_that_the_tests_pass_together()
        kills = defaultdict(Counter)
        for mutant in mutants:
            outcome = self._try(mutant, kills[mutant.function])
            self.outcomes[mutant.name] = outcome
            if outcome == "timed out":  # on a busy machine, that may be no fault of the mutant
                print(f"{outcome}: {mutant.name}", flush=True)
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call):
        if call.excinfo and not call.excinfo.errisinstance(pytest.skip.Exception):
            os._exit(1)  # a report would take longer than the test

    def _try(self, mutant, kills):
        if mutant.name in self.skipped:
            return "skipped"
        file = mutant.code.co_filename
        tests = set().union(*(self._tests_by_line[file, line] for line in mutant.lines))
        likeliest_first = sorted(tests, key=lambda test: (-kills[test], self._seconds[test]))

        def work():
            mutant.function.__code__ = mutant.code
            self._run_in_turn(likeliest_first)

        if (status := self._in_a_fork(work)) == 0:
            return "survived"
        kills[int.from_bytes(self._current[:])] += 1
        return "timed out" if status == -signal.SIGALRM else "killed"

    def _learn_which_tests_run_which_lines(self):
        self._log.write_text("")
        for test, item in enumerate(self._tests):
            start = time.monotonic()
            if self._in_a_fork(lambda test=test: self._trace(test)) != 0:
                pytest.exit(f"{item.nodeid} fails without a mutant", returncode=1)
            self._seconds[test] = time.monotonic() - start
        for row in self._log.read_text().splitlines():
            test, line, file = row.split(" ", 2)
            self._tests_by_line[file, int(line)].add(int(test))

    def _check_that_the_tests_pass_together(self):
        """A test that fails after another in one process would seem to kill every mutant."""
        quickest_first = sorted(self._seconds, key=self._seconds.get)
        if self._in_a_fork(lambda: self._run_in_turn(quickest_first)) != 0:
            item = self._tests[int.from_bytes(self._current[:])]
            pytest.exit(f"{item.nodeid} fails after other tests, without a mutant", returncode=1)

    def _trace(self, test):
        """Each line is logged as it runs, since a fork of the program ends without notice."""
        files, seen = set(map(str, self.files)), set()

        def on_line(frame, *_):
            if (place := (frame.f_lineno, frame.f_code.co_filename)) not in seen and place[0]:
                seen.add(place)
                with open(self._log, "a") as log:
                    print(test, *place, file=log)
            return on_line

        def on_call(frame, *_):
            return on_line if frame.f_code.co_filename in files else None

        threading.settrace(on_call)
        sys.settrace(on_call)
        self._run(test, patience=60)

    def _run_in_turn(self, tests):
        for test in tests:
            self._run(test, patience=4 + 5 * self._seconds[test])

    def _run(self, test, patience):
        self._current[:] = test.to_bytes(4)
        signal.setitimer(signal.ITIMER_REAL, patience)
        runtestprotocol(self._tests[test], log=False)

    def _in_a_fork(self, work):
        """The fork's exit status. Whatever it started ends with it."""
        if (process := os.fork()) == 0:
            try:
                os.setpgid(0, 0)
                os.chdir(self.scratch)
                resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT, MEMORY_LIMIT))
                for stream in (1, 2):
                    os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
                work()
                os._exit(0)
            finally:
                os._exit(1)
        try:
            return os.waitstatus_to_exitcode(os.waitpid(process, 0)[1])
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process, signal.SIGKILL)
