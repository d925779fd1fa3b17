"""Renaming a skill or a bundled file, and following files that the user moves."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote

from skills_ls.ide.files import Files
from skills_ls.ide.leftovers import leftovers
from skills_ls.ide.navigation import name_span
from skills_ls.ide.particles import with_particle
from skills_ls.ide.pointers import owner_of, pointers
from skills_ls.ide.respelling import is_import, respelt
from skills_ls.ide.restrictions import lifted_by_move, lifted_by_name
from skills_ls.ide.symbols import FileName, SkillName, symbol_at, whole_span
from skills_ls.ide.usages import mentions, skill_at
from skills_ls.index.checked import CheckedSkill
from skills_ls.index.snapshot import Skill, Snapshot
from skills_ls.spec.limits import SKILL_FILE
from skills_ls.spec.names import NAME_RULE, is_valid_name
from skills_ls.syntax.document import parse
from skills_ls.syntax.quoting import as_scalar
from skills_ls.syntax.tool_lists import list_items
from skills_ls.text.edits import Edit, Move, Span
from skills_ls.text.paths import is_within, relative
from skills_ls.text.words import composed

Edits = dict[str, list[Edit]]
"""By the file's path before any move."""

_NOT_IN_A_FILE_NAME = re.compile(r"""[\\:*?"<>|`$']""")
_RETRY = "Then rename again."
_UNSAVED = "Save this skill, in a folder that is open in the editor, to rename it."


class CannotRename(Exception):
    """Its text is a sentence for the user."""


class Renaming(NamedTuple):
    edits: Edits
    move: Move | None
    notices: Sequence[str] = ()
    """Sentences on what the user has yet to see to."""


def renamable(current: CheckedSkill, offset: int, files: Files) -> SkillName | FileName | None:
    """The saved skill or the bundled file that the text at `offset` stands for."""
    symbol = symbol_at(current, offset, files)
    if isinstance(symbol, FileName):
        return _renamable_file(current, symbol)
    skill = skill_at(current, offset, files)
    span = symbol.span if isinstance(symbol, SkillName) else name_span(current.document)
    if skill is None and span and span.touches(offset):
        raise CannotRename(_UNSAVED)
    if skill is None or span is None:
        return None
    _check_own(current.snapshot, skill)
    return SkillName(span, skill)


def rename(current: CheckedSkill, offset: int, name: str, files: Files) -> Renaming:
    match renamable(current, offset, files):
        case SkillName(_, skill):
            return rename_skill(current.snapshot, skill, name, files)
        case FileName(span, path):
            is_link = any(found.is_link and found.span == span for found in current.references)
            return _rename_file(current, path, unquote(name) if is_link else name, files)
        case None:
            raise CannotRename(
                "Put the cursor on a skill's `name`, a mention of one, or a bundled file's path."
            )


def _renamable_file(current: CheckedSkill, symbol: FileName) -> FileName | None:
    span = next(found.span for found in current.paths if whole_span(found) == symbol.span)
    directory = current.bundle.directory
    if symbol.path in (directory, current.placement.location):
        return None
    if not is_within(symbol.path, directory):
        raise CannotRename("Only a file in this skill's folder can be renamed from here.")
    if (skill := current.snapshot.at(current.identity)) is None:
        raise CannotRename(_UNSAVED)
    _check_own(current.snapshot, skill)
    return symbol._replace(span=span)


def _check_own(snapshot: Snapshot, skill: Skill) -> None:
    root = skill.placement.root
    is_copy = root.scope in ("plugin", "builtin", "extra")
    if root.kind != "skill" or (is_copy and not snapshot.plan.folder_of(skill.identity)):
        raise CannotRename(f"`{skill.name}` is not one of your project's or your own skills.")
    if not snapshot.complete:
        raise CannotRename("The scan stopped at its limit, so some mentions could be missed.")


