"""The workspace that one client is served from."""

import asyncio
from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

from mcp import MCPError, types

from skills_ls.disk.plan import Inputs
from skills_ls.service.indexer import Indexer, Listener
from skills_ls.service.workspace import FIRST_SCAN_SECONDS, STILL_SCANNING, Workspace

P = ParamSpec("P")
T = TypeVar("T")


class Session:
    def __init__(self, inputs: Inputs, listener: Listener) -> None:
        self._workspace = Workspace(inputs)
        self._scanned = asyncio.wrap_future(Indexer(self._workspace, listener).configure(inputs))

    async def run(
        self, job: Callable[Concatenate[Workspace, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run a job off the event loop, once the first scan has ended."""
        try:
            await asyncio.wait_for(asyncio.shield(self._scanned), FIRST_SCAN_SECONDS)
        except TimeoutError:
            raise MCPError(types.INTERNAL_ERROR, STILL_SCANNING) from None
        return await asyncio.to_thread(job, self._workspace, *args, **kwargs)
