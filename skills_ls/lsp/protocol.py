"""pygls's protocol, changed so that every request gets a reply."""

import logging
from collections.abc import Generator
from enum import Enum, EnumType
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, default_converter, lsp_method

from skills_ls import __version__

_Codes = types.ErrorCodes


class RequestFailed(JsonRpcException):
    """A well-formed request that cannot be met. Editors show its message."""

    CODE = types.LSPErrorCodes.RequestFailed.value


class Protocol(LanguageServerProtocol):
    # pygls keeps its own copy of each document, in which it miscounts lines, and runs commands
    # in a way that leaks and cannot be cancelled. Without these, our features get the messages.
    lsp_text_document__did_open = None  # type: ignore[assignment]
    lsp_text_document__did_change = None  # type: ignore[assignment]
    lsp_text_document__did_close = None  # type: ignore[assignment]
    lsp_workspace__execute_command = None  # type: ignore[assignment]

    @lsp_method(types.INITIALIZE)
    def lsp_initialize(
        self, params: types.InitializeParams
    ) -> Generator[Any, Any, types.InitializeResult]:
        result = yield from super().lsp_initialize(params)
        # pygls derives the rest from the handlers. It knows only the commands that it runs itself,
        # and tells a client of renames only if that asks, though a file manager's plugin may not.
        options, capabilities = self.fm.feature_options, result.capabilities
        capabilities.execute_command_provider = options[types.WORKSPACE_EXECUTE_COMMAND]
        if capabilities.workspace:
            capabilities.workspace.file_operations = types.FileOperationOptions(
                will_rename=options[types.WORKSPACE_WILL_RENAME_FILES]
            )
        return result

    def structure_message(self, data: dict[str, Any]) -> dict[str, Any]:
        """pygls calls this on nested objects too, and takes any with `jsonrpc` for a message."""
        return data

    def handle_message(self, message: Any) -> None:
        if not isinstance(message, dict):
            self.refuse(None, _Codes.InvalidRequest, "a message must be a JSON object")
            return
        method, is_request = message.get("method"), "id" in message and "method" in message
        try:
            refusal = self._refusal(message) if "method" in message else None
            structured: Any = None if refusal else super().structure_message(message)
        except JsonRpcException:
            refusal = _Codes.InvalidParams, f"the params of {method} have the wrong shape"
        if refusal is None:
            super().handle_message(structured)
        elif is_request:
            is_id = isinstance(message["id"], int | str)
            self.refuse(message["id"] if is_id else None, *refusal)

    def refuse(self, request: Any, code: _Codes, message: str) -> None:
        self._send_data(
            {"jsonrpc": "2.0", "id": request, "error": {"code": code.value, "message": message}}
        )

    @property
    def was_shut_down(self) -> bool:
        return self._shutdown

    def _refusal(self, message: dict[str, Any]) -> tuple[_Codes, str] | None:
        method = message["method"]
        is_valid_id = type(message.get("id", 0)) in (int, str)
        if message.get("jsonrpc") != self.VERSION or not isinstance(method, str) or not is_valid_id:
            return _Codes.InvalidRequest, "this is not a JSON-RPC 2.0 request"
        if method == types.EXIT:
            return None
        if self._shutdown:
            return _Codes.InvalidRequest, "the server has been shut down"
        if self._workspace is None and method != types.INITIALIZE:
            return _Codes.ServerNotInitialized, "the server is not initialized"
        if self._workspace is not None and method == types.INITIALIZE:
            return _Codes.InvalidRequest, "the server is already initialized"
        is_known = method in self.fm.features or method in self.fm.builtin_features
        if not (is_known or method == types.CANCEL_REQUEST):
            return _Codes.MethodNotFound, f"there is no method {method}"
        if ("id" in message) != (self.get_result_type(method) is not None):
            return _Codes.InvalidRequest, f"{method} is a notification"
        return None


def _lenient_converter() -> Any:
    """LSP lets a newer client send enumeration values that we do not know."""

    def structure(value: object, kind: type[Enum]) -> object:
        return next((member for member in kind if member.value == value), value)

    converter = default_converter()  # type: ignore[no-untyped-call]
    for kind in vars(types).values():
        if isinstance(kind, EnumType):
            converter.register_structure_hook(kind, structure)
    return converter


class Server(LanguageServer):
    protocol: Protocol

    def __init__(self) -> None:
        super().__init__(
            "skills-ls",
            __version__,
            types.TextDocumentSyncKind.Full,
            protocol_cls=Protocol,
            converter_factory=_lenient_converter,
        )

    def report_server_error(self, error: Exception, source: object) -> None:
        """No pop-ups: pygls has logged what has a request, and replied to it."""
        if isinstance(error, ValueError | RecursionError) and source is JsonRpcException:
            self.protocol.refuse(None, _Codes.ParseError, "the message is not JSON")
        elif not isinstance(error, JsonRpcException) or error.code == _Codes.InternalError:
            logging.getLogger("skills_ls").error("internal error", exc_info=error)
