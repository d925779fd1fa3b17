"""A repository's files as they were at some revision."""

import os
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from skills_ls.config.settings import GitSource
from skills_ls.disk.fetching.git import open_repository
from skills_ls.disk.fetching.git_program import find_git
from skills_ls.disk.fetching.unpack import unpack
from skills_ls.disk.sources import SourceError


@contextmanager
def copy_at(repository: str, revision: str, variables: Mapping[str, str]) -> Iterator[str]:
    """A temporary copy, made with no checkout, so no hook or filter runs. Raises SourceError."""
    git = find_git(variables)
    source = GitSource(repository, _commit(git, repository, revision))
    with tempfile.TemporaryDirectory(prefix="skills-ls-") as scratch:
        copy = os.path.join(os.path.realpath(scratch), os.path.basename(repository) or "copy")
        objects = os.path.join(scratch, ".git")
        try:
            with open_repository(source, objects, variables, lambda _: None) as contents:
                unpack(contents.entries, copy, lambda _: None)
        except SourceError as error:
            if _is_partial(git, repository):
                raise SourceError("this partial clone lacks its files; use a full one") from error
            raise
        yield copy


def _commit(git: str, repository: str, revision: str) -> str:
    command = [git, "-C", repository, "rev-parse", "--verify", "--quiet", "--end-of-options"]
    done = subprocess.run([*command, f"{revision}^{{commit}}"], capture_output=True, text=True)
    if done.returncode:
        raise SourceError(done.stderr.strip() or "there is no such revision; is it fetched?")
    return done.stdout.strip()


def _is_partial(git: str, repository: str) -> bool:
    command = [git, "-C", repository, "config", "--get-regexp", r"^remote\..*\.promisor$"]
    return subprocess.run(command, capture_output=True).returncode == 0
