"""Git repositories with a history, for tests."""

from tests.sources.making import git
from tests.support.trees import write

__all__ = ["commit", "git"]


def commit(folder, files=None, moves=None, removed=()):
    """Commit these changes and all others, in a repository that is made if need be."""
    write(folder, files or {})
    if not (folder / ".git").exists():
        git(folder, "init", "--quiet")
    for old, new in (moves or {}).items():
        (folder / new).parent.mkdir(parents=True, exist_ok=True)
        (folder / old).rename(folder / new)
    for path in removed:
        git(folder, "rm", "-rqf", path)
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--allow-empty", "--message=Change")
    return git(folder, "rev-parse", "--short=7", "HEAD")
