"""Sends diagnostics: at once for open files, and on request, at a gentle pace, for the rest."""

import asyncio
import os
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from urllib.parse import unquote

from lsprotocol import types

from skills_ls.index.snapshot import Snapshot
from skills_ls.lsp.convert import to_diagnostic
from skills_ls.lsp.session import Session
from skills_ls.rules.runner import check
from skills_ls.service.buffers import Buffer
from skills_ls.service.subjects import saved_subject
from skills_ls.service.views import cuts_of

_LARGE_TEXT = 40_000
_TYPING_PAUSE = 0.3
_BATCH_SECONDS = 0.02
_UNKNOWN = 0


class Publisher:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._sent: dict[str, int] = {}
        """A hash of what each URI now shows; absent if that is nothing."""
        self._edited: dict[str, bool] = {}
        """Open files to check, and whether to send even an unchanged result."""
        self._open_task: asyncio.Task[None] | None = None
        self._last_edit = 0.0
        self._requested = False
        self._states: dict[str, int] = {}
        """For each skill in the workspace, a hash of what its diagnostics depend on."""
        self._stale: dict[str, None] = {}
        self._indexed: Snapshot | None = None
        self._closed_task: asyncio.Task[None] | None = None

    def edited(self, uri: str) -> None:
        self._last_edit = time.monotonic()
        self.recheck(uri, always=True)

    def recheck(self, uri: str, always: bool = False) -> None:
        self._edited[uri] = always or self._edited.get(uri, False)
        if self._session.snapshot and not (self._open_task and not self._open_task.done()):
            self._open_task = self._session.spawn(self._check_open())

    def closed(self, buffer: Buffer) -> None:
        if buffer.path in self._states:
            # Editors clear a file's diagnostics on closing it, so even the same ones go again.
            self._sent[self._session.client.uri(buffer.path)] = _UNKNOWN
            self._stale[buffer.path] = None
            self._resume()
        if buffer.path not in self._states or buffer.uri != self._session.client.uri(buffer.path):
            self._send(buffer.uri, [], always=True)

    def index_changed(self) -> None:
        for uri in self._session.buffers:
            self.recheck(uri)
        self._resume()

    def files_changed(self, touched: Callable[[str], bool]) -> None:
        self._stale |= {path: None for path in self._states if touched(os.path.dirname(path))}
        if self._stale:
            self._resume()

    def check_workspace(self) -> None:
        """Publish for closed files too, from now on."""
        self._requested, self._indexed = True, None
        self._resume()

    async def _check_open(self) -> None:
        """Edits that come during a check collapse into one more, on the newest text."""
        session = self._session
        while self._edited:
            uri = next(iter(self._edited))
            always = self._edited.pop(uri)
            if (buffer := session.skill_buffer(uri)) is None:
                continue
            job = partial(self._of_buffer, buffer)
            is_large = len(buffer.text) > _LARGE_TEXT
            diagnostics = await session.off_loop(job, slow=True) if is_large else job()
            if session.buffers.get(uri) is buffer:
                self._send(uri, diagnostics, always, buffer.version)
            elif always and uri in self._edited:
                self._edited[uri] = True

    def _of_buffer(self, buffer: Buffer) -> list[types.Diagnostic]:
        found = check(self._session.subject(buffer))
        return [to_diagnostic(self._session.client, buffer.uri, buffer.lines, f) for f in found]

    def _resume(self) -> None:
        if not (self._closed_task and not self._closed_task.done()):
            self._closed_task = self._session.spawn(self._check_closed())

    async def _check_closed(self) -> None:
        session = self._session
        while (snapshot := session.snapshot) and (self._stale or snapshot is not self._indexed):
            if (wait := self._last_edit + _TYPING_PAUSE - time.monotonic()) > 0:
                await asyncio.sleep(wait)
            elif snapshot is not self._indexed:
                self._indexed = snapshot
                job = partial(_states, snapshot, self._requested)
                self._take_states(await session.off_loop(job, slow=True))
            else:
                paths = list(islice(self._stale, 200))
                for path in paths:
                    del self._stale[path]
                done = await session.off_loop(partial(self._of_saved, snapshot, paths), slow=True)
                self._stale |= dict.fromkeys(paths[len(done) :])
                for path, diagnostics in zip(paths, done, strict=False):
                    self._send_closed(path, diagnostics)

    def _take_states(self, states: dict[str, int]) -> None:
        for path in self._states.keys() - states.keys():
            self._stale.pop(path, None)
            self._send_closed(path, [])
        self._stale |= {path: None for path in states if states[path] != self._states.get(path)}
        self._states = states

    def _of_saved(self, snapshot: Snapshot, paths: list[str]) -> list[list[types.Diagnostic]]:
        """Results for as many of the paths as fit in one short batch."""
        client, deadline, done = self._session.client, time.monotonic() + _BATCH_SECONDS, []
        for path in paths:
            subject, uri = saved_subject(snapshot, path), client.uri(path)
            lines = subject.document.lines
            done.append([to_diagnostic(client, uri, lines, found) for found in check(subject)])
            if time.monotonic() > deadline:
                break
        return done

    def _send_closed(self, path: str, diagnostics: list[types.Diagnostic]) -> None:
        uri, buffer = self._session.client.uri(path), self._session.files().buffer(path)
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
        shown = [(d.code, d.severity, d.message, repr(d.range)) for d in diagnostics]
        earlier = self._sent.pop(uri, None)
        if shown:
            self._sent[uri] = hash(tuple(shown))
        if always or earlier != self._sent.get(uri):
            params = types.PublishDiagnosticsParams(uri, diagnostics, version)
            self._session.text_document_publish_diagnostics(params)


def _states(snapshot: Snapshot, everywhere: bool) -> dict[str, int]:
    """A hash of what each reported skill's diagnostics depend on, apart from its bundled files."""
    plan = snapshot.plan
    folders = [
        f for f, settings in plan.folders.items() if everywhere or settings.workspace_diagnostics
    ]
    if not folders:
        return {}
    settings, cuts, states = repr(plan.folders), cuts_of(snapshot), {}
    for skill in snapshot.skills:
        if skill.placement.root.kind == "skill" and plan.folder_of(skill.identity) in folders:
            rivals = (
                *snapshot.named(skill.name)[:20],
                *snapshot.described_like(skill.summary)[:20],
            )
            path = skill.placement.location
            states[path] = hash((settings, skill, rivals, cuts.get(skill.name)))
    return states
