"""What the server tells an editor that it can do. `handlers.py` says who does it."""

from lsprotocol import types

from skills_ls.operations.table import OPERATIONS

QUICK_FIX, EXTRACT = "quickfix", "refactor.extract"
_FOR_EDITORS = (
    *("showCompat", "showCost", "showAudit", "showPreview"),  # lenses
    *("removeByteOrderMark", "makeExecutable"),  # fixes
    *("checkNewSkill", "kindOf", "previewPage"),  # our own editor clients
)
COMMANDS = tuple(f"skillsLs.{name}" for name in (*OPERATIONS, *_FOR_EDITORS))
_COMPLETION_TRIGGERS = (":", " ", ",", "[", "(", "/", "#", "`", "$", "{", '"')
_ANY_FILE = types.FileOperationFilter(types.FileOperationPattern("**/*"), scheme="file")


def capabilities_for(
    client: types.ClientCapabilities, encoding: str | None
) -> types.ServerCapabilities:
    renaming = client.text_document and client.text_document.rename
    can_prepare = renaming and renaming.prepare_support
    return types.ServerCapabilities(
        position_encoding=encoding,
        text_document_sync=types.TextDocumentSyncOptions(
            open_close=True, change=types.TextDocumentSyncKind.Full, save=True
        ),
        code_action_provider=types.CodeActionOptions([QUICK_FIX, EXTRACT, "source.fixAll"]),
        code_lens_provider=types.CodeLensOptions(resolve_provider=False),
        completion_provider=types.CompletionOptions(trigger_characters=_COMPLETION_TRIGGERS),
        definition_provider=True,
        document_link_provider=types.DocumentLinkOptions(resolve_provider=False),
        document_symbol_provider=True,
        execute_command_provider=types.ExecuteCommandOptions(COMMANDS),
        folding_range_provider=True,
        hover_provider=True,
        inlay_hint_provider=types.InlayHintOptions(resolve_provider=False),
        references_provider=True,
        rename_provider=types.RenameOptions(prepare_provider=True) if can_prepare else True,
        workspace_symbol_provider=types.WorkspaceSymbolOptions(resolve_provider=False),
        workspace=types.WorkspaceOptions(
            types.WorkspaceFoldersServerCapabilities(supported=True, change_notifications=True),
            types.FileOperationOptions(
                will_rename=types.FileOperationRegistrationOptions([_ANY_FILE])
            ),
        ),
    )
