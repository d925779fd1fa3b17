"""Runs a real loader with a scratch home, an empty environment and no network (Linux only)."""

import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

TIMEOUT_SECONDS = 300


@contextmanager
def sandbox(tools):
    with tempfile.TemporaryDirectory(prefix="oracle-") as scratch:
        box = Sandbox(tools, Path(scratch).resolve())
        box.home.mkdir()
        yield box


@dataclass(frozen=True)
class Sandbox:
    tools: Path
    root: Path

    @property
    def home(self):
        return self.root / "home"

    def package(self, path):
        return self.tools / "npm/node_modules" / path

    def command(self, *argv, **env):
        path = f"{self.tools}/node/bin:/usr/bin:/bin"
        env = {"PATH": path, "HOME": self.home, "TMPDIR": self.root, "LANG": "C.UTF-8", **env}
        unshare = ["unshare", "-n" if os.geteuid() == 0 else "-rn"]
        pairs = [f"{key}={value}" for key, value in env.items()]
        return [*unshare, "env", "-i", *pairs, "timeout", str(TIMEOUT_SECONDS), *map(str, argv)]

    def run(self, *argv, cwd=None, may_say=None, stdin="", **env):
        """Return what the program printed. A failure that does not say `may_say` ends the run."""
        # Files, because a program that exits abruptly can cut a pipe short.
        paths = self.root / "stdout", self.root / "stderr"
        with paths[0].open("wb") as out_file, paths[1].open("wb") as err_file:
            code = subprocess.run(
                self.command(*argv, **env),
                cwd=cwd or self.root,
                input=stdin.encode(),
                stdout=out_file,
                stderr=err_file,
                check=False,
            ).returncode
        out, err = (path.read_bytes().decode("utf-8", "replace") for path in paths)
        if code and not (may_say and may_say in out):
            sys.exit(f"{argv[0]} exited with {code}\n{out[-1000:]}\n{err[-2000:]}")
        return out


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
