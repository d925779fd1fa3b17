"""`status` beside `list`, and `status --usage` on a gigabyte of logs beside `grep -c`."""

import json
import subprocess
import sys
import tempfile
from contextlib import closing
from itertools import count, cycle
from pathlib import Path

from tests.benchmark.measures import in_turn, process, row
from tests.support import logs
from tests.support.doors import COMMAND

FIVE = "--target", "claude-code,codex,gemini-cli,copilot-cli,opencode"
BYTES_EACH = 200 * 10**6
RECORDS_IN_A_LOG, RECORDS_FOR_A_USE = 500, 100

# A child's peak starts at its parent's size, so the parent must be smaller than this program.
_PRINTS_PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
"""


def status(workspace):
    folder = workspace(150)
    (folder / ".agents").mkdir(exist_ok=True)
    (folder / ".agents/skills").symlink_to(folder / ".claude/skills")  # so that all five list them
    works = process(*COMMAND, "status", *FIVE, cwd=folder), process(*COMMAND, "list", cwd=folder)
    yield row("`status`, 150 skills, five assistants", *in_turn(7, *works), "`list`", 3)

    with tempfile.TemporaryDirectory() as home:
        uses = write_logs(Path(home), sorted(folder.glob(".claude/skills/*/SKILL.md")))
        ours = "env", f"HOME={home}", *COMMAND, "status", "--usage", "--json", *FIVE
        grep = process("grep", "-rc", "commandName", home)
        times = in_turn(5, process(*ours, cwd=folder), grep)
        yield row("`status --usage`, 1 GB of logs", *times, "`grep -c`", 5)
        measured = sys.executable, "-c", _PRINTS_PEAK_MEMORY, *ours
        done = subprocess.run(measured, cwd=folder, capture_output=True, check=True)
        skills, megabytes = json.loads(done.stdout)["skills"], int(done.stderr.split()[-1]) / 1024
    assert sum(use["model"] for skill in skills for use in skill["uses"].values()) == uses
    yield "Its memory", f"{megabytes:,.0f} MB", "", "under 150 MB", megabytes < 150


def write_logs(home, files):
    """As much for each assistant, with real skills as the tools' output. Counts the uses."""
    texts = cycle(file.read_text("utf-8", "replace")[:4000] for file in files)
    used, ids = cycle(files[::3]), count()
    formats = {
        f"{logs.CLAUDE}/{{}}.jsonl": (
            lambda text: logs.claude_says("id", 1, [{"type": "tool_result", "content": text}]),
            lambda id, file: logs.claude_calls(id, 2, file.parent.name),
        ),
        f"{logs.CODEX}/rollout-{{}}.jsonl": (
            lambda text: {**logs.codex_starts(1), "output": text},
            lambda id, file: logs.codex_reads(2, f"/{id}/{file.parent.name}/SKILL.md"),
        ),
        f"{logs.GEMINI}/{{}}.jsonl": (
            lambda text: {"timestamp": logs.at(1), "type": "gemini", "content": text},
            lambda id, file: logs.gemini_calls(id, 2, file.parent.name),
        ),
        f"{logs.COPILOT}/{{}}/events.jsonl": (
            lambda text: {"type": "tool.done", "timestamp": logs.at(1), "data": text},
            lambda id, file: logs.copilot_invokes(id, 2, file.parent.name),
        ),
    }
    for path, (other, use) in formats.items():
        size = 0
        while size < BYTES_EACH:
            records = [
                other(next(texts))
                if number % RECORDS_FOR_A_USE
                else use(str(next(ids)), next(used))
                for number in range(1, RECORDS_IN_A_LOG + 1)
            ]
            size += logs.log(home, path.format(size), *records).stat().st_size
    with closing(logs.opencode_database(home)) as database:
        while (home / logs.OPENCODE).stat().st_size < BYTES_EACH:
            database.execute("BEGIN")
            for _ in range(RECORDS_FOR_A_USE - 1):
                logs.opencode_adds(database, 1, "assistant", {"type": "text", "text": next(texts)})
            call = logs.opencode_calls(2, next(used).parent.name)
            call["state"]["time"]["start"] += next(ids)
            logs.opencode_adds(database, 2, "assistant", call)
            database.execute("COMMIT")
    return next(ids)
