"""The fixes that change a name."""

import os

from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.entries import renamed
from skills_ls.spec.names import is_valid_name, normal
from skills_ls.syntax.nodes import Entry
from skills_ls.syntax.quoting import as_scalar
from skills_ls.text.edits import Fix, Move


def replacements(skill: CheckedSkill, entry: Entry, nearest: str) -> tuple[Fix, ...]:
    """For a name that cannot stay: the folder's, or the `nearest` valid one for both."""
    folder = normal(skill.placement.folder_name)
    fixes = [name_fix(skill, entry, folder)] if is_valid_name(folder) else []
    if nearest != folder and is_valid_name(nearest):
        fix = name_fix(skill, entry, nearest)
        if move := folder_move(skill, nearest):
            fix = Fix(f"Change the name and the folder to `{nearest}`", fix.edits, files=(move,))
        fixes.append(fix)
    return tuple(fixes)


def name_fix(skill: CheckedSkill, entry: Entry, name: str) -> Fix:
    edit = renamed(skill.document.text, entry, name, as_scalar(name))
    return Fix(f"Change the name to `{name}`", (edit,))


def folder_move(skill: CheckedSkill, name: str) -> Move | None:
    """None where the folder is not the skill's alone to rename, or the name is taken."""
    placement = skill.placement
    folder = os.path.dirname(placement.path)
    target = os.path.join(os.path.dirname(folder), name)
    is_linked = any(route.linked_folder or route.linked_file for route in skill.placements)
    is_taken = any(
        os.path.dirname(other.placement.directory) == os.path.dirname(placement.directory)
        for other in skill.lookups.in_folder_named(name)
    )
    if folder in (placement.root.path, placement.root.folder) or is_linked or is_taken:
        return None
    return Move(folder, target)
