"""Keeps a bug in one rule, or on one file, from stopping the rest."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def guarded(*what: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        log_bug(error, *what)


def log_bug(error: Exception, *what: str) -> None:
    """Under SKILLS_LS_RAISE, as in the tests, it raises the error instead."""
    if os.environ.get("SKILLS_LS_RAISE"):
        raise error
    logging.getLogger("skills_ls").error("internal error in %r", what, exc_info=error)
