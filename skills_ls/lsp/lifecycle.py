"""The notifications that keep a session's state current."""

from dataclasses import replace

from lsprotocol import types

from skills_ls.lsp.client import own_path
from skills_ls.lsp.convert import to_offset
from skills_ls.lsp.indexing import Indexing
from skills_ls.lsp.publisher import Publisher
from skills_ls.lsp.session import Session
from skills_ls.text.edits import Edit, Span, apply_edits
from skills_ls.text.escape import well_formed
from skills_ls.text.lines import LineIndex
from skills_ls.workspace.buffers import Buffer, look_on_disk


class Lifecycle:
    """Its handlers are plain functions, which pygls runs in the order of the messages."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.publisher = Publisher(session)
        self._indexing = Indexing(session, self.publisher)

    def initialized(self, _: object) -> None:
        self._indexing.start()

    def shutdown(self, _: object) -> None:
        self._indexing.stop()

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
                reader=self._session.new_reader(),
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
