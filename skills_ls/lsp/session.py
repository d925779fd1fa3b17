"""One editor's session: its open files and its index. The event loop alone changes it."""

import asyncio
import logging
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from skills_ls.disk.cancelling import run_until
from skills_ls.disk.history import BackgroundHistory
from skills_ls.disk.inputs import Inputs
from skills_ls.disk.reader import DiskReader
from skills_ls.ide.files import SEARCHED_SUFFIXES
from skills_ls.index.checked import CheckedFile, CheckedSkill
from skills_ls.index.snapshot import Snapshot
from skills_ls.lsp.client import Client, own_path
from skills_ls.lsp.protocol import RequestFailed, Server
from skills_ls.text.edits import Move
from skills_ls.text.escape import well_formed
from skills_ls.workspace.buffers import Buffer, editor_reader
from skills_ls.workspace.editor_files import EditorFiles, HeldFile
from skills_ls.workspace.state import FIRST_SCAN_SECONDS, STILL_SCANNING, Workspace

T = TypeVar("T")

_HELD_FILES_SECONDS = 10
_PLAN_SECONDS = 3
_REQUESTS_AT_ONCE = 16


class Session:
    def __init__(self, server: Server, client: Client, inputs: Inputs) -> None:
        self.server, self.client = server, client
        self.skills = Workspace(inputs)
        self.snapshot: Snapshot | None = None
        """None until the settings are known, then without skills until the first scan ends."""
        self.buffers: dict[str, Buffer] = {}
        """By URI."""
        self.skills.open_documents = lambda: {
            buffer.disk.identity: buffer.document for buffer in list(self.buffers.values())
        }
        self.history = BackgroundHistory()
        self.own_move: tuple[Move, list[Buffer]] | None = None
        """The folder rename that we last proposed, and the open files that it was to edit."""
        self.is_planned = asyncio.Event()
        """Set once there is a snapshot, which knows the folders and their settings."""
        self.is_settled = asyncio.Event()
        """Set while the index reflects all that the editor has told us."""
        self.is_serving = asyncio.Event()
        """The same, but for the library, which the first scan reaches last."""
        # Requests run side by side, so that a long one never holds up an activation. The editor's
        # own jobs take turns, since more threads would only fight keystrokes for the interpreter.
        self._requests = ThreadPoolExecutor(_REQUESTS_AT_ONCE, "request")
        self._queue = ThreadPoolExecutor(1, "queue")
        self._tasks: set[asyncio.Task[None]] = set()

    def skill_buffer(self, uri: str) -> Buffer | None:
        buffer = self.buffers.get(uri)
        return buffer if buffer and buffer.is_skill else None

    def checked_skill(self, buffer: Buffer) -> CheckedSkill:
        """Never waits for the scan."""
        return buffer.checked_skill(self.snapshot or self.skills.snapshot)

    def checked_file(self, buffer: Buffer) -> CheckedFile | None:
        return buffer.checked_file(self.snapshot or self.skills.snapshot)

    def new_reader(self) -> DiskReader:
        """It reads open files as the editor holds them, and never waits for git."""
        return editor_reader(self.buffers, self.history)

    def files(self) -> EditorFiles:
        snapshot = self.snapshot or self.skills.snapshot
        return EditorFiles(snapshot, self.skills.environment, self.buffers.values())

    async def files_to_edit(self, snapshot: Snapshot) -> EditorFiles:
        """With the text of every open file, if the editor can tell it."""
        held = await self._held_files() if self.client.offers("heldFiles") else None
        return EditorFiles(snapshot, self.skills.environment, self.buffers.values(), held)

    async def _held_files(self) -> list[HeldFile]:
        params = {"suffixes": SEARCHED_SUFFIXES}
        try:
            async with asyncio.timeout(_HELD_FILES_SECONDS):
                answer = await self.server.protocol.send_request_async("skillsLs/heldFiles", params)
            return [
                HeldFile(file["uri"], path, file.get("version"), well_formed(file["text"]))
                for file in answer
                if (path := own_path(file["uri"]))
            ]
        except (JsonRpcException, TimeoutError, AttributeError, KeyError, TypeError):
            raise RequestFailed("The editor did not say what its open files hold.") from None

    async def planned(self) -> None:
        """An editor's first requests come before its settings, when no project is known yet."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_PLAN_SECONDS):
                await self.is_planned.wait()

    async def settled(self, with_library: bool = True) -> None:
        """A half-built index could pick the wrong skill, so answers wait for a whole one."""
        try:
            async with asyncio.timeout(FIRST_SCAN_SECONDS):
                await (self.is_settled if with_library else self.is_serving).wait()
        except TimeoutError:
            raise RequestFailed(STILL_SCANNING) from None

    async def caught_up(self) -> Snapshot:
        """For a request that covers the workspace, and so must not miss what no event told of."""
        await self.settled()
        return await self.off_loop(self.skills.catch_up, in_turn=False)

    async def off_loop(self, job: Callable[[], T], in_turn: bool = True) -> T:
        """If the caller is cancelled, the job ends before it reads another file."""
        executor = self._queue if in_turn else self._requests
        cancelled = threading.Event()
        try:
            return await asyncio.wrap_future(executor.submit(run_until, cancelled, job))
        finally:
            cancelled.set()

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Run in the background. An async notification handler would leak a future in pygls."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        return task

    def say(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self.server.window_show_message(types.ShowMessageParams(type=kind, message=inert(message)))

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            logging.getLogger("skills_ls").error("internal error", exc_info=error)


def inert(message: str) -> str:
    """VS Code turns `[text](command:…)` in a pop-up into a link that runs the command."""
    return message.replace("](", "] (")
