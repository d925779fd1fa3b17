"""What a move does on disk: which files it takes along, and what git then makes of them."""

import os
from collections.abc import Mapping, Sequence

from skills_ls.disk.ignored import ignored_by_git
from skills_ls.disk.repository import up_to_repository
from skills_ls.disk.sources import SourceError
from skills_ls.spec import limits
from skills_ls.text.edits import Move
from skills_ls.text.paths import is_within, relative


def moved_files(move: Move) -> list[Move]:
    """One for each file. One imagined file stands for all of a folder such as `node_modules`."""
    paths = [] if os.path.isdir(move.old) else [move.old]
    for folder, folders, names in os.walk(move.old):
        paths += (os.path.join(folder, name) for name in names)
        for name in list(folders):
            if os.path.islink(path := os.path.join(folder, name)):
                paths.append(path)
            elif name in limits.NEVER_ENTERED:
                folders.remove(name)
                paths.append(os.path.join(path, "*"))
    return [Move(path, move.new + path[len(move.old) :]) for path in sorted(paths)]


def no_longer_ignored(
    move: Move, files: Sequence[Move], variables: Mapping[str, str]
) -> str | None:
    """A sentence on the first of the moved `files` that git ignores only where it lies now."""
    if not (folders := up_to_repository(os.path.dirname(move.old))):
        return None
    top = folders[-1]
    inside = [file for file in files if is_within(file.new, top)]
    try:
        ignored = ignored_by_git(top, [path for file in inside for path in file], variables)
    except SourceError as error:
        return f"It is not known which of these files git ignores: {error}."
    for old, new in inside:
        rule = ignored.get(old)
        # A `.gitignore` in the moved folder goes along.
        if rule and new not in ignored and not is_within(rule.file, move.old):
            source = relative(rule.file, top) if is_within(rule.file, top) else rule.file
            return (
                f"Line {rule.line} of `{source}` ignores `{relative(old, top)}` by its path."
                f" Add `{relative(new, top)}` there."
            )
    return None
