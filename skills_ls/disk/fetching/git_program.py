"""Runs the `git` program so that it never prompts, never hangs and never outlives us."""

import os
import re
import shutil
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import TextIOWrapper
from queue import Empty, SimpleQueue
from typing import IO, cast

from skills_ls.disk.credentials import has_password, redact
from skills_ls.disk.fetching.contents import Report
from skills_ls.disk.sources import SourceError

STALL_SECONDS = 120
QUESTION_SECONDS = 20

_PROGRESS = re.compile(r"(?:remote: )?(\w+ (?:objects|deltas): +\d+%?)")
_SETTINGS = (
    *("-c", f"core.hooksPath={os.devnull}"),
    *("-c", "protocol.ext.allow=never"),
    *("-c", "core.askPass="),
    *("-c", "gc.auto=0"),
    *("-c", "maintenance.auto=false"),
)
# Git sets these for a hook, which may be what runs us. They would redirect our commands.
_OF_ANOTHER_REPOSITORY = re.compile(
    "GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|NAMESPACE|SHALLOW_FILE|QUARANTINE_PATH"
    "|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES)"
)
_NEVER_PROMPT = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "GCM_INTERACTIVE": "never",
    "SSH_ASKPASS": "false",
    "SSH_ASKPASS_REQUIRE": "force",
}


class StalledError(SourceError):
    pass


class Git:
    """The program, at work on one scratch repository."""

    def __init__(self, url: str, scratch: str, given: Mapping[str, str], report: Report) -> None:
        self.report = report
        self._url, self._scratch = url, scratch
        self._program = find_git(given)
        # A credential helper would save the URL's password once it has worked.
        self._settings = (*_SETTINGS, *(("-c", "credential.helper=") if has_password(url) else ()))
        self._variables = _for_git(given)

    def run(self, *arguments: str) -> None:
        said = deque[str](maxlen=8)
        with self.start(*arguments, stderr=subprocess.STDOUT) as process:
            for line in _lines_until_a_stall(cast("IO[bytes]", process.stdout)):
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
        with (
            subprocess.Popen(
                [self._program, f"--git-dir={self._scratch}", *self._settings, *arguments],
                cwd=self._scratch,  # so that a relative URL finds nothing in the workspace
                env=self._variables,
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=stderr,
                # With no terminal, ssh cannot open one to ask for a password.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            ) as process,
            _ending_with_us(process),
        ):
            yield process


def ask_git(
    git_folder: str,
    work_tree: str,
    *arguments: str,
    given: Mapping[str, str],
    sent: bytes = b"",
    seconds: float = STALL_SECONDS,
) -> subprocess.CompletedProcess[bytes]:
    """Asks about a repository that may be a stranger's, whose settings then start no program.

    Only for commands that read no file of the work tree, since those would run its filters.
    """
    places = (f"--git-dir={git_folder}", f"--work-tree={work_tree}")
    settings = (*_SETTINGS, "-c", "core.fsmonitor=")
    try:
        return subprocess.run(
            [find_git(given), "--no-pager", *places, *settings, *arguments],
            cwd=work_tree,
            # A partial clone fetches what it lacks, by a command that its settings may name.
            env=_for_git(given) | {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"},
            input=sent,
            capture_output=True,
            timeout=seconds,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except subprocess.TimeoutExpired:
        raise StalledError(f"git has not answered for {seconds} s") from None


def git_output(top: str, *arguments: str, given: Mapping[str, str], sent: bytes = b"") -> bytes:
    """What `ask_git` prints for the repository at `top`. Raises SourceError if it fails."""
    folder = os.path.join(top, ".git")
    try:
        done = ask_git(folder, top, *arguments, given=given, sent=sent, seconds=QUESTION_SECONDS)
    except OSError as error:
        raise SourceError(f"git could not be started: {error}") from error
    if done.returncode:
        raise SourceError(f"git failed: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout


def _for_git(given: Mapping[str, str]) -> dict[str, str]:
    kept = {key: given[key] for key in given if not _OF_ANOTHER_REPOSITORY.fullmatch(key)}
    return kept | _NEVER_PROMPT | {"LANGUAGE": "en"}


def find_git(variables: Mapping[str, str]) -> str:
    """Never in the current directory, where Windows would look first."""
    name = "git.exe" if os.name == "nt" else "git"
    for folder in filter(os.path.isabs, variables.get("PATH", os.defpath).split(os.pathsep)):
        if found := shutil.which(os.path.join(folder, name)):
            return found
    raise SourceError("this needs the `git` program, which is not on the PATH")


def _lines_until_a_stall(output: IO[bytes]) -> Iterator[str]:
    """git reports its progress on every transport, so a long silence means a dead connection."""
    lines = SimpleQueue[str | None]()

    def read(descriptor: int) -> None:
        with TextIOWrapper(open(descriptor, "rb"), encoding="utf-8", errors="replace") as text:
            for line in text:
                lines.put(line)
        lines.put(None)

    threading.Thread(target=read, args=(os.dup(output.fileno()),), daemon=True).start()
    try:
        yield from iter(lambda: lines.get(timeout=STALL_SECONDS), None)
    except Empty:
        raise StalledError(f"its server has sent nothing for {STALL_SECONDS} s") from None


@contextmanager
def _ending_with_us(git: subprocess.Popen[bytes]) -> Iterator[None]:
    """Ends git and its helpers, such as ssh, when the block ends or this process dies."""
    if sys.platform == "win32":
        from skills_ls.disk.windows import in_a_job

        try:
            with in_a_job(git.pid):
                yield
        finally:
            git.kill()  # should Windows have refused the job
        return
    # However we die, even by SIGKILL, the pipe closes and the shell goes on to its `kill`.
    script = f"read _; kill -s TERM -- -{git.pid} 2>/dev/null"
    with subprocess.Popen(
        ["/bin/sh", "-c", script], stdin=subprocess.PIPE, start_new_session=True
    ) as guard:
        try:
            yield
        finally:
            if git.poll() is not None:
                guard.kill()
