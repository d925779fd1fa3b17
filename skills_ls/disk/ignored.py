"""What git ignores. Git itself is asked, and nothing that a repository configures is started."""

import os
import tempfile
from collections.abc import Collection, Mapping
from typing import NamedTuple

from skills_ls.disk.fetching.git_program import ask_git
from skills_ls.disk.sources import SourceError
from skills_ls.text.paths import relative

_ANSWERED = (0, 1)  # some path is ignored, or none is


class IgnoreLine(NamedTuple):
    file: str
    """The absolute path of the `.gitignore`, or of another list of patterns."""
    line: int
    """From 1."""
    pattern: str


def ignored_by_git(
    top: str, paths: Collection[str], variables: Mapping[str, str]
) -> dict[str, IgnoreLine]:
    """Those of the real `paths` below `top` that git ignores, each with the line that says so.

    `top` is a repository's root, or else a folder whose own `.gitignore` files are to count.
    A path need not exist, and a tracked file is never ignored.
    Raises SourceError if git cannot tell.
    """
    if not paths:
        return {}
    # The dot keeps a name that starts with a colon from being read as an instruction.
    by_name = {os.fsencode(f"./{relative(path, top)}"): path for path in paths}
    names = b"".join(name + b"\0" for name in by_name)
    question = ("check-ignore", "--verbose", "-z", "--stdin")
    done = ask_git(os.path.join(top, ".git"), top, *question, given=variables, sent=names)
    if done.returncode not in _ANSWERED:  # it is no repository, so an empty one stands in
        with tempfile.TemporaryDirectory(prefix="skills-ls-") as empty:
            ask_git(empty, top, "init", "--quiet", "--template=", given=variables)
            done = ask_git(empty, top, *question, given=variables, sent=names)
    if done.returncode not in _ANSWERED:
        raise SourceError(f"git failed: {done.stderr.decode(errors='replace').strip()}")

    fields = done.stdout.split(b"\0")
    ignored = {}
    for start in range(0, len(fields) - 1, 4):
        file, line, pattern, name = fields[start : start + 4]
        if not pattern.startswith(b"!"):
            source = os.path.normpath(os.path.join(top, os.fsdecode(file)))
            ignored[by_name[name]] = IgnoreLine(source, int(line), os.fsdecode(pattern))
    return ignored
