"""Runs the program in a fork of the test process, which has done its imports already.

A fork is a process with its own streams, folder, environment and exit status, and it starts in a
tenth of the time. Only Linux forks safely. Set `SKILLS_FRESH=1`, or use the fixture
`fresh_processes`, to start a new interpreter each time.
"""

import functools
import gc
import importlib
import logging
import os
import pkgutil
import signal
import sys
import tempfile
import threading
import time
import traceback

import skills_ls
from skills_ls.cli.main import main
from skills_ls.rules.registry import all_rules
from tests.support.head_start import HeadStart

READ_AS_PYTHON_STARTS = ("LANG", "LC_", "PYTHON")
NOT_IMPORTED = ("skills_ls.__main__", "skills_ls.disk.windows", "skills_ls.mcp")


def in_a_fork(*args, env=None, first=lambda: None):
    """Options for `Popen` that run `skills-ls ARGS` in a fork, or none if it must start afresh.

    The fork calls `first` before the program.
    """
    env = env or {}
    if not can_fork() or any(name.startswith(READ_AS_PYTHON_STARTS) for name in env):
        return {}
    import_the_program()
    return {"preexec_fn": lambda: _run_and_exit(args, env, first), "restore_signals": False}


@functools.cache
def import_the_program():
    for module in pkgutil.walk_packages(skills_ls.__path__, "skills_ls."):
        if not module.name.startswith(NOT_IMPORTED):
            importlib.import_module(module.name)
    all_rules()
    _head_start()


_head_start = functools.cache(HeadStart)


def can_fork():
    in_a_test = "PYTEST_CURRENT_TEST" in os.environ  # a benchmark must time the whole start
    wanted = sys.platform == "linux" and in_a_test and not os.environ.get("SKILLS_FRESH")
    return wanted and not _program_runs_in_a_thread()


def _program_runs_in_a_thread():
    """Such a thread may hold a lock, which in the fork nobody would release."""
    return any(
        frame.f_globals.get("__name__", "").startswith("skills_ls")
        for thread, top in sys._current_frames().items()
        if thread != threading.get_ident()
        for frame, _ in traceback.walk_stack(top)
    )


def _run_and_exit(args, env, first):
    """`Popen` calls this when the streams and the folder are set. It never gets to `exec`."""
    status = 1
    try:
        _forget_pytest()
        _set_variables(env)
        sys.argv = ["skills-ls", *args]
        _head_start().take()
        first()
        status = main()
    except SystemExit as ending:
        status = ending.code or 0
    except BaseException:
        traceback.print_exc()
    finally:
        try:
            sys.stdout.flush()
            sys.stderr.flush()
        finally:
            os._exit(status)


def _set_variables(env):
    os.environ.update(env)
    time.tzset()
    tempfile.tempdir = None  # so that it is looked up again


def _forget_pytest():
    gc.freeze()  # a collected file of the test would close a descriptor that is ours by then
    gc.enable()
    os.closerange(3, os.sysconf("SC_OPEN_MAX"))  # `Popen` waits until one of them closes
    _kept_streams.extend([sys.stdin, sys.stdout, sys.stderr])
    sys.stdin = os.fdopen(0, encoding="utf-8", closefd=False)
    sys.stdout = os.fdopen(1, "w", encoding="utf-8", closefd=False)
    sys.stderr = os.fdopen(2, "w", encoding="utf-8", closefd=False, buffering=1)
    _kept_streams.extend([sys.stdin, sys.stdout, sys.stderr])
    sys.unraisablehook, threading.excepthook = sys.__unraisablehook__, threading.__excepthook__
    signal.signal(signal.SIGINT, signal.default_int_handler)
    logging.root.handlers.clear()


_kept_streams = []
"""A stream that is replaced would flush and close as it is freed."""
