"""Reads one commit through the `git` program.

Nothing is checked out: files come straight from the objects, so no hook, filter or attribute acts.
"""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import IO, Any, cast

from skills_ls.config.settings import GitSource
from skills_ls.disk.fetching.contents import CHUNK_BYTES, Contents, FetchedFile, Report
from skills_ls.disk.fetching.git_program import Git, StalledError
from skills_ls.disk.sources import SourceError

_FETCHED = "refs/fetched"
_NOT_A_REF = re.compile(r"^[-+]|[\s:*?\[^~\\]")
_COMMIT = re.compile(r"[0-9a-fA-F]{4,64}")
_OTHER_HASHES = re.compile("mismatched algorithms|does not support .*object format")
_KINDS: Mapping[bytes, Any] = {
    b"040000": "folder",
    b"100755": "executable",
    b"120000": "link",
    b"160000": "submodule",
}


@contextmanager
def open_repository(
    source: GitSource, scratch: str, variables: Mapping[str, str], report: Report
) -> Iterator[Contents]:
    """Fetch into the new folder `scratch`, which the caller clears."""
    if source.git.startswith("-"):
        raise SourceError("a URL cannot begin with `-`")
    if _NOT_A_REF.search(source.ref or ""):
        raise SourceError("its `ref` must be the name of a branch or tag, or a commit")
    git = Git(source.git, scratch, variables, report)
    try:
        commit = _fetch_anew(git, source, scratch, hashes="sha1")
    except SourceError as error:
        if not _OTHER_HASHES.search(str(error)):
            raise
        commit = _fetch_anew(git, source, scratch, hashes="sha256")
    tree = f"{commit}:{source.path}"
    if git.answer("cat-file", "-t", tree) != "tree":
        raise SourceError(f"it has no folder {source.path}")
    with files_in(git, tree) as files:
        yield Contents(commit, files)


@contextmanager
def files_in(git: Git, tree: str) -> Iterator[Iterator[FetchedFile]]:
    with (
        git.start("ls-tree", "-r", "-t", "-l", "-z", tree) as listing,
        git.start("cat-file", "--batch", stdin=subprocess.PIPE) as objects,
    ):
        yield _entries(listing, objects)


def _fetch_anew(git: Git, source: GitSource, scratch: str, hashes: str) -> str:
    shutil.rmtree(scratch, ignore_errors=True)
    os.mkdir(scratch)
    git.run("init", "--quiet", "--bare", "--template=", f"--object-format={hashes}")
    fetch = ("fetch", "--progress", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head")
    ref, fetched = source.ref or "HEAD", _FETCHED
    git.report("connecting")
    try:
        git.run(*fetch, "--depth=1", "--", source.git, f"{ref}:{_FETCHED}")
    except StalledError:
        raise
    except SourceError as error:
        if _COMMIT.fullmatch(ref):
            # No server knows a commit by a short name, and some give out only branches and tags.
            everything = ("refs/heads/*:refs/heads/*", "refs/tags/*:refs/tags/*")
            git.run(*fetch, "--", source.git, *everything)
            fetched = ref
        elif "shallow" in str(error):  # this server can only give the whole history
            git.run(*fetch, "--", source.git, f"{ref}:{_FETCHED}")
        else:
            raise
    if commit := git.answer("rev-parse", "--verify", f"{fetched}^{{commit}}"):
        return commit
    raise SourceError(f"it has no commit {ref}")


def _entries(
    listing: subprocess.Popen[bytes], objects: subprocess.Popen[bytes]
) -> Iterator[FetchedFile]:
    """Read as they come, since a small repository can list without end."""
    stream, rest = cast("IO[bytes]", listing.stdout), b""
    while chunk := stream.read(CHUNK_BYTES):
        *lines, rest = (rest + chunk).split(b"\0")
        for line in lines:
            header, _, name = line.partition(b"\t")
            mode, _, id, written_size = header.split()
            size = int(written_size) if written_size.isdigit() else 0
            chunks = partial(_chunks, objects, id, size)
            yield FetchedFile(name.decode(errors="replace"), _KINDS.get(mode, "file"), size, chunks)
    if listing.wait():
        raise SourceError("git could not list its files")


def _chunks(objects: subprocess.Popen[bytes], id: bytes, size: int) -> Iterator[bytes]:
    requests, replies = cast("IO[bytes]", objects.stdin), cast("IO[bytes]", objects.stdout)
    requests.write(id + b"\n")
    requests.flush()
    is_found = replies.readline() == b"%s blob %d\n" % (id, size)
    while is_found and (chunk := replies.read(min(size, CHUNK_BYTES))):
        size -= len(chunk)
        yield chunk
    if not is_found or replies.read(1) != b"\n":
        raise SourceError("git could not read one of its files")
