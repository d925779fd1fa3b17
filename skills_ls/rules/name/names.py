"""What a well-formed name is, and the fixes that change one."""

import os
import re
import unicodedata

from skills_ls.index.subject import Subject
from skills_ls.rules.entries import renamed
from skills_ls.spec.limits import NAME_LENGTH
from skills_ls.syntax.nodes import Entry
from skills_ls.syntax.quoting import as_scalar
from skills_ls.text.edits import Fix, Move

_PORTABLE = re.compile(r"[a-z0-9]++(?:-[a-z0-9]++)*+")


def normal(name: str) -> str:
    return unicodedata.normalize("NFKC", name)


def is_portable(name: str) -> bool:
    """Whether every assistant takes the name."""
    return len(name) <= NAME_LENGTH and _PORTABLE.fullmatch(name) is not None


def is_valid(name: str) -> bool:
    """Whether the specification takes the name, as it does lower-case letters of any script."""
    return bool(name) and len(normal(name)) <= NAME_LENGTH and slug(name) == normal(name)


def slug(name: str) -> str:
    """The nearest name of valid characters; empty if nothing is left."""
    letters = (c if unicodedata.category(c)[0] in "LMN" else " " for c in normal(name).lower())
    return "-".join("".join(letters).split())


def replacements(subject: Subject, entry: Entry, nearest: str) -> tuple[Fix, ...]:
    """For a name that cannot stay: the folder's, or the `nearest` valid one for both."""
    folder = normal(subject.placement.folder_name)
    fixes = [name_fix(subject, entry, folder)] if is_valid(folder) else []
    if nearest != folder and is_valid(nearest):
        fix = name_fix(subject, entry, nearest)
        if move := folder_move(subject, nearest):
            fix = Fix(f"Change the name and the folder to `{nearest}`", fix.edits, files=(move,))
        fixes.append(fix)
    return tuple(fixes)


def name_fix(subject: Subject, entry: Entry, name: str) -> Fix:
    edit = renamed(subject.document.text, entry, name, as_scalar(name))
    return Fix(f"Change the name to `{name}`", (edit,))


def folder_move(subject: Subject, name: str) -> Move | None:
    """None where the folder is not the skill's alone to rename."""
    placement = subject.placement
    folder = os.path.dirname(placement.path)
    if folder in (placement.root.path, placement.root.folder) or placement.linked_folder:
        return None
    return Move(folder, os.path.join(os.path.dirname(folder), name))
