"""How time grows with ten times the input, and memory as skills come and go."""

import json
import shutil
import tempfile
from pathlib import Path

from tests.benchmark.measures import in_turn, megabytes, process, row, served
from tests.support.doors import COMMAND
from tests.support.trees import add_skill, write

ROUNDS = 300


def _pages(folder, size):
    pages = {f"references/page-{n}.md": f"See [more](gone-{n}.md).\n" for n in range(size)}
    write(add_skill(folder, "big", body="".join(f"- [A]({p})\n" for p in pages)).parent, pages)


def _links(folder, size):
    add_skill(folder, "big", body="".join(f"- [A](references/{n}.md)\n" for n in range(size)))


def _plugin(folder, name):
    write(folder / name, {".claude-plugin/plugin.json": json.dumps({"name": name})})
    return add_skill(folder / name, name, root="skills")


def _plugins(folder, size):
    names = [f"plugin-{number}" for number in range(size)]
    for name in names:
        _plugin(folder, name)
    entries = [{"name": name, "source": f"./{name}"} for name in names]
    index = {"name": "many", "owner": {"name": "Us"}, "plugins": entries}
    write(folder, {".claude-plugin/marketplace.json": json.dumps(index, indent=2)})


def growth(_):
    inputs = ("pages", _pages, 150), ("links", _links, 3000), ("plugins", _plugins, 100)
    for title, lay_out, size in inputs:
        with tempfile.TemporaryDirectory() as large, tempfile.TemporaryDirectory() as small:
            lay_out(Path(large), size * 10)
            lay_out(Path(small), size)
            times = in_turn(3, *(process(*COMMAND, "check", cwd=f) for f in (large, small)))
        yield row(f"`check`, {size * 10:,} {title}", *times, f"{size:,}", 12)


def churn(workspace):
    folder = workspace(20)
    with served(folder) as daemon:

        def come_and_go(number):
            name = f"passing-{number}"
            files = add_skill(folder, name), _plugin(folder, name)
            daemon.until(lambda: name in daemon.statuses())
            for file in files:
                daemon.open(file)
                daemon.diagnostics(file)
                daemon.notify("textDocument/didClose", {"textDocument": {"uri": file.as_uri()}})
            shutil.rmtree(files[0].parent)
            shutil.rmtree(folder / name)
            daemon.until(lambda: name not in daemon.statuses())
            daemon.notifications.clear()

        sizes = []
        for first in (0, ROUNDS):
            for number in range(first, first + ROUNDS):
                come_and_go(number)
            sizes.append(megabytes(daemon))
    work = f"Memory after {2 * ROUNDS} skills and plugins came and went"
    figures = f"{sizes[1]:.1f} MB", f"after {ROUNDS}, {sizes[0]:.1f} MB"
    yield work, *figures, "within 1 MB", sizes[1] < sizes[0] + 1
