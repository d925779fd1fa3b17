"""Things that a user's machine may lack, and CI may not; and what a system never has."""

import os
import sys
import tempfile
from contextlib import suppress
from functools import cache

import pytest

WINDOWS = os.name == "nt"


def require(found, what):
    """Return `found`; without it, skip the test, or fail it in CI."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return found


def not_on_windows(limit):
    return pytest.mark.skipif(WINDOWS, reason=f"Windows {limit}")


def only_on_linux(need):
    return pytest.mark.skipif(sys.platform != "linux", reason=f"needs {need}")


@cache
def can_link():
    """Windows needs Developer Mode for it. Wine 8 reports success, and makes nothing."""
    with tempfile.TemporaryDirectory() as folder, suppress(OSError):
        os.symlink("target", link := os.path.join(folder, "link"))
        return os.path.islink(link)
    return False
