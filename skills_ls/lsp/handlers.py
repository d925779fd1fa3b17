"""Which handler answers which method. pygls derives the server's capabilities from these."""

from collections.abc import Callable
from functools import partial
from inspect import iscoroutinefunction
from typing import Any

from lsprotocol import types

from skills_ls.disk.inputs import Inputs
from skills_ls.ide.completion.triggers import TRIGGERS
from skills_ls.lsp import actions, commands, features, refactoring
from skills_ls.lsp.client import Client
from skills_ls.lsp.lifecycle import Lifecycle
from skills_ls.lsp.protocol import Server
from skills_ls.lsp.session import Session
from skills_ls.workspace.buffers import Buffer

Handler = Callable[..., Any]

_ON_ANY_FILE: dict[str, Handler] = {
    types.TEXT_DOCUMENT_COMPLETION: features.on_completion,
    types.TEXT_DOCUMENT_HOVER: features.on_hover,
    types.TEXT_DOCUMENT_DEFINITION: features.on_definition,
    types.TEXT_DOCUMENT_REFERENCES: refactoring.on_references,
    types.TEXT_DOCUMENT_CODE_ACTION: actions.on_code_action,
}
_ON_SKILL_FILE: dict[str, Handler] = {
    types.TEXT_DOCUMENT_DOCUMENT_LINK: features.on_document_link,
    types.TEXT_DOCUMENT_DOCUMENT_SYMBOL: features.on_document_symbol,
    types.TEXT_DOCUMENT_FOLDING_RANGE: features.on_folding_range,
    types.TEXT_DOCUMENT_CODE_LENS: features.on_code_lens,
    types.TEXT_DOCUMENT_INLAY_HINT: features.on_inlay_hint,
    types.TEXT_DOCUMENT_PREPARE_RENAME: refactoring.on_prepare_rename,
    types.TEXT_DOCUMENT_RENAME: refactoring.on_rename,
}


_ANY_FILE = types.FileOperationFilter(types.FileOperationPattern("**/*"), scheme="file")
_OPTIONS: dict[str, object] = {
    types.TEXT_DOCUMENT_CODE_ACTION: types.CodeActionOptions(
        [actions.QUICK_FIX, actions.EXTRACT, "source.fixAll"]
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

    handlers: dict[str, Handler] = {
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
        types.WORKSPACE_SYMBOL: partial(features.on_workspace_symbol, session),
        types.WORKSPACE_WILL_RENAME_FILES: partial(refactoring.on_will_rename_files, session),
    }
    for table, buffer_at in (
        (_ON_ANY_FILE, session.buffers.get),
        (_ON_SKILL_FILE, session.skill_buffer),
    ):
        handlers |= {method: _on_file(session, buffer_at, each) for method, each in table.items()}
    for method, handler in handlers.items():
        # pygls sets attributes on a handler, which a bound method does not allow.
        server.feature(method, _OPTIONS.get(method))(partial(handler))


def _on_file(
    session: Session, buffer_at: Callable[[str], Buffer | None], handler: Handler
) -> Handler:
    """Hands over the open file that the request is about; without one, answers null."""

    def answer(params: Any) -> Any:
        buffer = buffer_at(params.text_document.uri)
        return buffer and handler(session, buffer, params)

    async def answer_later(params: Any) -> Any:
        pending = answer(params)
        return pending and await pending

    return answer_later if iscoroutinefunction(handler) else answer
