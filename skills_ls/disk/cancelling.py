"""Lets a long job on another thread end early, once nobody waits for its result."""

from collections.abc import Callable
from contextvars import ContextVar
from threading import Event
from typing import TypeVar

Result = TypeVar("Result")

_signal = ContextVar[Event | None]("cancelled", default=None)


class Cancelled(BaseException):
    """No `Exception`, so that the guards around rules let it pass."""


def run_until(cancelled: Event, job: Callable[[], Result]) -> Result:
    token = _signal.set(cancelled)
    try:
        return job()
    finally:
        _signal.reset(token)


def stop_if_cancelled() -> None:
    """Call it where a job reads its next file."""
    if (cancelled := _signal.get()) and cancelled.is_set():
        raise Cancelled
