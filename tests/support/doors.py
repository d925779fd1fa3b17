"""The real doors: the command line and the language server, each as its own process."""

import json
import os
import queue
import subprocess
import sys
import threading
import time

from tests.support.forks import in_a_fork

COMMAND = [sys.executable, "-m", "skills_ls"]
PATIENCE = 60
WATCHER_FAILS = """
from watchdog.observers.api import BaseObserver
def full(*args, **more): raise OSError(28, "inotify watch limit reached")
BaseObserver.schedule = full
"""


def replacing(target, value):
    """A statement for `server_with`. It fails if the program has no such name.

    Name the module that uses the value, since in a fork it has been imported already.
    """
    return f"import threading, unittest.mock\nunittest.mock.patch({target!r}, {value}).start()\n"


HEEDS_CTRL_C = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
"""A shell's background job ignores that signal, and passes this on."""
WAITS_FOR_EVER = "lambda *_: threading.Event().wait()"
ENDLESS_SCAN = replacing("skills_ls.workspace.state.scan", WAITS_FOR_EVER)
NO_SWEEP = replacing("skills_ls.workspace.indexer._SWEEP_SECONDS", 10_000)
"""The sweep would cover up a change that the watcher missed."""


def server_with(setup):
    """The program, after a statement that changes its world."""
    return [sys.executable, "-c", f"{setup}\nfrom skills_ls.cli.main import main\nexit(main())"]


def start(*args, setup="", env=None, **more):
    """A command's process, for a test that signals or races it. `setup` is as for `server_with`."""
    how = in_a_fork(*args, env=env, first=lambda: exec(setup, {}))
    command = server_with(setup) if setup else COMMAND
    return subprocess.Popen([*command, *args], env={**os.environ, **(env or {})}, **how, **more)