def _rename_file(skill: CheckedSkill, old: str, written: str, files: Files) -> Renaming:
    """`written` is the new path from the skill's folder."""
    directory, written = skill.bundle.directory, composed(written.strip())
    if not written.isprintable():
        raise CannotRename("A path with hidden characters does not work on every system.")
    if sign := _NOT_IN_A_FILE_NAME.search(written):
        raise CannotRename(f"A path with `{sign[0]}` does not work on every system.")
    new = os.path.normpath(os.path.join(directory, written))
    if composed(new) == composed(old):
        return Renaming({}, None)
    for path in (old, new):
        if not is_within(files.real_path(os.path.dirname(path)), directory):
            raise CannotRename("Give a path inside the skill's folder, with no link on the way.")
    if files.exists(new) and not _is_same_entry(old, new, skill):
        raise CannotRename(f"`{relative(new, directory)}` already exists.")
    is_below_a_file = any(f"{written}/".startswith(f"{file}/") for file in skill.bundle.files)
    if is_within(new, old) or is_below_a_file:
        raise CannotRename(f"`{written}` would lie inside a file, or inside itself.")
    return _moving(skill.snapshot, files, Move(old, new), {})


def _moving(snapshot: Snapshot, files: Files, move: Move, name_edits: Edits) -> Renaming:
    if lifted := lifted_by_move(snapshot, move, files):
        raise CannotRename(f"{lifted} {_RETRY}")
    path_edits, stuck = _path_edits(snapshot, files, move.old, [move])
    if stuck:
        raise CannotRename(stuck[0])
    edits = _merged(name_edits, path_edits)
    return Renaming(edits, move, leftovers(snapshot, files, move, edits))


def _is_same_entry(old: str, new: str, skill: CheckedSkill) -> bool:
    """On macOS and Windows, a file also exists under its name in another letter case."""
    is_listed = skill.bundle.find(relative(new, skill.bundle.directory))
    return old.casefold() == new.casefold() and not is_listed


def rename_skill(snapshot: Snapshot, skill: Skill, name: str, files: Files) -> Renaming:
    _check_own(snapshot, skill)
    name = composed(name.strip())
    if not is_valid_name(name):
        raise CannotRename(f"`{name}` cannot be a skill's name: {NAME_RULE}.")
    if lifted := lifted_by_name(skill, name, files):
        raise CannotRename(f"{lifted} {_RETRY}")
    directory = skill.placement.directory
    parent = os.path.dirname(directory)
    for other in snapshot.named(name):
        is_beside = os.path.dirname(other.placement.directory) == parent
        are_served = "library" not in (skill.placement.root.scope, other.placement.root.scope)
        if other is not skill and (is_beside or are_served):
            raise CannotRename(
                f"The skill at {other.placement.location} is already named `{name}`."
            )

    edits = _name_edits(snapshot, skill, name, files)
    if composed(os.path.basename(directory)) == name or directory in snapshot.plan.folders:
        return Renaming(_merged(edits), None)
    move = Move(directory, os.path.join(parent, name))
    _check_movable(skill, move, files)
    return _moving(snapshot, files, move, edits)


def follow_moves(snapshot: Snapshot, moves: Sequence[Move], files: Files) -> Renaming:
    """Keeps paths and names right when the user moves skills, their files or the project's.

    Such a move cannot be refused, so what would stop a rename is a notice here.
    """
    parts: list[Edits] = []
    notices: list[str | None] = []
    for move in moves:
        if skill := snapshot.at(os.path.join(move.old, SKILL_FILE)):
            old_name, name = (composed(os.path.basename(path)) for path in move)
            notices.append(lifted := lifted_by_name(skill, name, files))
            is_free = is_valid_name(name) and all(each is skill for each in snapshot.named(name))
            is_named_so = old_name in (skill.name, files.saved_name(skill.identity))
            if is_free and not lifted and (is_named_so or name == skill.name):
                parts.append(_name_edits(snapshot, skill, name, files))
        holds_skills = (is_within(each.identity, move.old) for each in snapshot.skills)
        if owner_of(snapshot, move.old) or any(holds_skills):
            edits, stuck = _path_edits(snapshot, files, move.old, moves)
            parts.append(edits)
            notices += lifted_by_move(snapshot, move, files), *stuck
            notices += leftovers(snapshot, files, move, edits)
        elif snapshot.plan.folder_of(move.old):
            edits, stuck = _path_edits(snapshot, files, move.old, moves, only_projects_own=True)
            parts.append(edits)
            notices += stuck
    return Renaming(_merged(*parts), None, list(filter(None, notices)))


