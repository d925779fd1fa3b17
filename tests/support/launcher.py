"""Stands in for `skills-ls`, and has `fork_server.py` run it: `launcher.py SOCKET ARGS...`.

It must start quickly, so it imports nothing of ours.
"""

import json
import os
import socket
import sys

address, *args = sys.argv[1:]
request = {"args": args, "folder": os.getcwd(), "variables": dict(os.environ)}
with socket.socket(socket.AF_UNIX) as connection:
    connection.connect(address)
    socket.send_fds(connection, [b"\0"], [0, 1, 2])
    connection.sendall(json.dumps(request).encode() + b"\n")
    [status] = connection.recv(1)
sys.exit(status)
