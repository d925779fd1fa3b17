"""Tells the client which of its lists have changed, and the user what went wrong."""

import asyncio
import logging
from collections.abc import Callable, Mapping

from mcp import types
from mcp.server import ServerRequestContext
from mcp.server.session import ServerSession
from mcp.server.subscriptions import (
    InMemorySubscriptionBus,
    PromptsListChanged,
    ResourcesListChanged,
    ServerEvent,
    ToolsListChanged,
)
from mcp.types.version import HANDSHAKE_PROTOCOL_VERSIONS

from skills_ls.index.snapshot import Snapshot
from skills_ls.mcp.prompts import prompts_of
from skills_ls.mcp.resources import resources_of
from skills_ls.mcp.tools import tools_of
from skills_ls.text.escape import printable
from skills_ls.workspace.indexer import Round

_LISTS: Mapping[ServerEvent, tuple[Callable[[Snapshot], object], types.ServerNotification]] = {
    ToolsListChanged(): (tools_of, types.ToolListChangedNotification()),
    PromptsListChanged(): (prompts_of, types.PromptListChangedNotification()),
    ResourcesListChanged(): (resources_of, types.ResourceListChangedNotification()),
}


class Announcer:
    """Implements `workspace.indexer.Listener`.

    A client that shook hands is told unasked. From revision 2026-07-28 on it subscribes to `bus`.
    """

    def __init__(self) -> None:
        self.bus = InMemorySubscriptionBus()
        self._loop = asyncio.get_running_loop()
        self._client: ServerSession | None = None
        self._lists: dict[ServerEvent, object] = {}
        self._logged: list[str] = []

    async def initialized(self, context: ServerRequestContext, _: object) -> None:
        if context.protocol_version in HANDSHAKE_PROTOCOL_VERSIONS:
            self._client = context.session

    def changed(self, snapshot: Snapshot) -> None:
        for event, (list_of, _) in _LISTS.items():
            listed = list_of(snapshot)
            if self._lists.get(event, listed) != listed:
                asyncio.run_coroutine_threadsafe(self._announce(event), self._loop)
            self._lists[event] = listed
        self._log_problems(snapshot)

    def scanning(self, found: int) -> None:
        pass

    def planned(self, snapshot: Snapshot) -> None:
        pass

    def served(self, snapshot: Snapshot) -> None:
        pass

    def checked(self, ended: Round) -> None:
        pass

    async def _announce(self, event: ServerEvent) -> None:
        await self.bus.publish(event)
        if self._client:
            await self._client.send_notification(_LISTS[event][1])

    def _log_problems(self, snapshot: Snapshot) -> None:
        """To standard error, which hosts keep as the server's log."""
        untrusted = (s.placement.root.folder for s in snapshot.skills if s.status == "untrusted")
        problems = [
            f"the skills in {folder} are left out until you run `skills-ls trust` there"
            for folder in dict.fromkeys(untrusted)
        ]
        problems += snapshot.warnings
        for problem in problems:
            if problem not in self._logged:
                logging.getLogger("skills_ls").warning("%s", printable(problem))
        self._logged = problems
