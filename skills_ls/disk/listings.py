"""Lists one folder, as far as discovery needs it."""

import os
import sys
from typing import NamedTuple

from skills_ls.disk.files import explain
from skills_ls.spec import limits
from skills_ls.spec.file_names import is_nearly_skill_file
from skills_ls.spec.manifests import MANIFEST_NAMES

_NOTED_NAMES = MANIFEST_NAMES | {"skills", "hooks.json", ".mcp.json"}


class Listing(NamedTuple):
    """As much of a folder as discovery needs."""

    folders: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    skill_file: str | None = None
    """`SKILL.md`, or failing that its name in another letter case."""
    error: str | None = None
    noted: tuple[str, ...] = ()
    """The files whose names say that they may be a manifest or a misplaced skill."""


def list_folder(path: str) -> Listing:
    folders, links, skill_files, noted = [], [], [], []
    holds_skills = path.endswith(f"{os.sep}skills")
    is_environment = False
    try:
        with os.scandir(path) as entries:
            for entry in entries:
                name = entry.name
                if name == limits.VIRTUAL_ENVIRONMENT_MARK:
                    is_environment = not holds_skills
                if name in limits.NEVER_ENTERED and not (holds_skills and _is_skill(entry)):
                    continue
                if is_link(entry):
                    links.append(name)
                elif entry.is_dir():
                    folders.append(sys.intern(name))
                    continue
                if limits.is_skill_file(name):
                    skill_files.append(sys.intern(name))
                elif holds_skills or name in _NOTED_NAMES or is_nearly_skill_file(name):
                    noted.append(name)
    except OSError as error:
        return Listing(error=explain(error))
    if is_environment:
        folders, links = (
            [name for name in names if name not in limits.VIRTUAL_ENVIRONMENT_FOLDERS]
            for names in (folders, links)
        )
    exact = limits.SKILL_FILE in skill_files
    skill_file = limits.SKILL_FILE if exact else min(skill_files, default=None)
    return Listing(
        tuple(sorted(folders)),
        tuple(sorted(links)),
        skill_file,
        noted=tuple(sorted(set(noted) - set(links))),
    )


def _is_skill(folder: os.DirEntry[str]) -> bool:
    return os.path.lexists(os.path.join(folder, limits.SKILL_FILE))


def is_link(entry: os.DirEntry[str]) -> bool:
    """Windows junctions count, as installers link skills with them."""
    if sys.platform == "win32" and entry.stat(follow_symlinks=False).st_reparse_tag == 0xA0000003:
        return True
    return entry.is_symlink()
