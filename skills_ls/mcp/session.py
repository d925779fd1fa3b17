"""The workspace that one client is served from."""

import asyncio
from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

from mcp import MCPError, types

from skills_ls.disk.inputs import Inputs
from skills_ls.workspace.indexer import Indexer, Listener
from skills_ls.workspace.state import FIRST_SCAN_SECONDS, STILL_SCANNING, Workspace

P = ParamSpec("P")
T = TypeVar("T")


class Session:
    def __init__(self, inputs: Inputs, listener: Listener, content_only: bool) -> None:
        self.content_only = content_only
        self._workspace = Workspace(inputs)
        self._prompted: dict[str, str] = {}
        self._scanned = asyncio.wrap_future(Indexer(self._workspace, listener).configure(inputs))

    def note_prompt(self, name: str, source: str) -> None:
        """The user has invoked the skill whose file has this hash."""
        self._prompted[name] = source

    def user_invoked(self) -> list[str]:
        """The model reads on the user's behalf in a skill that they invoked, until it is edited."""
        return [
            name
            for name, source in self._prompted.items()
            for skill in self._workspace.snapshot.named(name)
            if skill.status == "active" and skill.summary.source == source
        ]

    async def run(
        self, job: Callable[Concatenate[Workspace, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run a job off the event loop, once the first scan has ended."""
        try:
            await asyncio.wait_for(asyncio.shield(self._scanned), FIRST_SCAN_SECONDS)
        except TimeoutError:
            raise MCPError(types.INTERNAL_ERROR, STILL_SCANNING) from None
        return await asyncio.to_thread(job, self._workspace, *args, **kwargs)
