"""Makes a link to a skill's folder."""

import errno
import os
import shutil
import sys
import tempfile
from contextlib import suppress

from skills_ls.text.paths import is_within

if sys.platform == "win32":
    from _winapi import CreateJunction

    def _make_junction(link: str, folder: str) -> None:
        try:
            CreateJunction(folder, link)
        except FileExistsError:
            raise
        except OSError:
            # It makes an empty folder first, and leaves it on a drive that has no junctions.
            with suppress(OSError):
                os.rmdir(link)
            raise


def make_link(link: str, folder: str, project: str | None = None) -> None:
    """Never replaces what is at `link`. Raises OSError.

    A link that stays within `project` is relative, so that it holds in every clone.
    """
    os.makedirs(os.path.dirname(link), exist_ok=True)
    # A relative link starts from where its parent really is.
    parent = os.path.realpath(os.path.dirname(link))
    stays_within = project and is_within(parent, project) and is_within(folder, project)
    target = os.path.relpath(folder, parent) if stays_within else folder
    if os.path.lexists(link):  # Windows would say first that the rights are lacking
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), link)
    try:
        os.symlink(target, link, target_is_directory=True)
    except FileExistsError:
        raise
    except OSError:
        if sys.platform == "win32":  # a link needs rights there, and a junction does not
            _make_junction(link, folder)
        else:
            raise
    if not is_folder_link(link):  # Wine reports success, and makes nothing
        raise OSError(errno.ENOTSUP, "This system makes no links")


def is_folder_link(path: str) -> bool:
    """A symbolic link or a junction."""
    try:
        return bool(os.readlink(path))
    except (OSError, ValueError):
        return False


def remove_link(link: str) -> None:
    """Never what it leads to. Raises OSError."""
    if not is_folder_link(link):
        raise OSError(errno.EINVAL, "It is not a link")
    os.unlink(link)


def replace_with_link(copy: str, folder: str, project: str | None, backups: str) -> str:
    """Puts a link to `folder` in place of `copy`, and returns where in `backups` that now lies.

    Raises OSError. If no link can be made, the copy stays where it was.
    """
    name = os.path.basename(copy)
    os.makedirs(backups, exist_ok=True)
    holder = tempfile.mkdtemp(prefix=f"{name}-", dir=backups)
    backup = os.path.join(holder, name)
    shutil.copytree(copy, backup, symlinks=True)
    # The backup may be on another drive. A rename beside the copy can be undone whole.
    aside = os.path.join(os.path.dirname(copy), f".{os.path.basename(holder)}.tmp")
    os.rename(copy, aside)
    try:
        make_link(copy, folder, project)
    except OSError:
        os.rename(aside, copy)
        raise
    with suppress(OSError):
        shutil.rmtree(aside)
    return backup
