"""Things that a user's machine may lack, and CI may not."""

import os

import pytest


def require(found, what):
    """Return `found`; without it, skip the test, or fail it in CI."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return found
