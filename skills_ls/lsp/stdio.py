"""Runs a server on a pair of streams."""

import asyncio
import sys
import threading
from contextlib import suppress
from io import BufferedIOBase
from typing import BinaryIO, cast

from pygls.io_ import StdoutWriter, run_async

from skills_ls.lsp.protocol import Server


async def run_until_closed(server: Server, incoming: BinaryIO, outgoing: BinaryIO) -> None:
    server.protocol.set_writer(StdoutWriter(outgoing))
    reader, never = _Reader(cast("BufferedIOBase", incoming)), threading.Event()
    with suppress(asyncio.IncompleteReadError):
        await run_async(never, reader, server.protocol, error_handler=server.report_server_error)


class _Reader(asyncio.StreamReader):
    """pygls's own goes to a thread and back for each header line, and again for the body."""

    def __init__(self, stream: BufferedIOBase) -> None:
        super().__init__(limit=sys.maxsize)
        arguments = stream, asyncio.get_running_loop()
        threading.Thread(target=self._feed, args=arguments, name="input", daemon=True).start()

    async def readexactly(self, n: int) -> bytes:
        await asyncio.sleep(0)  # so that the last message's handler starts before this one's
        return await super().readexactly(n)

    def _feed(self, stream: BufferedIOBase, loop: asyncio.AbstractEventLoop) -> None:
        with suppress(OSError):
            while chunk := stream.read1(1 << 20):
                loop.call_soon_threadsafe(self.feed_data, chunk)
        loop.call_soon_threadsafe(self.feed_eof)
