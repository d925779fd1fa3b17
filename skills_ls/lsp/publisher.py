"""Sends diagnostics, and checks an open file again when it, or what it looked up, changes."""

import asyncio
from dataclasses import replace
from functools import partial
from urllib.parse import unquote

from lsprotocol import types

from skills_ls.index.checked import CheckedFile
from skills_ls.index.lookups import Record
from skills_ls.index.snapshot import Snapshot
from skills_ls.lsp.closed_files import ClosedFiles
from skills_ls.lsp.convert import to_diagnostic
from skills_ls.lsp.session import Session
from skills_ls.rules.runner import check
from skills_ls.workspace.buffers import Buffer, buffer_at, look_on_disk
from skills_ls.workspace.checked_files import companions

_LARGE_TEXT = 40_000
_UNKNOWN = 0


class Publisher:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.closed_files = ClosedFiles(session, self._send_closed)
        self._sent: dict[str, int] = {}
        """A hash of what each URI now shows; absent if that is nothing."""
        self._records: dict[str, Record] = {}
        """What the last check of each open file looked up."""
        self._waiting: dict[str, bool] = {}
        """Open files to check, and whether to send even an unchanged result."""
        self._task: asyncio.Task[None] | None = None

    def edited(self, buffer: Buffer) -> None:
        self.closed_files.typed()
        self._recheck(buffer.uri, always=True)
        self._text_changed(buffer)

    def closed(self, buffer: Buffer) -> None:
        self._records.pop(buffer.uri, None)
        self._text_changed(buffer)
        self.closed_files.bring(buffer.uri, ())
        own_uri = self._session.client.uri(buffer.path)
        is_still_reported = self.closed_files.recheck(buffer.path)
        if is_still_reported:
            # Editors clear a file's diagnostics on closing it, so even the same ones go again.
            self._sent[own_uri] = _UNKNOWN
        if not is_still_reported or buffer.uri != own_uri:
            self._send(buffer.uri, [], always=buffer.is_skill)

    def index_changed(self, snapshot: Snapshot) -> None:
        for uri in self._session.buffers:
            record = self._records.get(uri)
            if record is None or record.differs_in(snapshot):
                # A file may only now be known as a plugin's, and its first result is always sent.
                self._recheck(uri, always=record is None)
        self._refresh_lenses()
        self.closed_files.resume()

    def reread(self, uri: str) -> None:
        """Check an open file against the disk as it is now."""
        session = self._session
        if buffer := session.buffers.get(uri):
            disk, reader = look_on_disk(buffer.path), session.new_reader()
            session.buffers[uri] = replace(buffer, disk=disk, reader=reader)
            self._recheck(uri)
            self._refresh_lenses()

    def history_changed(self) -> None:
        for uri in list(self._session.buffers):
            self.reread(uri)
        self.closed_files.disk_changed(lambda _: True)

    def _text_changed(self, buffer: Buffer) -> None:
        """Other files' rules read an open file as the editor holds it."""
        is_this_file = {buffer.path, buffer.disk.identity}.__contains__
        reader = self._session.new_reader()
        for uri, record in list(self._records.items()):
            if uri != buffer.uri and record.differs_on(reader, is_this_file):
                self.reread(uri)
        self.closed_files.disk_changed(is_this_file)

    def _refresh_lenses(self) -> None:
        session = self._session
        has_lenses = any(buffer.is_skill for buffer in session.buffers.values())
        if has_lenses and session.client.can("workspace.code_lens.refresh_support"):
            session.server.workspace_code_lens_refresh(None)

    def _recheck(self, uri: str, always: bool = False) -> None:
        self._waiting[uri] = always or self._waiting.get(uri, False)
        if self._session.snapshot and (self._task is None or self._task.done()):
            self._task = self._session.spawn(self._check_waiting())

    async def _check_waiting(self) -> None:
        """Edits that come during a check collapse into one more, on the newest text."""
        session = self._session
        while self._waiting and (snapshot := session.snapshot):
            uri = next(iter(self._waiting))
            always = self._waiting.pop(uri)
            if (buffer := session.buffers.get(uri)) is None:
                continue
            self._records.pop(uri, None)
            job = partial(self._check, buffer, snapshot)
            is_large = len(buffer.text) > _LARGE_TEXT
            result = await session.off_loop(job) if is_large else job()
            if session.buffers.get(uri) is not buffer:
                if always and uri in self._waiting:
                    self._waiting[uri] = True
            elif result is None:
                self._send(uri, [], version=buffer.version)
                self.closed_files.bring(uri, ())
            else:
                diagnostics, file = result
                self._send(uri, diagnostics, always, buffer.version)
                self._records[uri] = file.lookups.record
                self.closed_files.bring(uri, companions(file))

    def _check(
        self, buffer: Buffer, snapshot: Snapshot
    ) -> tuple[list[types.Diagnostic], CheckedFile] | None:
        """None for a file that no rule reads."""
        if (file := buffer.checked_file(snapshot)) is None:
            return None
        client = self._session.client
        diagnostics = [to_diagnostic(client, buffer.uri, buffer.lines, f) for f in check(file)]
        return diagnostics, file

    def _send_closed(self, path: str, diagnostics: list[types.Diagnostic]) -> None:
        uri, buffer = self._session.client.uri(path), buffer_at(self._session.buffers, path)
        if buffer is None:
            self._send(uri, diagnostics)
        elif unquote(buffer.uri).lower() != unquote(uri).lower():  # open through another route
            self._send(uri, [])

    def _send(
        self,
        uri: str,
        diagnostics: list[types.Diagnostic],
        always: bool = False,
        version: int | None = None,
    ) -> None:
        params = types.PublishDiagnosticsParams(uri, diagnostics, version)
        if always:  # before the bookkeeping, as the user is waiting
            self._session.server.text_document_publish_diagnostics(params)
        earlier = self._sent.pop(uri, None)
        if diagnostics:
            self._sent[uri] = hash(repr(diagnostics))
        if not always and earlier != self._sent.get(uri):
            self._session.server.text_document_publish_diagnostics(params)
