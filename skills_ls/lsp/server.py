"""Starts and ends the server."""

import asyncio
import logging
import os
import sys
from typing import NoReturn

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from skills_ls.disk.inputs import Inputs
from skills_ls.lsp.client import Client
from skills_ls.lsp.handlers import register
from skills_ls.lsp.protocol import Server
from skills_ls.lsp.stdio import run_until_closed

_EDITOR_CHECK_SECONDS = 1


def serve(inputs: Inputs) -> int:
    """Serve one editor over standard input and output."""
    logging.basicConfig(format="skills-ls: %(message)s", level=logging.WARNING)
    logging.root.handlers[0].addFilter(_is_not_a_reply)
    # A request changes threads several times, and by default waits 5 ms each time during a scan.
    sys.setswitchinterval(0.0005)
    server = Server()

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        register(server, Client(params, server.workspace.position_encoding), inputs)
        if params.process_id and _is_running(params.process_id):  # else it is in another container
            # Windows keeps a dead parent, so it is not asked.
            is_parent = os.name == "posix" and os.getppid() == params.process_id
            _follow_editor(params.process_id, is_parent)

    @server.feature(types.EXIT)
    def on_exit(*_: object) -> None:
        sys.exit(0 if server.protocol.was_shut_down else 1)  # open requests get their replies

    protocol_stream, sys.stdout = sys.stdout.buffer, sys.stderr
    status = 1
    try:
        asyncio.run(run_until_closed(server, sys.stdin.buffer, protocol_stream))
        status = 0
    except SystemExit as ending:
        status = int(ending.code or 0)
    except KeyboardInterrupt:
        status = 130
    except BrokenPipeError:
        status = 0  # the editor has gone
    except Exception:
        logging.exception("internal error")
    _exit(status)


def _follow_editor(process: int, is_parent: bool) -> None:
    """Standard input closes too when an editor dies, unless another process holds the pipe."""
    if not (os.getppid() == process if is_parent else _is_running(process)):
        _exit(1)
    asyncio.get_running_loop().call_later(_EDITOR_CHECK_SECONDS, _follow_editor, process, is_parent)


def _exit(status: int) -> NoReturn:
    """At once: a normal exit would wait for the threads that read input or run a job."""
    sys.stderr.flush()
    os._exit(status)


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


def _is_not_a_reply(record: logging.LogRecord) -> bool:
    """pygls logs a traceback for each error reply, though it is the client's to report."""
    return not (record.exc_info and isinstance(record.exc_info[1], JsonRpcException))