def run(*args, cwd, status=0, env=None, **more):
    """Run a command; `status` is the exit status to insist on, or None for any."""
    args = list(map(str, args))
    if "preexec_fn" not in more:
        more |= in_a_fork(*args, env=env)
    elif more["preexec_fn"] is _cap:
        more |= in_a_fork(*args, env=env, first=_cap_a_fork)
    done = subprocess.run(
        [*COMMAND, *args],
        cwd=cwd,
        env={**os.environ, **(env or {})},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=10 * PATIENCE,
        **more,
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert status in (None, done.returncode), done.stdout + done.stderr
    return done


def run_json(*args, **more):
    return json.loads(run(args[0], "--json", *args[1:], **more).stdout)


def names(result):
    """Those of the skills in an operation's result."""
    return [skill["name"] for skill in result["skills"]]


def _cap(memory=700 << 20):
    """Caps memory, and processor time, which a busy machine cannot stretch."""
    import resource  # not on Windows

    resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


def _cap_a_fork():
    """It holds the test's memory too, and the 50 MB that a fresh start takes."""
    with open("/proc/self/statm") as sizes:
        held = int(sizes.read().split()[0]) * os.sysconf("SC_PAGE_SIZE")
    _cap(held + (650 << 20))


CAPPED_ON_LINUX = {"preexec_fn": _cap} if sys.platform == "linux" else {}


def about(file):
    """The params of a request about a whole file."""
    return {"textDocument": {"uri": file.as_uri()}}


def at(file, line, character):
    return about(file) | {"position": {"line": line, "character": character}}


class ErrorReply(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code = error["code"]


class Daemon:
    """A bare client, which unlike pytest-lsp's can send anything at all."""

    def __init__(
        self,
        *folders,
        trust=False,
        options=None,
        capabilities=None,
        setup="",
        command=None,
        start=True,
    ):
        """`setup` is as for `server_with`. A `command` is started as it is."""
        pipe = subprocess.PIPE
        how = {} if command else in_a_fork(first=lambda: exec(setup, {}))
        command = command or (server_with(setup) if setup else COMMAND)
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, **how)
        self.notifications = []
        self.section = None
        self.unanswered = None
        """If a list, it takes the ids of the server's requests, which then get no reply."""
        self._inbox = queue.Queue()
        self._last_id = 0
        threading.Thread(target=self._read, daemon=True).start()
        if trust:
            options = {"trustedFolders": list(map(str, folders)), **(options or {})}
        if start:
            self.initialize(*folders, options=options, capabilities=capabilities)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def initialize(self, *folders, options=None, capabilities=None, **more):
        params = {
            "capabilities": capabilities or {},
            "workspaceFolders": [{"uri": f.as_uri(), "name": f.name} for f in folders],
            "initializationOptions": options,
        }
        result = self.request("initialize", params | more)
        self.notify("initialized", {})
        return result

    def send(self, message):
        body = message if isinstance(message, bytes) else json.dumps(message).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def notify(self, method, params=None):
        self.send({"jsonrpc": "2.0", "method": method, "params": params})

    def ask(self, method, params=None):
        self._last_id += 1
        message = {"jsonrpc": "2.0", "id": self._last_id, "method": method}
        self.send(message if params is None else {**message, "params": params})
        return self._last_id

    def reply(self, number):
        message = self._next(lambda m: "method" not in m and m["id"] == number)
        if "error" in message:
            raise ErrorReply(message["error"])
        return message["result"]

    def request(self, method, params=None):
        return self.reply(self.ask(method, params))

    def ask_command(self, operation, /, **given):
        params = {"command": f"skillsLs.{operation}", "arguments": [given]}
        return self.ask("workspace/executeCommand", params)

    def command(self, operation, /, **given):
        return self.reply(self.ask_command(operation, **given))

    def statuses(self, **given):
        return {skill["name"]: skill["status"] for skill in self.command("list", **given)["skills"]}

    def open(self, file, text=None):
        text = file.read_bytes().decode("utf-8-sig") if text is None else text
        document = {"uri": file.as_uri(), "languageId": "markdown", "version": 1, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": document})

    def change(self, file, text, version):
        document = {"uri": file.as_uri(), "version": version}
        self.notify(
            "textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]}
        )

    def close(self, file):
        self.notify("textDocument/didClose", about(file))

    def notified(self, method, when=lambda params: True):
        """The params of the next such notification, or of one that came unheeded."""

        def is_wanted(message):
            return message.get("method") == method and when(message["params"])

        for message in self.notifications:
            if is_wanted(message):
                self.notifications.remove(message)
                return message["params"]
        return self._next(is_wanted)["params"]

    def diagnostics(self, file, when=lambda rules: True):
        """The file's next ones whose rules suit `when`. No later wait can take earlier ones."""

        def is_its(params):
            return params["uri"] == file.as_uri()

        deadline = time.monotonic() + PATIENCE
        while True:
            found = self.notified("textDocument/publishDiagnostics", is_its)["diagnostics"]
            if when([each["code"] for each in found]):
                return found
            assert time.monotonic() < deadline, found

    def until(self, condition):
        """Wait for a change of the skills after which `condition()` holds."""
        while not condition():
            self.notified("skillsLs/didChangeSkills")

    def _next(self, is_wanted):
        deadline = time.monotonic() + PATIENCE
        while True:
            message = self._inbox.get(timeout=max(deadline - time.monotonic(), 0))
            assert message is not None, "the server has ended"
            if "method" in message and "id" in message and self.unanswered is not None:
                self.unanswered.append(message["id"])
            elif "method" in message and "id" in message:
                result = [self.section] if message["method"] == "workspace/configuration" else None
                self.send({"jsonrpc": "2.0", "id": message["id"], "result": result})
            if is_wanted(message):
                return message
            self.notifications.append(message)

    def _read(self):
        stream = self.process.stdout
        while header := stream.readline():
            assert header.startswith(b"Content-Length: "), header
            while stream.readline().strip():
                pass
            self._inbox.put(json.loads(stream.read(int(header.split()[1]))))
        self._inbox.put(None)
