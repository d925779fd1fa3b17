"""Forks the program for clients that start it themselves, such as Neovim and the MCP SDK.

They run `launcher.py`, which hands over its streams and waits for the exit status.
"""

import importlib
import json
import os
import select
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path

from tests.support.doors import COMMAND
from tests.support.forks import can_fork, import_the_program, in_a_fork
from tests.support.trees import ROOT


def forking_command():
    """As `COMMAND`, without the second that the program's imports take."""
    if not can_fork():
        return COMMAND
    _, address = _started_server()
    return [sys.executable, "-I", "-S", str(Path(__file__).with_name("launcher.py")), address]


@cache
def _started_server():
    """It ends when its input closes, which is when the tests do."""
    pipe = subprocess.PIPE
    command = [sys.executable, "-m", __name__]
    server = subprocess.Popen(command, cwd=ROOT, stdin=pipe, stdout=pipe, text=True)
    return server, server.stdout.readline().strip()


def _serve():
    import_the_program()
    importlib.import_module("skills_ls.mcp.server")
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as listener:
        listener.bind(os.path.join(folder, "socket"))
        listener.listen()
        print(listener.getsockname(), flush=True)
        while sys.stdin not in select.select([sys.stdin, listener], [], [])[0]:
            connection, _ = listener.accept()
            try:
                program = _start(connection)
            except (OSError, ValueError):  # the launcher was killed as it began
                connection.close()
                continue
            for work in (_report_the_status, _end_with_the_launcher):
                threading.Thread(target=work, args=(program, connection), daemon=True).start()


def _start(connection):
    _, streams, *_ = socket.recv_fds(connection, 1, 3)
    with connection.makefile("rb") as lines:
        request = json.loads(lines.readline())
    os.environ.clear()
    os.environ.update(request["variables"])
    program = subprocess.Popen(
        [*COMMAND, *request["args"]],
        cwd=request["folder"],
        stdin=streams[0],
        stdout=streams[1],
        stderr=streams[2],
        **in_a_fork(*request["args"]),
    )
    for stream in streams:
        os.close(stream)
    return program


def _report_the_status(program, connection):
    with suppress(BrokenPipeError):
        connection.send(bytes([program.wait() % 256]))


def _end_with_the_launcher(program, connection):
    with suppress(ConnectionResetError):
        connection.recv(1)
    program.kill()


if __name__ == "__main__":
    _serve()