def _check_movable(skill: Skill, move: Move, files: Files) -> None:
    if files.exists(move.new) and move.new.casefold() != move.old.casefold():
        raise CannotRename(f"{move.new} already exists.")
    for placement in skill.placements:
        # An editor's edit can rename a folder, but cannot repoint a link to it.
        holder = files.real_path(os.path.dirname(os.path.dirname(placement.path)))
        if os.path.join(holder, placement.folder_name) != move.old:
            # If the skill is served through a linked file, this route may be the real folder.
            linked_files = (each.path for each in skill.placements if each.linked_file)
            link = next(linked_files, os.path.dirname(placement.path))
            raise CannotRename(f"The link {link} would break. Remove it, rename, then link again.")


def _name_edits(snapshot: Snapshot, skill: Skill, name: str, files: Files) -> Edits:
    edits = defaultdict[str, list[Edit]](list)
    document = parse(files.text(skill.identity) or "")
    if span := name_span(document):
        spelt = name if _is_quoted(document.text, span) else as_scalar(name)
        edits[skill.identity].append(Edit(span, spelt))
    # The user's own skills serve every project, so one project's rename leaves them alone.
    is_projects = skill.placement.root.folder is not None
    for path, span in mentions(snapshot, files, skill):
        owner = snapshot.at(os.path.join(owner_of(snapshot, path) or "", SKILL_FILE))
        is_users = owner and owner.placement.root.scope == "user"
        if not (is_projects and is_users):
            text = files.text(path) or ""
            edits[path].append(with_particle(Edit(span, _spelt(name, text, span)), text))
    return edits


def _spelt(name: str, text: str, span: Span) -> str:
    """As a bare item of `skills`, a name such as `404` needs quotes."""
    if as_scalar(name) == name or _is_quoted(text, span):
        return name
    items = list_items(parse(text).frontmatter, "skills")
    return as_scalar(name) if any(item.span == span for item in items) else name


def _is_quoted(text: str, span: Span) -> bool:
    return text[span.start - 1] in ('"', "'")


def _path_edits(
    snapshot: Snapshot,
    files: Files,
    old: str,
    moves: Sequence[Move],
    only_projects_own: bool = False,
) -> tuple[Edits, list[str]]:
    """The edits to paths that lead to `old` or from it, once all of `moves` are made.

    With them comes a sentence for each import that cannot follow.
    """
    edits = defaultdict[str, list[Edit]](list)
    stuck = []
    document_of = cache(lambda file: parse(files.text(file) or ""))
    for file, reference, found in pointers(snapshot, files, old, only_projects_own):
        is_from_file = found.origin == "file" and (reference.is_link or reference.origin == "file")
        base = os.path.dirname(_moved(file, moves)) if is_from_file else _moved(found.base, moves)
        target = _moved(found.path, moves)
        if composed(os.path.normpath(os.path.join(base, reference.path))) != composed(target):
            path = composed(relative(target, base))
            if edit := respelt(file, document_of(file), reference, path):
                edits[file].append(edit)
            elif is_import(file, document_of(file).text, reference.span):
                importer = os.path.basename(file)
                stuck.append(f"`{importer}` imports `{path}` with `@`, which ends at a space.")
    return edits, stuck


def _moved(path: str, moves: Iterable[Move]) -> str:
    return next((new + path[len(old) :] for old, new in moves if is_within(path, old)), path)


def _merged(*parts: Edits) -> Edits:
    merged = defaultdict[str, dict[Span, Edit]](dict)
    for part in parts:
        for path, edits in part.items():
            merged[path].update((edit.span, edit) for edit in edits)
    return {path: sorted(edits.values()) for path, edits in merged.items()}
