"""Which files go into an archive, by what only git and the disk can tell."""

import os
import zipfile
from collections.abc import Mapping
from typing import NamedTuple

from skills_ls.disk.ignored import ignored_by_git
from skills_ls.disk.repository import up_to_repository
from skills_ls.disk.sources import SourceError
from skills_ls.index.checked import CheckedSkill
from skills_ls.index.shipping import shipment_of
from skills_ls.spec.limits import is_skill_file
from skills_ls.text.words import composed


class Selection(NamedTuple):
    files: list[str]
    """From the skill's folder, without the skill file itself."""
    left_out: dict[str, str]
    """Why, by path."""
    kept_though_ignored: list[str]
    """Git ignores these, but the skill refers to them."""


def select_files(skill: CheckedSkill, name: str, variables: Mapping[str, str]) -> Selection:
    """Raises OSError."""
    files, left_out = shipment_of(skill)
    ignored = _ignored(skill, files, variables)
    referred_to = {reference.path for reference in skill.references}
    for file in files:
        if is_packed_skill(skill.bundle.absolute(file), name):
            left_out[file] = "an older archive of this skill"
        elif file in ignored and composed(file) not in referred_to:
            left_out[file] = "git ignores it, and the skill does not refer to it"
    kept = [file for file in files if file not in left_out]
    return Selection(kept, left_out, [file for file in kept if file in ignored])


def is_packed_skill(path: str, name: str) -> bool:
    """Whether it is a zip that holds the skill of that name, and nothing else."""
    if not os.path.isfile(path):
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            entries = [entry.partition("/") for entry in archive.namelist()]
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return False
    is_alone = all(folder == composed(name) for folder, _, _ in entries)
    return is_alone and any(is_skill_file(inner) for _, _, inner in entries)


def _ignored(skill: CheckedSkill, files: list[str], variables: Mapping[str, str]) -> set[str]:
    directory, absolute = skill.bundle.directory, skill.bundle.absolute
    repository = up_to_repository(directory)
    if not repository and not any(os.path.basename(file) == ".gitignore" for file in files):
        return set()
    # A link is packed as the file that it leads to.
    routes = {file: {absolute(file), os.path.realpath(absolute(file))} for file in files}
    skill_file = absolute(os.path.basename(skill.path))
    paths = {skill_file}.union(*routes.values())
    try:
        ignored = ignored_by_git(repository[-1] if repository else directory, paths, variables)
        if skill_file in ignored:  # as all of `.claude/` may be, which tells no file from another
            ignored = ignored_by_git(directory, paths, variables)
    except SourceError as error:
        raise OSError(f"it is not known which files git ignores: {error}") from error
    return {file for file in files if not routes[file].isdisjoint(ignored)}
