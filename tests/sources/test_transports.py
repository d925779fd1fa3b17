"""`sync` against real servers on loopback: git's own, plain files over HTTP, and SSH."""

import asyncio
import os
import shutil
import signal
import socket
import subprocess
import threading
from contextlib import contextmanager, suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.sources.making import flags, served, sync
from tests.support.doors import HEEDS_CTRL_C, PATIENCE, replacing, start
from tests.support.needs import not_on_windows, require
from tests.support.repositories import commit, git
from tests.support.trees import skill, write

needs_a_shell = not_on_windows("runs no shell script")
SSH = pytest.param("ssh", marks=needs_a_shell)


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture(params=["sha1", "sha256"])
def team(request, tmp_path):
    folder = write(tmp_path / "team", {"README.md": ""})
    git(folder, "init", "--initial-branch=main", f"--object-format={request.param}")
    commit(folder, {"shared/SKILL.md": skill("shared", "From the team.")})
    git(folder, "update-server-info")
    return folder


@contextmanager
def http_server(handler):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=partial(server.serve_forever, 0.01), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def backend(top):
    class GitsOwn(BaseHTTPRequestHandler):
        def do_GET(self):
            path, _, query = self.path.partition("?")
            variables = {
                "GIT_PROJECT_ROOT": str(top),
                "GIT_HTTP_EXPORT_ALL": "1",
                "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
                "REQUEST_METHOD": self.command,
                "CONTENT_TYPE": self.headers.get("Content-Type", ""),
                "PATH_INFO": path,
                "QUERY_STRING": query,
            }
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            command = [shutil.which("git"), "http-backend"]
            reply = subprocess.run(
                command, input=body, env=os.environ | variables, capture_output=True
            )
            self.wfile.write(b"HTTP/1.0 200 OK\r\n" + reply.stdout)

        do_POST = do_GET

    return GitsOwn


def assert_synced(project, source, **more):
    sync(project, source, **more)
    assert served(project, *flags(source))[0] == {"shared": "From the team."}


def test_over_http(project, team):
    with http_server(backend(team)) as url:
        assert_synced(project, {"git": f"{url}/.git"})


@pytest.mark.parametrize("team", ["sha1"], indirect=True)
def test_from_a_server_that_cannot_fetch_shallowly(project, team):
    with http_server(partial(SimpleHTTPRequestHandler, directory=team)) as url:
        assert_synced(project, {"git": f"{url}/.git"})


def asker(folder):
    """Variables that name a program for passwords, and the file that it would leave."""
    program = write(folder, {"ask": f"#!/bin/sh\ntouch {folder}/asked\necho secret\n"}) / "ask"
    program.chmod(0o755)
    names = ("GIT_ASKPASS", "SSH_ASKPASS", "GIT_CONFIG_VALUE_0")
    variables = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "core.askPass", "DISPLAY": ":0"}
    return variables | dict.fromkeys(names, str(program)), folder / "asked"


@needs_a_shell
def test_a_server_that_wants_a_password_gets_no_prompt(project, tmp_path):
    class Locked(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="team"')
            self.end_headers()

    variables, asked = asker(tmp_path)
    with http_server(Locked) as url:
        [outcome] = sync(project, {"git": url}, env=variables, status=1)
    assert "prompts disabled" in outcome["error"] and not asked.exists()


def ssh_command(*options):
    program = require(shutil.which("ssh"), "ssh")
    unchecked = "-o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null -o IdentityAgent=none"
    return {"GIT_SSH_COMMAND": " ".join([program, "-F /dev/null", unchecked, *options])}


@needs_a_shell
async def test_over_ssh_with_a_key_and_never_with_a_prompt(project, team, tmp_path):
    import asyncssh

    class Server(asyncssh.SSHServer):
        def password_auth_supported(self):
            return True

    async def relay(source, target):
        while chunk := await source.read(65536):
            target.write(chunk)
        target.write_eof()

    async def upload_pack(session):
        pipe = subprocess.PIPE
        program = await asyncio.create_subprocess_exec(
            "git", "upload-pack", team, stdin=pipe, stdout=pipe
        )
        sending = asyncio.create_task(relay(session.stdin, program.stdin))
        await relay(program.stdout, session.stdout)
        session.exit(await program.wait())
        sending.cancel()

    key, stranger = (asyncssh.generate_private_key("ssh-ed25519") for _ in range(2))
    for name, each in ("key", key), ("stranger", stranger):
        each.write_private_key(tmp_path / name)
        (tmp_path / name).chmod(0o600)
    async with asyncssh.listen(
        "127.0.0.1",
        0,
        server_factory=Server,
        server_host_keys=[key],
        authorized_client_keys=asyncssh.import_authorized_keys(key.export_public_key().decode()),
        process_factory=upload_pack,
        encoding=None,
    ) as server:
        source = {"git": f"ssh://team@127.0.0.1:{server.get_port()}/team"}
        variables, asked = asker(tmp_path)
        refused = variables | ssh_command(f"-i {tmp_path}/stranger")
        [outcome] = await asyncio.to_thread(sync, project, source, env=refused, status=1)
        assert "Permission denied" in outcome["error"] and not asked.exists()
        await asyncio.to_thread(
            assert_synced, project, source, env=ssh_command(f"-i {tmp_path}/key")
        )


@contextmanager
def syncing_from_silence(project, scheme, setup):
    """`sync`, and its connection to a server that never answers."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(PATIENCE)
        source = {"git": f"{scheme}://127.0.0.1:{server.getsockname()[1]}/team"}
        require(shutil.which("git"), "git")
        env = ssh_command() if scheme == "ssh" else {}
        with start(
            "sync", *flags(source), setup=setup, cwd=project, env=env, stderr=subprocess.PIPE
        ) as process:
            connection, _ = server.accept()
            with connection:
                connection.settimeout(PATIENCE)
                yield process
                with suppress(ConnectionResetError):  # which is how Windows ends it
                    while connection.recv(4096):  # it ends once git and its helpers are gone
                        pass


@pytest.mark.parametrize("scheme", ["http", SSH, "git"])
def test_a_silent_server_is_given_up_on(project, scheme):
    setup = replacing("skills_ls.disk.fetching.git_program.STALL_SECONDS", 2)
    with syncing_from_silence(project, scheme, setup) as process:
        assert b"has sent nothing" in process.stderr.read() and process.wait() == 1


@not_on_windows("has no such signal for one process")
@pytest.mark.parametrize("scheme", ["http", "ssh"])
@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_git_ends_with_sync(project, scheme, ending):
    with syncing_from_silence(project, scheme, HEEDS_CTRL_C) as process:
        process.send_signal(getattr(signal, ending))
        assert process.wait() not in (0, 1)  # as 1 is a stall
