"""What an activation costs while the server works on a long request."""

import time
from statistics import quantiles

from tests.benchmark.measures import served, timed
from tests.benchmark.workspaces import typical_skill

SKILLS = 1500
LONG = {"the first search": ("search", {"query": "pdf"}), "a whole check": ("check", {})}


def meanwhile(workspace):
    name = typical_skill(workspace(SKILLS)).parent.name
    for title, (operation, given) in LONG.items():
        with served(workspace(SKILLS)) as daemon:
            params = {"command": f"skillsLs.{operation}", "arguments": [given]}
            long, times = daemon.ask("workspace/executeCommand", params), []
            while not any(message.get("id") == long for message in daemon.notifications):
                times.append(timed(lambda: daemon.command("activate", name=name, invokedBy="user")))
                time.sleep(0.02)
        p95 = quantiles(times, n=20)[-1]
        work = f"`activate` during {title}, {SKILLS:,} skills, p95"
        yield work, f"{p95:.0f} ms", f"{len(times)} activations", "under 50 ms", p95 < 50
