"""Code actions that span files. Our own editor clients apply them, so that an undo is safe."""

from collections.abc import Sequence

from lsprotocol import types

from skills_ls.ide.rename import Edits
from skills_ls.lsp.convert import to_workspace_edit
from skills_ls.lsp.session import Session, inert
from skills_ls.text.edits import Move, NewFile
from skills_ls.text.escape import printable
from skills_ls.workspace.editor_files import EditorFiles

_APPLY_EDIT = "skillsLs.applyEdit"
"""A command of the editor's. It takes the edit, and `newFiles` and `notices` in one object."""


def spanning_action(
    ls: Session,
    files: EditorFiles,
    action: types.CodeAction,
    edits: Edits,
    operation: Move | NewFile | None,
    notices: Sequence[str] = (),
) -> types.CodeAction | None:
    """Fills in `action`. None if the editor cannot safely apply it."""
    operations = [operation] if operation else []
    if not ls.client.offers("applyEdit"):
        action.edit = to_workspace_edit(ls.client, files, edits, operations)
        return action if action.edit else None
    # An editor's own undo deletes a new file at once, while the saved skill still lacks its text.
    new_files = [each for each in operations if isinstance(each, NewFile)]
    moves = [each for each in operations if isinstance(each, Move)]
    if (edit := to_workspace_edit(ls.client, files, edits, moves)) is None:
        return None
    more = {
        "newFiles": [{"uri": ls.client.uri(path), "text": text} for path, text in new_files],
        "notices": [inert(printable(notice)) for notice in notices],
    }
    action.command = types.Command(title=action.title, command=_APPLY_EDIT, arguments=[edit, more])
    return action
