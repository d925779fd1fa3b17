"""A repository's files as they were at some revision, and what has changed since."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial

from skills_ls.disk.fetching.contents import FetchedFile
from skills_ls.disk.fetching.git import files_in
from skills_ls.disk.fetching.git_program import Git, ask_git, git_output
from skills_ls.disk.fetching.unpack import unpack
from skills_ls.disk.git_record import GitRecord
from skills_ls.disk.sources import SourceError


class UnknownRevision(SourceError):
    pass


@contextmanager
def copy_at(
    repository: str, revision: str, variables: Mapping[str, str], *, may_lack_texts: bool = False
) -> Iterator[str]:
    """A temporary copy, made with no checkout, so no hook or filter runs. Raises SourceError.

    It is a repository whose history ends at the revision, with none of the original's settings.
    With `may_lack_texts`, a file that a partial clone never fetched is empty in it.
    """
    commit = _commit(repository, revision, variables)
    with tempfile.TemporaryDirectory(prefix="skills-ls-") as scratch:
        parent = os.path.join(os.path.realpath(scratch), "files")
        copy = os.path.join(parent, os.path.basename(repository) or "copy")
        git_folder = os.path.join(scratch, "git")
        try:
            git = _borrowing(repository, commit, git_folder, variables)
            with files_in(git, commit) as files:
                unpack(map(_or_empty, files) if may_lack_texts else files, copy, lambda _: None)
        except SourceError as error:
            if _is_partial(repository, variables):
                raise SourceError("this partial clone lacks its files; use a full one") from error
            raise
        os.rename(git_folder, os.path.join(copy, ".git"))
        yield copy


def _borrowing(repository: str, commit: str, folder: str, variables: Mapping[str, str]) -> Git:
    """A new git folder at the commit, which reads the repository's objects where they lie."""
    question = ("--show-object-format", "--git-path", "objects", "--git-path", "shallow")
    answer = git_output(repository, "rev-parse", *question, given=variables)
    hashes, objects, shallow = map(os.fsdecode, answer.splitlines()[:3])
    os.mkdir(folder)
    git = Git(repository, folder, variables, lambda _: None)
    git.run("init", "--quiet", "--bare", "--template=", f"--object-format={hashes}")
    with open(os.path.join(folder, "objects", "info", "alternates"), "wb") as alternates:
        alternates.write(os.fsencode(os.path.join(repository, objects)) + b"\n")
    with suppress(OSError):  # only a shallow clone has the file
        shutil.copyfile(os.path.join(repository, shallow), os.path.join(folder, "shallow"))
    git.run("update-ref", "--no-deref", "HEAD", commit)
    return git


def _or_empty(file: FetchedFile) -> FetchedFile:
    return file._replace(chunks=partial(_chunks_if_any, file))


def _chunks_if_any(file: FetchedFile) -> Iterator[bytes]:
    with suppress(SourceError):
        yield from file.chunks()


def _commit(repository: str, revision: str, variables: Mapping[str, str]) -> str:
    question = ("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
    done = ask_git(os.path.join(repository, ".git"), repository, *question, given=variables)
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip()
        raise UnknownRevision(said or "there is no such revision; is it fetched?")
    return done.stdout.decode().strip()


def _is_partial(repository: str, variables: Mapping[str, str]) -> bool:
    question = ("config", "--get-regexp", r"^remote\..*\.promisor$")
    done = ask_git(os.path.join(repository, ".git"), repository, *question, given=variables)
    return done.returncode == 0


def renames_since(repository: str, revision: str, variables: Mapping[str, str]) -> dict[str, str]:
    """The absolute path that each moved file has in the index, by the one that it had."""
    commit = _commit(repository, revision, variables)
    renames = GitRecord(repository, variables).renames_since(commit).items()
    return {_absolute(repository, old): _absolute(repository, new) for old, new in renames}


def visible_files(repository: str, variables: Mapping[str, str]) -> list[str]:
    """The absolute path of each file that git tracks, or would if it were added."""
    question = ("ls-files", "-z", "--cached", "--others", "--exclude-standard")
    names = git_output(repository, *question, given=variables).split(b"\0")[:-1]
    return [_absolute(repository, os.fsdecode(name)) for name in names]


def _absolute(repository: str, path: str) -> str:
    return os.path.join(repository, os.path.normpath(path))
