"""A link takes the place of a copy, and nothing is lost if it cannot."""

import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from skills_ls.disk import links
from skills_ls.disk.links import replace_with_link
from tests.support.trees import write


@pytest.fixture
def replace(project):
    write(project, {"copy/a.md": "Mine.", "original/a.md": "Theirs.", "backups/older": ""})
    copy, original, backups = (str(project / name) for name in ("copy", "original", "backups"))
    return lambda: Path(replace_with_link(copy, original, None, backups))


def test_the_backup_keeps_a_link_as_a_link(project, replace):
    (project / "copy/link").symlink_to("missing")
    backup = replace()
    assert ((backup / "a.md").read_text(), os.readlink(backup / "link")) == ("Mine.", "missing")
    assert (project / "copy/a.md").read_text() == "Theirs."


@pytest.mark.skipif(sys.platform == "win32", reason="Windows falls back on a junction")
def test_the_copy_stays_where_no_link_can_be_made(project, replace, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError

    monkeypatch.setattr(os, "symlink", refuse)
    with pytest.raises(PermissionError):
        replace()
    assert (project / "copy/a.md").read_text() == "Mine."


@pytest.mark.skipif(sys.platform == "win32", reason="it stands in for Windows")
def test_windows_is_asked_for_a_folders_link_and_then_for_a_junction(project, replace, monkeypatch):
    symlink, asked = os.symlink, []

    def refuse(*_, target_is_directory):
        asked.append(target_is_directory)
        raise PermissionError

    def make_junction(link, folder):
        symlink(folder, link)

    monkeypatch.setattr(os, "symlink", refuse)
    monkeypatch.setattr(links, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(links, "_make_junction", make_junction, raising=False)
    replace()
    assert asked == [True] and (project / "copy/a.md").read_text() == "Theirs."
