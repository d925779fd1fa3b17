"""A repository's files as they were at some revision."""

import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from skills_ls.config.settings import GitSource
from skills_ls.disk.fetching.git import open_repository
from skills_ls.disk.fetching.git_program import ask_git
from skills_ls.disk.fetching.unpack import unpack
from skills_ls.disk.sources import SourceError


@contextmanager
def copy_at(repository: str, revision: str, variables: Mapping[str, str]) -> Iterator[str]:
    """A temporary copy, made with no checkout, so no hook or filter runs. Raises SourceError."""
    source = GitSource(repository, _commit(repository, revision, variables))
    with tempfile.TemporaryDirectory(prefix="skills-ls-") as scratch:
        copy = os.path.join(os.path.realpath(scratch), os.path.basename(repository) or "copy")
        objects = os.path.join(scratch, ".git")
        try:
            with open_repository(source, objects, variables, lambda _: None) as contents:
                unpack(contents.entries, copy, lambda _: None)
        except SourceError as error:
            if _is_partial(repository, variables):
                raise SourceError("this partial clone lacks its files; use a full one") from error
            raise
        yield copy


def _commit(repository: str, revision: str, variables: Mapping[str, str]) -> str:
    question = ("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
    done = ask_git(os.path.join(repository, ".git"), repository, *question, given=variables)
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip()
        raise SourceError(said or "there is no such revision; is it fetched?")
    return done.stdout.decode().strip()


def _is_partial(repository: str, variables: Mapping[str, str]) -> bool:
    question = ("config", "--get-regexp", r"^remote\..*\.promisor$")
    done = ask_git(os.path.join(repository, ".git"), repository, *question, given=variables)
    return done.returncode == 0
