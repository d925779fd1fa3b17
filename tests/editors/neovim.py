"""A real, headless Neovim with the plugin on its runtime path."""

import json
import queue
import shutil
import subprocess
import threading
import time
from pathlib import Path

from tests.support.fork_server import forking_command
from tests.support.needs import require
from tests.support.trees import ROOT

PLUGIN = ROOT / "editor-clients" / "neovim"
PATIENCE = 90

_BRIDGE = Path(__file__).with_name("bridge.lua")


class Neovim:
    def __init__(self, cwd, *files, cmd=(), settings=None, plugin=PLUGIN, env=None):
        """`cmd` replaces the usual server. With `cmd=None`, `setup()` is never called."""
        start = [
            f"lua dofile({_lua(str(_BRIDGE))})",
            f"lua vim.opt.runtimepath:prepend({_lua(str(plugin))})",
            "set noswapfile modeline",
        ]
        if cmd is not None:
            options = {"cmd": cmd or forking_command()}
            if settings is not None:
                options["settings"] = settings
            start.append(f"lua require('skills_ls').setup({_lua(options)})")
        program = require(shutil.which("nvim"), "Neovim: put `nvim` on PATH")
        flags = [word for line in start for word in ("--cmd", line)]
        self._process = subprocess.Popen(
            [program, "--clean", "--headless", *flags, *map(str, files)],
            cwd=cwd,
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self._inbox = queue.Queue()
        threading.Thread(target=self._read, daemon=True).start()
        self.until(lambda: self.lua("return vim.v.vim_did_enter == 1"))

    def close(self):
        self._process.stdin.close()
        try:
            self._process.wait(PATIENCE)
        finally:
            self._process.kill()

    def lua(self, code, *args):
        self._process.stdin.write(json.dumps({"code": code, "args": args}).encode() + b"\n")
        self._process.stdin.flush()
        reply = self._inbox.get(timeout=PATIENCE)
        assert reply and reply["ok"], reply
        return reply.get("value")

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (value := condition()):
            assert time.monotonic() < deadline, self.lua(
                "return { notices, vim.fn.execute('messages'), vim.fn.getline(1, '$') }"
            )
            time.sleep(0.02)
        return value

    def type(self, keys):
        self.lua("vim.api.nvim_input(...)", keys)

    def command(self, line):
        self.lua("vim.cmd(...)", line)

    def edit(self, file, line=1, column=0):
        """Open a skill, and wait for the server to attach."""
        self.lua("vim.cmd.edit(vim.fn.fnameescape(...))", str(file))
        self.until(lambda: self.lua("return #vim.lsp.get_clients({ bufnr = 0 }) > 0"))
        self.lua("vim.api.nvim_win_set_cursor(0, { ... })", line, column)

    def name(self):
        return self.lua("return vim.api.nvim_buf_get_name(0)")

    def text(self, file=None):
        code = "return vim.fn.getbufline(... == '' and '%' or vim.fn.bufadd(...), 1, '$')"
        return "\n".join(self.lua(code, str(file or "")))

    def report(self, title):
        self.until(lambda: self.name() == f"skills-ls://{title}")
        return self.text()

    def diagnostics(self):
        return {found["code"]: found for found in self.lua("return vim.diagnostic.get(0)")}

    def roots(self):
        return self.lua(
            "return vim.tbl_map(function(c) return c.root_dir or false end,"
            " vim.lsp.get_clients({ _uninitialized = true }))"
        )

    def notice(self, part):
        return self.until(lambda: next((n for n in self.lua("return notices") if part in n), None))

    def question(self):
        return self.until(lambda: self.lua("return questions[1] and questions[1].shown"))

    def choose(self, part):
        """Answer the next picker with the first row that holds `part`; return what it showed."""
        shown = self.question()
        rows = [index for index, row in enumerate(shown["rows"], 1) if part in row]
        assert rows, shown
        self.answer(rows[0])
        return shown

    def answer(self, *value):
        """With no value, cancel."""
        self.question()
        self.lua("table.remove(questions, 1).answer(...)", *value)

    def start_call(self, function, *params):
        self.lua(
            "local name, params = ...; require('skills_ls')[name](params, function(err, result)"
            " table.insert(replies, { err = err, result = result }) end)",
            function,
            *params,
        )

    def reply(self):
        return self.until(lambda: self.lua("return table.remove(replies, 1)"))

    def call(self, function, **params):
        self.start_call(function, params)
        reply = self.reply()
        assert "err" not in reply, reply
        return reply["result"]

    def catalog(self, **params):
        return [skill["name"] for skill in self.call("catalog", **params)["skills"]]

    def _read(self):
        for line in self._process.stdout:
            self._inbox.put(json.loads(line))
        self._inbox.put(None)


def _lua(value):
    return f"vim.json.decode([==[{json.dumps(value)} ]==])"
