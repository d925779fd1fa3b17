"""Reads one commit through the `git` program.

Nothing is checked out: files come straight from the objects, so no hook, filter or attribute acts.
"""

import os
import re
import shutil
import subprocess
import sys
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from io import TextIOWrapper
from typing import IO, Any, cast

from skills_ls.config.settings import GitSource
from skills_ls.disk.credentials import has_password, redact
from skills_ls.disk.fetching.contents import CHUNK_BYTES, Contents, Entry, Report
from skills_ls.disk.sources import SourceError

_FETCHED = "refs/fetched"
_NOT_A_REF = re.compile(r"^[-+]|[\s:*?\[^~\\]")
_COMMIT = re.compile(r"[0-9a-fA-F]{4,64}")
_PROGRESS = re.compile(r"(?:remote: )?(\w+ (?:objects|deltas): +\d+%?)")
_SETTINGS = (
    *("-c", f"core.hooksPath={os.devnull}"),
    *("-c", "protocol.ext.allow=never"),
    *("-c", "gc.auto=0"),
    *("-c", "maintenance.auto=false"),
)
# Git sets these for a hook, which may be what runs us. They would redirect our commands.
_OF_ANOTHER_REPOSITORY = re.compile(
    "GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|NAMESPACE|SHALLOW_FILE|QUARANTINE_PATH"
    "|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES)"
)
_GIVE_UP_ON_A_STALL = {"GIT_HTTP_LOW_SPEED_LIMIT": "1", "GIT_HTTP_LOW_SPEED_TIME": "120"}
_NEVER_PROMPT = {
    "GIT_TERMINAL_PROMPT": "0",
    "GCM_INTERACTIVE": "never",
    "SSH_ASKPASS": "false",
    "SSH_ASKPASS_REQUIRE": "force",
}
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
    git = _Git(source.git, scratch, variables, report)
    os.mkdir(scratch)
    git.run("init", "--quiet", "--bare", "--template=")
    commit = _fetch(git, source)
    tree = f"{commit}:{source.path}"
    if git.answer("cat-file", "-t", tree) != "tree":
        raise SourceError(f"it has no folder {source.path}")
    with (
        git.start("ls-tree", "-r", "-t", "-l", "-z", tree) as listing,
        git.start("cat-file", "--batch", stdin=subprocess.PIPE) as objects,
    ):
        yield Contents(commit, _entries(listing, objects))


def _fetch(git: "_Git", source: GitSource) -> str:
    fetch = ("fetch", "--progress", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head")
    ref, fetched = source.ref or "HEAD", _FETCHED
    git.report("connecting")
    try:
        git.run(*fetch, "--depth=1", "--", source.git, f"{ref}:{_FETCHED}")
    except SourceError:
        if not _COMMIT.fullmatch(ref):
            raise
        # No server knows a commit by a short name, and some give out only branches and tags.
        git.run(*fetch, "--", source.git, "refs/heads/*:refs/heads/*", "refs/tags/*:refs/tags/*")
        fetched = ref
    if commit := git.answer("rev-parse", "--verify", f"{fetched}^{{commit}}"):
        return commit
    raise SourceError(f"it has no commit {ref}")


def _entries(listing: subprocess.Popen[bytes], objects: subprocess.Popen[bytes]) -> Iterator[Entry]:
    """Read as they come, since a small repository can list without end."""
    stream, rest = cast("IO[bytes]", listing.stdout), b""
    while chunk := stream.read(CHUNK_BYTES):
        *lines, rest = (rest + chunk).split(b"\0")
        for line in lines:
            header, _, name = line.partition(b"\t")
            mode, _, id, written_size = header.split()
            size = int(written_size) if written_size.isdigit() else 0
            chunks = partial(_chunks, objects, id, size)
            yield Entry(name.decode(errors="replace"), _KINDS.get(mode, "file"), size, chunks)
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


class _Git:
    """The program, at work on one scratch repository."""

    def __init__(self, url: str, scratch: str, given: Mapping[str, str], report: Report) -> None:
        self.report = report
        self._url, self._scratch = url, scratch
        self._program = _find_git(given.get("PATH", os.defpath))
        self._may_prompt = sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()
        # A credential helper would save the URL's password once it has worked.
        self._settings = (*_SETTINGS, *(("-c", "credential.helper=") if has_password(url) else ()))
        kept = {key: given[key] for key in given if not _OF_ANOTHER_REPOSITORY.fullmatch(key)}
        quiet = {} if self._may_prompt else _NEVER_PROMPT
        self._variables = _GIVE_UP_ON_A_STALL | kept | quiet | {"LANGUAGE": "en"}

    def run(self, *arguments: str) -> None:
        said = deque[str](maxlen=8)
        with self.start(*arguments, stderr=subprocess.STDOUT) as process:
            output = cast("IO[bytes]", process.stdout)
            for line in TextIOWrapper(output, encoding="utf-8", errors="replace"):
                if progress := _PROGRESS.match(line):
                    self.report(progress[1].lower())
                elif line.strip() and not line.startswith(("hint:", "warning:")):
                    said.append(line.strip().removeprefix("fatal: "))
            if process.wait():
                raise SourceError(f"git failed: {redact(' '.join(said), self._url)}")

    def answer(self, *arguments: str) -> str | None:
        with self.start(*arguments) as process:
            output, _ = process.communicate()
        return None if process.returncode else output.decode().strip()

    @contextmanager
    def start(
        self, *arguments: str, stdin: int = subprocess.DEVNULL, stderr: int = subprocess.DEVNULL
    ) -> Iterator[subprocess.Popen[bytes]]:
        with subprocess.Popen(
            [self._program, f"--git-dir={self._scratch}", *self._settings, *arguments],
            cwd=self._scratch,  # so that a relative URL finds nothing in the workspace
            env=self._variables,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=stderr,
            start_new_session=not self._may_prompt,  # or ssh would open the terminal itself
        ) as process:
            try:
                yield process
            finally:
                process.terminate()


def _find_git(search_path: str) -> str:
    """Never in the current directory, where Windows would look first."""
    name = "git.exe" if os.name == "nt" else "git"
    for folder in filter(os.path.isabs, search_path.split(os.pathsep)):
        if found := shutil.which(os.path.join(folder, name)):
            return found
    raise SourceError("this needs the `git` program, which is not on the PATH")
