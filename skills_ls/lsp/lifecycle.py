"""Starting and ending, and the notifications that keep a session's state current."""

import asyncio
import os
import sys
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, NoReturn

from lsprotocol import types

from skills_ls.lsp.client import own_path
from skills_ls.lsp.convert import to_offset
from skills_ls.lsp.publisher import Publisher
from skills_ls.lsp.session import Session
from skills_ls.service.buffers import Buffer, editor_reader, look_on_disk
from skills_ls.text.edits import Edit, Span, apply_edits
from skills_ls.text.escape import well_formed
from skills_ls.text.lines import LineIndex
from skills_ls.text.paths import path_to_uri

if TYPE_CHECKING:
    from skills_ls.lsp.indexing import Indexing

_EDITOR_CHECK_SECONDS = 1


class Lifecycle:
    """Its handlers are plain functions, which pygls runs in the order of the messages."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.publisher = Publisher(session)
        self._options: object = None

    @cached_property
    def _indexing(self) -> "Indexing":
        from skills_ls.lsp.indexing import Indexing  # with watchdog, which `initialize` can spare

        return Indexing(self._session, self.publisher, self._options)

    def initialize(self, params: types.InitializeParams) -> None:
        session, client = self._session, self._session.client
        client.capabilities = params.capabilities
        client.name = params.client_info.name if params.client_info else ""
        chosen = session.workspace.position_encoding
        client.encoding = (
            "utf-8" if chosen == "utf-8" else "utf-32" if chosen == "utf-32" else "utf-16"
        )
        root = params.root_uri or (params.root_path and path_to_uri(params.root_path))
        for uri in [folder.uri for folder in params.workspace_folders or ()] or filter(
            None, [root]
        ):
            client.add_folder(uri)
        self._options = params.initialization_options
        if params.process_id and _is_running(params.process_id):  # else it is in another container
            session.spawn(self._follow_editor(params.process_id))

    def initialized(self, _: object) -> None:
        self._indexing.start()

    def shutdown(self, _: object) -> None:
        self._indexing.stop()

    def exit(self, _: object = None) -> NoReturn:
        """At once: a normal exit would wait for the thread that reads standard input."""
        sys.stderr.flush()
        os._exit(0 if self._session.protocol.was_shut_down else 1)

    def did_change_configuration(self, params: types.DidChangeConfigurationParams) -> None:
        self._indexing.configure(ask=True, pushed=params.settings)

    def did_change_folders(self, params: types.DidChangeWorkspaceFoldersParams) -> None:
        for folder in params.event.removed:
            self._session.client.remove_folder(folder.uri)
        for folder in params.event.added:
            self._session.client.add_folder(folder.uri)
        self._indexing.configure()

    def did_change_watched_files(self, params: types.DidChangeWatchedFilesParams) -> None:
        for path in filter(None, (own_path(change.uri) for change in params.changes)):
            self._indexing.file_changed(path)

    def did_open(self, params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        if path := own_path(item.uri):
            buffer = Buffer(
                uri=item.uri,
                path=path,
                version=item.version,
                text=well_formed(item.text),
                disk=look_on_disk(path),
                reader=editor_reader(self._session.buffers),
            )
            self._put(buffer)
            self._indexing.file_changed(path)

    def did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        if buffer := self._session.buffers.get(params.text_document.uri):
            text = buffer.text
            for change in params.content_changes:
                text = self._changed(text, change)
            self._put(replace(buffer, version=params.text_document.version, text=text))

    def did_save(self, params: types.DidSaveTextDocumentParams) -> None:
        self.publisher.reread(params.text_document.uri)
        if path := own_path(params.text_document.uri):
            self._indexing.file_changed(path)

    def did_close(self, params: types.DidCloseTextDocumentParams) -> None:
        if buffer := self._session.buffers.pop(params.text_document.uri, None):
            self.publisher.closed(buffer)

    def _put(self, buffer: Buffer) -> None:
        self._session.buffers[buffer.uri] = buffer
        self.publisher.edited(buffer)

    def _changed(self, text: str, change: types.TextDocumentContentChangeEvent) -> str:
        """We ask for whole texts, but a part must not be taken for one if it comes anyway."""
        if isinstance(change, types.TextDocumentContentChangeWholeDocument):
            return well_formed(change.text)
        lines, client = LineIndex(text), self._session.client
        span = Span(
            *(to_offset(client, lines, end) for end in (change.range.start, change.range.end))
        )
        return apply_edits(text, [Edit(span, well_formed(change.text))])

    async def _follow_editor(self, process: int) -> None:
        """Standard input closes too when an editor dies, unless another process holds the pipe."""
        is_parent = os.name == "posix" and os.getppid() == process  # Windows keeps a dead parent
        while os.getppid() == process if is_parent else _is_running(process):
            await asyncio.sleep(_EDITOR_CHECK_SECONDS)
        self.exit()


def _is_running(process: int) -> bool:
    if sys.platform == "win32":  # where `kill` would end the process
        from skills_ls.disk.windows import is_running

        return is_running(process)
    try:
        os.kill(process, 0)
    except (ProcessLookupError, OverflowError):
        return False
    except PermissionError:
        pass
    return True
