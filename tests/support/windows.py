"""What other programs do on Windows."""

import os
import time
from contextlib import contextmanager, suppress
from urllib.parse import quote

import pytest

from tests.support.trees import ROOT

SHARE_NOTHING, SHARE_READING = 0, 1


@contextmanager
def held_open(file, sharing):
    """As a word processor, a backup program or a virus scanner holds a file."""
    import _winapi as api

    handle = api.CreateFile(str(file), api.GENERIC_READ, sharing, 0, api.OPEN_EXISTING, 0, 0)
    try:
        yield
    finally:
        api.CloseHandle(handle)


def as_vs_code_spells(path):
    """`file:///c%3A/…`"""
    spelt = path.as_posix()
    return f"file:///{quote(spelt[0].lower() + spelt[1:])}"


def demo_on_another_drive_than(folder):
    if os.path.splitdrive(folder)[0] == ROOT.drive:
        pytest.skip("the checkout and the temporary folder are on one drive")
    return ROOT / "fixtures" / "demo"


def crlf(text):
    return text.replace("\n", "\r\n")


def rename_patiently(old, new):
    """Windows refuses while a server reads below the folder, which lasts only a moment."""
    for _ in range(100):
        with suppress(PermissionError):
            return old.rename(new)
        time.sleep(0.05)
    return old.rename(new)
