"""Feeds the editor's folders and settings to the indexer, and tells the editor what came of it."""

import asyncio
import os
from collections.abc import Mapping
from contextlib import suppress
from functools import partial

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from skills_ls.index.snapshot import Snapshot
from skills_ls.lsp.publisher import Publisher
from skills_ls.lsp.session import Session
from skills_ls.rules.registry import settings_problems
from skills_ls.spec.limits import SKILL_FILE
from skills_ls.spec.manifests import MANIFEST_NAMES
from skills_ls.text.escape import printable
from skills_ls.text.words import count
from skills_ls.workspace.indexer import Indexer, Round
from skills_ls.workspace.switch_files import SwitchFiles
from skills_ls.workspace.views import default_revision, warm

SECTION = "skillsLs"

# In a large workspace, only the editor sees these appear in a folder that held nothing before.
_FIRST_SIGNS = [f"**/{name}" for name in (SKILL_FILE, *sorted(MANIFEST_NAMES))]
_REPLY_SECONDS = 2
_PROGRESS_TOKEN = "skills-ls/scan"


class Indexing:
    """Implements `workspace.indexer.Listener`."""

    def __init__(self, session: Session, publisher: Publisher) -> None:
        self._session = session
        self._publisher = publisher
        self._loop = asyncio.get_running_loop()
        self._indexer = Indexer(session.skills, self)
        self._flags = session.skills.inputs
        self._options = _section_of(session.client.options) or session.client.options
        self._section: object = None
        self._asking: asyncio.Task[None] | None = None
        self._pending = 0
        self._in_order = asyncio.Lock()
        self._revision: str | None = None
        self._reported: set[str] = set()
        self._scanned = asyncio.Event()
        self._shows_progress = False
        self._switch_files = SwitchFiles()
        session.history.on_news = partial(
            self._loop.call_soon_threadsafe, publisher.history_changed
        )

    def start(self) -> None:
        self.configure(ask=True)
        client = self._session.client
        if client.can("window.work_done_progress"):
            self._session.spawn(self._show_progress())
        if client.can("workspace.did_change_configuration.dynamic_registration"):
            method = types.WORKSPACE_DID_CHANGE_CONFIGURATION
            self._session.spawn(self._register(method, {"section": SECTION}))
        if client.can("workspace.did_change_watched_files.dynamic_registration"):
            watchers = [{"globPattern": pattern} for pattern in _FIRST_SIGNS]
            method = types.WORKSPACE_DID_CHANGE_WATCHED_FILES
            self._session.spawn(self._register(method, {"watchers": watchers}))

    def configure(self, ask: bool = False, pushed: object = None) -> None:
        """Apply the folders and settings as they are now, first asking for the settings or not."""
        self._pending += 1
        self._session.is_settled.clear()
        self._session.is_serving.clear()
        self._session.spawn(self._configure(ask, _section_of(pushed)))

    def file_changed(self, path: str) -> None:
        self._indexer.tell(os.path.realpath(path))

    def stop(self) -> None:
        self._indexer.stop()

    # The indexer calls these five on its own thread.

    def scanning(self, found: int) -> None:
        self._loop.call_soon_threadsafe(self._report_progress, found)

    def planned(self, snapshot: Snapshot) -> None:
        """The scan waits, so that the first diagnostics do not share the interpreter with it."""
        asyncio.run_coroutine_threadsafe(self._check_open_files(snapshot), self._loop).result()

    def served(self, snapshot: Snapshot) -> None:
        self._loop.call_soon_threadsafe(self._start_serving, default_revision(snapshot))

    def changed(self, snapshot: Snapshot) -> None:
        self._switch_files.follow(snapshot)
        self._loop.call_soon_threadsafe(self._announce_catalog, default_revision(snapshot))
        warm(snapshot)
        self._loop.call_soon_threadsafe(self._announce, snapshot)

    def checked(self, ended: Round) -> None:
        self._session.history.poll()
        for buffer in list(self._session.buffers.values()):
            if buffer.is_outdated(ended.may_have_changed):
                self._loop.call_soon_threadsafe(self._publisher.reread, buffer.uri)
        if ended.holders:
            changed = self._publisher.closed_files.disk_changed
            self._loop.call_soon_threadsafe(changed, ended.touched)
        notify = self._session.server.protocol.notify
        if ended.holders and _holds_checked_files(self._session.skills.snapshot, ended.holders):
            self._loop.call_soon_threadsafe(notify, "skillsLs/didChangeFiles", {})
        if self._switch_files.have_changed():
            self._loop.call_soon_threadsafe(notify, "skillsLs/didChangeSkills", {})

    async def _configure(self, ask: bool, pushed: object) -> None:
        session = self._session
        try:
            async with self._in_order:
                if ask:
                    await self._update_section(pushed)
                folders = (*self._flags.folders, *session.client.folders.values())
                settings = (
                    ("the editor's initializationOptions", self._options),
                    ("the editor's settings", self._section),
                    *self._flags.settings,
                )
                inputs = self._flags._replace(
                    folders=tuple(dict.fromkeys(folders)), settings=settings
                )
                applied = self._indexer.configure(inputs)
            await asyncio.wrap_future(applied)
        finally:
            self._pending -= 1
            if not self._pending:
                session.is_settled.set()
                session.is_serving.set()

    async def _update_section(self, pushed: object) -> None:
        if not self._session.client.can("workspace.configuration"):
            self._section = self._section if pushed is None else pushed
            return
        self._section = pushed or self._section  # until an answer, what we last knew holds
        self._asking = asking = self._session.spawn(self._ask(pushed))
        if (await asyncio.wait([asking], timeout=_REPLY_SECONDS))[1]:
            asking.add_done_callback(lambda _: self.configure())

    async def _ask(self, pushed: object) -> None:
        params = types.ConfigurationParams([types.ConfigurationItem(section=SECTION)])
        with suppress(JsonRpcException):
            answers = await self._session.server.workspace_configuration_async(params)
            if self._asking is asyncio.current_task():  # else a newer question is out
                self._section = next(iter(answers or ()), None) or pushed

    async def _register(self, method: str, options: object) -> None:
        params = types.RegistrationParams(
            [types.Registration(f"{SECTION}/{method}", method, options)]
        )
        with suppress(JsonRpcException):
            await self._session.server.client_register_capability_async(params)

    async def _show_progress(self) -> None:
        progress = self._session.server.work_done_progress
        with suppress(JsonRpcException):
            await progress.create_async(_PROGRESS_TOKEN)
            progress.begin(_PROGRESS_TOKEN, types.WorkDoneProgressBegin(title="Finding skills"))
            self._shows_progress = True
            await self._scanned.wait()
            self._shows_progress = False
            found = count(len(self._session.skills.snapshot.found), "skill")
            progress.end(_PROGRESS_TOKEN, types.WorkDoneProgressEnd(message=found))

    def _report_progress(self, found: int) -> None:
        if self._shows_progress:
            report = types.WorkDoneProgressReport(message=count(found, "skill"))
            self._session.server.work_done_progress.report(_PROGRESS_TOKEN, report)

    def _start_serving(self, revision: str) -> None:
        self._revision = revision
        if self._pending == 1:  # else newer settings are on their way
            self._session.is_serving.set()

    async def _check_open_files(self, snapshot: Snapshot) -> None:
        self._take(snapshot)
        await asyncio.sleep(0)  # the publisher's turn, in which it checks all but the large ones

    def _take(self, snapshot: Snapshot) -> None:
        self._session.snapshot = snapshot
        self._session.is_planned.set()
        self._publisher.index_changed(snapshot)

    def _announce_catalog(self, revision: str) -> None:
        if self._revision not in (None, revision):
            notify = self._session.server.protocol.notify
            notify("skillsLs/didChangeCatalog", {"revision": revision})
        self._revision = revision

    def _announce(self, snapshot: Snapshot) -> None:
        self._take(snapshot)
        self._scanned.set()
        self._session.server.protocol.notify("skillsLs/didChangeSkills", {})
        self._report_problems(snapshot)

    def _report_problems(self, snapshot: Snapshot) -> None:
        """Each once: bad settings in a pop-up, and the scan's warnings in the log."""
        plan, warning = snapshot.plan, types.MessageType.Warning
        problems = [*plan.problems, *plan.source_problems]
        for settings in (plan.settings, *plan.folders.values()):
            problems += settings_problems(settings)
        if new := [problem for problem in dict.fromkeys(problems) if problem not in self._reported]:
            more = f" (and {count(len(new) - 3, 'more problem')})" if len(new) > 3 else ""
            self._session.say(printable(f"skills-ls: {'. '.join(new[:3])}{more}"), warning)
        for message in snapshot.scan_warnings:
            if message not in self._reported:
                self._session.server.window_log_message(
                    types.LogMessageParams(warning, printable(message))
                )
        self._reported = {*problems, *snapshot.scan_warnings}


def _holds_checked_files(snapshot: Snapshot, paths: set[str]) -> bool:
    """Whether one is a skill's or a plugin's folder, or a manifest, a command or an agent."""
    return (
        any(map(snapshot.skill_in, paths))
        or any(plugin.root in paths for plugin in snapshot.plugins)
        or not paths.isdisjoint(snapshot.other_files)
    )


def _section_of(settings: object) -> object:
    return settings.get(SECTION) if isinstance(settings, Mapping) else None
