"""Lets a command take `.zip` and `.skill` archives for paths."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from skills_ls.cli.arguments import UsageError
from skills_ls.cli.paths import foreign_link
from skills_ls.cli.terminal import complain
from skills_ls.config.settings import ArchiveSource
from skills_ls.disk.environment import Environment
from skills_ls.disk.fetching.archive import open_archive
from skills_ls.disk.fetching.unpack import unpack
from skills_ls.disk.files import read_document
from skills_ls.disk.inputs import Inputs
from skills_ls.disk.sources import SourceError
from skills_ls.spec.limits import SKILL_FILE, is_skill_file
from skills_ls.spec.names import is_valid_name
from skills_ls.text.paths import is_within


class Unpacked(NamedTuple):
    paths: list[str]
    """As given, with a temporary folder in place of each archive."""
    archives: dict[str, str]
    """Each archive's absolute path, by that folder."""

    @property
    def projects(self) -> tuple[str, ...]:
        """Empty folders around the archives, so that no settings inside one are obeyed."""
        return tuple(map(os.path.dirname, self.archives))

    def original(self, path: str) -> str:
        """A file in an archive is named as if the archive were a folder."""
        for folder, archive in self.archives.items():
            if is_within(path, folder):
                return archive + path[len(folder) :]
        return path


@contextmanager
def unpacked(written: Sequence[str], inputs: Inputs) -> Iterator[Unpacked]:
    if not any(map(is_archive, written)):
        yield Unpacked(list(written), {})
        return
    result = Unpacked([], {})
    with tempfile.TemporaryDirectory(prefix="skills-ls-") as scratch:
        for number, path in enumerate(written):
            if is_archive(path):
                archive = os.path.abspath(path)
                if foreign_link(archive, inputs, Environment.current()):
                    raise UsageError(f"{path} is reached by a link that leaves its project")
                path = _unpack(path, os.path.join(os.path.realpath(scratch), str(number)))
                result.archives[path] = archive
            result.paths.append(path)
        yield result


def is_archive(path: str) -> bool:
    return path.lower().endswith((".zip", ".skill")) and os.path.isfile(path)


def _unpack(archive: str, parent: str) -> str:
    folder = os.path.join(parent, "archive")
    try:
        with open_archive(ArchiveSource(archive)) as contents:
            left_out, _ = unpack(contents.entries, folder, lambda _: None, for_review=True)
    except SourceError as error:
        raise UsageError(f"{archive} is refused: {error}") from error
    if left_out:  # another extractor may write it, and so install what was never looked at
        entry, why = left_out[0]
        raise UsageError(f"{archive} is refused: {entry} cannot be unpacked, as {why}")
    if contents.has_backslashes:
        problem = "has backslashes in its names, which claude.ai is reported to refuse"
        complain(f"{archive} {problem}; make it with `skills-ls pack`", "warning")
    if not any(is_skill_file(name) for _, _, names in os.walk(folder) for name in names):
        raise UsageError(f"{archive} holds no {SKILL_FILE}")
    # Marks the top of a repository, so that nothing above it is taken for the skill's project.
    os.mkdir(os.path.join(parent, ".git"))
    # With no folder of its own in the archive, a skill is installed under its name.
    name = read_document(os.path.join(folder, SKILL_FILE)).field("name")
    if name and is_valid_name(name):
        os.rename(folder, folder := os.path.join(parent, name))
    return folder
