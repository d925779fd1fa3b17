"""Keeps a bug in one rule, or on one file, from stopping the rest."""

import os
from types import TracebackType


class guarded:
    """Logs an exception and goes on. Under SKILLS_LS_RAISE, as in the tests, it lets it through."""

    __slots__ = ("_what",)

    def __init__(self, *what: str) -> None:
        self._what = what

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, _: TracebackType | None) -> bool:
        if not isinstance(error, Exception) or os.environ.get("SKILLS_LS_RAISE"):
            return False
        import logging  # slow to import, and needed only now

        logging.getLogger("skills_ls").error("internal error in %r", self._what, exc_info=error)
        return True
