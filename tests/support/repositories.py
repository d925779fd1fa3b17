"""Git repositories with a history, for tests."""

import shutil
import subprocess

from tests.support.needs import require
from tests.support.trees import write


def git(folder, *args, input=None):
    program = require(shutil.which("git"), "git")
    settings = ("user.name=test", "user.email=test@example.com", "maintenance.auto=false")
    flags = [word for setting in settings for word in ("-c", setting)]
    done = subprocess.run(
        [program, *flags, *args], cwd=folder, input=input, capture_output=True, check=True
    )
    return done.stdout.decode().strip()


def commit(folder, files=None, moves=None, removed=()):
    """Commit these changes and all others, in a repository that is made if need be.

    Returns the commit's id.
    """
    write(folder, files or {})
    if not (folder / ".git").exists():
        git(folder, "init", "--initial-branch=main")
    for old, new in (moves or {}).items():
        (folder / new).parent.mkdir(parents=True, exist_ok=True)
        (folder / old).rename(folder / new)
    for path in removed:
        git(folder, "rm", "-rqf", path)
    git(folder, "add", "--all")
    git(folder, "commit", "--allow-empty", "--message=Change")
    return git(folder, "rev-parse", "HEAD")


def url_of(folder):
    """Not every git takes the third slash of `file:///C:/`."""
    return f"file://{folder.as_posix()}"
