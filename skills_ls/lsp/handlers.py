"""Which handler answers which method. pygls derives the server's capabilities from these."""

from collections.abc import Callable
from functools import partial
from inspect import isawaitable
from typing import Any

from lsprotocol import types

from skills_ls.disk.inputs import Inputs
from skills_ls.ide.completion_triggers import TRIGGERS
from skills_ls.lsp import commands
from skills_ls.lsp.client import Client
from skills_ls.lsp.lifecycle import Lifecycle
from skills_ls.lsp.protocol import Server
from skills_ls.lsp.session import Session
from skills_ls.text.importing import defined_in
from skills_ls.workspace.buffers import Buffer

# Each is imported when it is first used, so that the first diagnostics wait for none.
_ON_WORKSPACE = {
    types.WORKSPACE_SYMBOL: "features.on_workspace_symbol",
    types.WORKSPACE_WILL_RENAME_FILES: "refactoring.on_will_rename_files",
}
_ON_ANY_FILE = {
    types.TEXT_DOCUMENT_COMPLETION: "features.on_completion",
    types.TEXT_DOCUMENT_HOVER: "features.on_hover",
    types.TEXT_DOCUMENT_DEFINITION: "features.on_definition",
    types.TEXT_DOCUMENT_REFERENCES: "refactoring.on_references",
    types.TEXT_DOCUMENT_CODE_ACTION: "actions.on_code_action",
}
_ON_SKILL_FILE = {
    types.TEXT_DOCUMENT_DOCUMENT_LINK: "features.on_document_link",
    types.TEXT_DOCUMENT_DOCUMENT_SYMBOL: "features.on_document_symbol",
    types.TEXT_DOCUMENT_FOLDING_RANGE: "features.on_folding_range",
    types.TEXT_DOCUMENT_CODE_LENS: "features.on_code_lens",
    types.TEXT_DOCUMENT_INLAY_HINT: "features.on_inlay_hint",
    types.TEXT_DOCUMENT_PREPARE_RENAME: "refactoring.on_prepare_rename",
    types.TEXT_DOCUMENT_RENAME: "refactoring.on_rename",
}

_Kind = types.CodeActionKind
_ANY_FILE = types.FileOperationFilter(types.FileOperationPattern("**/*"), scheme="file")
_OPTIONS: dict[str, object] = {
    types.TEXT_DOCUMENT_CODE_ACTION: types.CodeActionOptions(
        [_Kind.QuickFix, _Kind.RefactorExtract, _Kind.SourceFixAll]
    ),
    types.TEXT_DOCUMENT_COMPLETION: types.CompletionOptions(TRIGGERS),
    types.WORKSPACE_EXECUTE_COMMAND: types.ExecuteCommandOptions(commands.COMMANDS),
    types.WORKSPACE_WILL_RENAME_FILES: types.FileOperationRegistrationOptions([_ANY_FILE]),
}


def register(server: Server, client: Client, inputs: Inputs) -> None:
    session = Session(server, client, inputs)
    lifecycle = Lifecycle(session)

    async def execute(params: types.ExecuteCommandParams) -> object:
        return await commands.execute(session, lifecycle.publisher, params)

    handlers: dict[str, Callable[..., Any]] = {
        types.INITIALIZED: lifecycle.initialized,
        types.SHUTDOWN: lifecycle.shutdown,
        types.WORKSPACE_DID_CHANGE_CONFIGURATION: lifecycle.did_change_configuration,
        types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: lifecycle.did_change_folders,
        types.WORKSPACE_DID_CHANGE_WATCHED_FILES: lifecycle.did_change_watched_files,
        types.TEXT_DOCUMENT_DID_OPEN: lifecycle.did_open,
        types.TEXT_DOCUMENT_DID_CHANGE: lifecycle.did_change,
        types.TEXT_DOCUMENT_DID_SAVE: lifecycle.did_save,
        types.TEXT_DOCUMENT_DID_CLOSE: lifecycle.did_close,
        types.WORKSPACE_EXECUTE_COMMAND: execute,
    }
    for method, name in _ON_WORKSPACE.items():
        handlers[method] = partial(_on_workspace, session, name)
    for method, name in _ON_ANY_FILE.items():
        handlers[method] = partial(_on_file, session, session.buffers.get, name)
    for method, name in _ON_SKILL_FILE.items():
        handlers[method] = partial(_on_file, session, session.skill_buffer, name)
    for method, handler in handlers.items():
        # pygls sets attributes on a handler, which a bound method does not allow.
        server.feature(method, _OPTIONS.get(method))(partial(handler))


async def _on_workspace(session: Session, name: str, params: object) -> object:
    return await defined_in("lsp", name)(session, params)


async def _on_file(
    session: Session, buffer_at: Callable[[str], Buffer | None], name: str, params: Any
) -> object:
    """Hands over the open file that the request is about; without one, answers null."""
    if (buffer := buffer_at(params.text_document.uri)) is None:
        return None
    await session.planned()
    answer = defined_in("lsp", name)(session, buffer, params)
    return await answer if isawaitable(answer) else answer
