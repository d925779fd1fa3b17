"""The requests that search the whole workspace: references, rename and moved files."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from lsprotocol import types

from skills_ls.ide import rename, usages
from skills_ls.index.checked import CheckedSkill
from skills_ls.lsp.applying import spanning_action
from skills_ls.lsp.client import own_path
from skills_ls.lsp.convert import to_locations, to_offset, to_range, to_workspace_edit
from skills_ls.lsp.protocol import RequestFailed
from skills_ls.lsp.session import Session, inert
from skills_ls.text.edits import Move
from skills_ls.text.escape import printable
from skills_ls.workspace.buffers import Buffer, look_on_disk
from skills_ls.workspace.editor_files import EditorFiles

_CANNOT_MOVE = "This editor cannot rename files or folders. Rename it yourself, then retry."
_CANNOT_GUARD = (
    "Files that are not open need changes too, and this editor cannot check that they are saved."
    " Open the files that Find References lists, then retry."
)


async def on_references(
    ls: Session, buffer: Buffer, params: types.ReferenceParams
) -> list[types.Location] | None:
    files = await ls.files_to_edit(await ls.caught_up())
    skill = buffer.checked_file(files.edited_snapshot())
    if not isinstance(skill, CheckedSkill):
        return None
    offset = to_offset(ls.client, buffer.lines, params.position)

    def search() -> list[types.Location]:
        found = usages.references(skill, offset, files, params.context.include_declaration)
        return to_locations(ls.client, files, found)

    return await ls.off_loop(search)


async def on_prepare_rename(
    ls: Session, buffer: Buffer, params: types.PrepareRenameParams
) -> types.Range | None:
    skill, files = await _as_edited(ls, buffer)
    offset = to_offset(ls.client, buffer.lines, params.position)
    try:
        found = rename.renamable(skill, offset, files)
    except rename.CannotRename as error:
        raise _failure(error) from None
    return found and to_range(ls.client, buffer.lines, found.span)


async def on_rename(ls: Session, buffer: Buffer, params: types.RenameParams) -> types.WorkspaceEdit:
    skill, files = await _as_edited(ls, buffer)
    offset = to_offset(ls.client, buffer.lines, params.position)
    plan = partial(rename.rename, skill, offset, params.new_name, files)
    try:
        edits, move, notices = await ls.off_loop(plan)
    except rename.CannotRename as error:
        raise _failure(error) from None
    moves = [move] if move else []
    if (edit := to_workspace_edit(ls.client, files, edits, moves)) is None:
        raise RequestFailed(_CANNOT_MOVE if move else _CANNOT_GUARD)
    edited = [open_file for path in edits if (open_file := files.buffer(path))]
    edited_before_move = [] if ls.client.offers("movesFirst") else edited
    ls.own_move = (move, edited_before_move) if move else None
    _tell(ls, notices)
    return edit


async def renaming_fix(
    ls: Session, buffer: Buffer, title: str, name: str
) -> types.CodeAction | None:
    """A quick fix that renames the skill's folder does all that Rename does."""
    await ls.settled()
    files = await ls.files_to_edit(ls.skills.snapshot)
    snapshot = files.edited_snapshot()
    skill = snapshot.at(buffer.disk.identity)
    if skill is None or files.text(skill.identity) != buffer.document.text:
        return None  # it is not saved yet, or the user has typed on
    action = types.CodeAction(title=title, kind=types.CodeActionKind.QuickFix)
    try:
        plan = partial(rename.rename_skill, snapshot, skill, name, files)
        edits, move, notices = await ls.off_loop(plan)
    except rename.CannotRename as error:
        action.disabled = types.CodeActionDisabled(printable(str(error)))
        return action if ls.client.can("text_document.code_action.disabled_support") else None
    return spanning_action(ls, files, action, edits, move, notices)


async def on_will_rename_files(
    ls: Session, params: types.RenameFilesParams
) -> types.WorkspaceEdit | None:
    pairs = ((own_path(file.old_uri), own_path(file.new_uri)) for file in params.files)
    moves = [Move(old, new) for old, new in pairs if old and new]
    if _has_been_followed(ls, moves):
        return None
    await ls.settled()
    files = await ls.files_to_edit(ls.skills.snapshot)
    follow = partial(rename.follow_moves, files.edited_snapshot(), moves, files)
    edits, _, notices = await ls.off_loop(follow)
    _tell(ls, notices)
    edit = to_workspace_edit(ls.client, files, edits) if edits else None
    if edits and edit is None:
        ls.say(_CANNOT_GUARD, types.MessageType.Warning)
    return edit


async def _as_edited(ls: Session, buffer: Buffer) -> tuple[CheckedSkill, EditorFiles]:
    """The skill among the files as they are now: one made or moved a moment ago must count."""
    files = await ls.files_to_edit(await ls.caught_up())
    current = replace(buffer, disk=look_on_disk(buffer.path))
    return current.checked_skill(files.edited_snapshot()), files


def _has_been_followed(ls: Session, moves: list[Move]) -> bool:
    """Whether the editor is applying our own rename, whose edits must not be made twice."""
    if ls.own_move is None or moves != [ls.own_move[0]]:
        return False
    (_, edited), ls.own_move = ls.own_move, None
    now = (ls.buffers.get(buffer.uri) for buffer in edited)
    is_discarded = any(new and new.text == old.text for new, old in zip(now, edited, strict=True))
    return not is_discarded


def _tell(ls: Session, notices: Sequence[str]) -> None:
    for notice in notices:
        ls.say(printable(notice), types.MessageType.Warning)


def _failure(error: rename.CannotRename) -> RequestFailed:
    return RequestFailed(inert(printable(str(error))))
