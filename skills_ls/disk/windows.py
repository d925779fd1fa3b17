"""What Python lacks for processes on Windows. Import it only there."""

import ctypes
import struct
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes.wintypes import HANDLE

assert sys.platform == "win32"

_SYNCHRONIZE, _SET_QUOTA_AND_TERMINATE = 0x100000, 0x101
_WAIT_TIMEOUT = 0x102
_EXTENDED_LIMITS, _KILL_ON_JOB_CLOSE = 9, 0x2000
# JOBOBJECT_EXTENDED_LIMIT_INFORMATION, with all zero but its `LimitFlags`.
_LIMITS = struct.pack(f"16xI{124 if sys.maxsize > 2**32 else 92}x", _KILL_ON_JOB_CLOSE)

_kernel = ctypes.WinDLL("kernel32")
_kernel.OpenProcess.restype = _kernel.CreateJobObjectW.restype = HANDLE


def is_running(process: int) -> bool:
    with _closing(_kernel.OpenProcess(_SYNCHRONIZE, False, process)) as handle:
        return bool(_kernel.WaitForSingleObject(handle, 0) == _WAIT_TIMEOUT)


@contextmanager
def in_a_job(process: int) -> Iterator[None]:
    """Windows ends the process and its children when the block ends or this process dies."""
    with _closing(_kernel.CreateJobObjectW(None, None)) as job:
        _kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, _LIMITS, len(_LIMITS))
        with _closing(_kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, process)) as handle:
            _kernel.AssignProcessToJobObject(job, handle)
        yield


@contextmanager
def _closing(number: int | None) -> Iterator[HANDLE]:
    try:
        yield HANDLE(number)
    finally:
        _kernel.CloseHandle(HANDLE(number))
