"""The SDK's own client on a real `skills-ls mcp`, and a bare one for what the SDK will not send."""

import json
import os
import subprocess
from contextlib import contextmanager

import pytest
from mcp import Client, MCPError, StdioServerParameters, types
from pydantic import TypeAdapter

from tests.support.doors import PATIENCE
from tests.support.fork_server import forking_command

MODERN = "2026-07-28"
YES = {"approve": True}
both_eras = pytest.mark.parametrize("mode", ["legacy", "auto"])


def connect(project, mode="auto", *, trust=True, settings=None, flags=(), **more):
    flags = [*flags, "--settings", json.dumps(settings or {})]
    if trust:
        flags.append("--trust")
    program, *args = [*forking_command(), "mcp", *flags]
    server = StdioServerParameters(command=program, args=args, cwd=project, env=dict(os.environ))
    return Client(server, mode=mode, read_timeout_seconds=PATIENCE, **more)


async def request(client, method, **params):
    message = types.Request[dict, str](method=method, params=params)
    return await client.session.send_request(message, TypeAdapter(dict))


async def refused(call):
    """The message of the InvalidParams error that the call must end in."""
    with pytest.raises(MCPError) as caught:
        await call
    assert caught.value.error.code == types.INVALID_PARAMS
    return caught.value.error.message


def whole(result):
    """The operation's JSON, put together again from a tool's result."""
    return (result.structured_content or {}) | (result.meta or {}).get("skills-ls/host", {})


class User:
    """Answers each elicitation with the next action; a function stands for what it returns."""

    def __init__(self, *actions):
        self.actions, self.questions = list(actions), []

    async def __call__(self, context, params):
        self.questions.append(params.message)
        action = self.actions.pop(0)
        action = action() if callable(action) else action
        assert params.requested_schema["required"] == ["approve"]
        if isinstance(action, dict):  # the form, sent without a yes in it
            return types.ElicitResult(action="accept", content=action)
        return types.ElicitResult(action=action, content=YES if action == "accept" else None)


@contextmanager
def bare(project, command=None):
    """The process, and a function that sends a request and returns the whole reply."""
    pipe = subprocess.PIPE
    command = [*(command or forking_command()), "mcp", "--trust"]
    with subprocess.Popen(command, cwd=project, stdin=pipe, stdout=pipe) as process:

        def ask(method, **params):
            message = {"jsonrpc": "2.0", "id": method, "method": method, "params": params}
            process.stdin.write(f"{json.dumps(message)}\n".encode())
            process.stdin.flush()
            return json.loads(process.stdout.readline())

        try:
            yield process, ask
        finally:
            process.kill()


def shake_hands(ask, version="2025-11-25", **capabilities):
    client = {"name": "test", "version": "1"}
    reply = ask("initialize", protocolVersion=version, capabilities=capabilities, clientInfo=client)
    return reply["result"]
