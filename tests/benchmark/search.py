"""Measures how often search finds the skill that a request was written for.

REQUESTS has one JSON object a line: `query`, `skill` (the path of its SKILL.md below SKILLS, whose
first folder is its repository), `should_trigger` and `lang`. The requests of half of the skills
were used to choose the constants in `runtime/search.py`, and only the others count by default.
"""

import argparse
import json
import os
import random
import shutil
import tempfile
import zlib
from functools import partial
from pathlib import Path
from statistics import quantiles

from skills_ls.disk.inputs import Inputs
from skills_ls.operations.listing import Catalog
from skills_ls.operations.search import Search
from skills_ls.workspace.state import Workspace
from tests.benchmark.measures import EMPTY, megabytes, served, timed
from tests.benchmark.workspaces import build
from tests.support.doors import Daemon

LIBRARY_SIZE = 350


def read_requests(file, tuning=False):
    rows = map(json.loads, file.read_text(encoding="utf-8").splitlines())
    wanted = [row for row in rows if row["should_trigger"]]
    return [row for row in wanted if (zlib.crc32(row["skill"].encode()) % 2 == 0) == tuning]


def opened(folder):
    workspace = Workspace(Inputs((str(folder),), trust_all=True))
    workspace.refresh()
    return workspace


def ranks_in_repository(skills, requests):
    """Each request, the number of skills in its repository, and its skill's rank if below 5."""
    workspaces = {}
    for request in requests:
        repository = request["skill"].partition("/")[0]
        if repository not in workspaces:
            workspaces[repository] = opened(skills / repository)
        workspace = workspaces[repository]
        found = Search(request["query"], limit=5, all=True).run(workspace)["skills"]
        files, wanted = [Path(skill["location"]) for skill in found], skills / request["skill"]
        yield request, len(workspace.snapshot.skills), files.index(wanted) if wanted in files else 5


def held_by_catalog(skills, requests, scratch):
    """For each request whose skill is in a random library: is it listed with `query`, without?"""
    paths = sorted(file.relative_to(skills).as_posix() for file in skills.rglob("SKILL.md"))
    random.Random(0).shuffle(paths)
    for start in range(0, len(paths), LIBRARY_SIZE):
        library, by_folder = scratch / str(start), {}
        for number, path in enumerate((paths * 2)[start : start + LIBRARY_SIZE]):
            folder = library / ".agents/skills" / str(number) / Path(path).parent.name
            folder.mkdir(parents=True)
            by_folder[path] = str(shutil.copy(skills / path, folder))
        workspace = opened(library)
        offered, plain = locations(workspace, budget=0), locations(workspace)
        for request in requests:
            file = by_folder.get(request["skill"])
            if request["skill"] in paths[start : start + LIBRARY_SIZE] and file in offered:
                yield file in locations(workspace, query=request["query"]), file in plain


def locations(workspace, **given):
    return {skill["location"] for skill in Catalog(**given).run(workspace)["skills"]}


def speed(library, requests, scratch):
    """Through the language server among 10,000, in turn with an empty request."""
    with served(build(library, scratch / "large", 10_000)) as ours, Daemon(command=EMPTY) as empty:
        before = megabytes(ours)
        first = timed(lambda: ours.command("search", query="first"))
        times = [
            (
                timed(partial(ours.command, "search", query=request["query"])),
                timed(partial(empty.command, "nothing")),
            )
            for request in requests
        ]
        searches, floors = (quantiles(column, n=100) for column in zip(*times, strict=True))
        for percent in (50, 95):
            search, floor = searches[percent - 1], floors[percent - 1]
            print(f"Warm p{percent}: {search:.2f} ms, {search / floor:.1f} times {floor:.2f} ms")
        print(f"First search: {first / 1000:.1f} s")
        print(f"Memory: {before:.1f} MB, and {megabytes(ours) - before:.1f} MB more afterwards")


def row(label, hits):
    print(f"| {label} | {len(hits):,} | {sum(hits) / len(hits):.1%} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m tests.benchmark.search", description=__doc__)
    parser.add_argument("skills", type=Path, metavar="SKILLS")
    parser.add_argument("requests", type=Path, metavar="REQUESTS")
    parser.add_argument("--tuning", action="store_true", help="use the other half")
    parser.add_argument("--speed", type=Path, metavar="DIR", help="time it too, on these skills")
    args = parser.parse_args()
    skills, requests = args.skills.resolve(), read_requests(args.requests, args.tuning)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HOME"] = scratch
        ranks = list(ranks_in_repository(skills, requests))
        print("| The right skill is | Requests | Share |\n|---|---|---|")
        row("First", [rank == 0 for _, _, rank in ranks])
        row("In the first five", [rank < 5 for _, _, rank in ranks])
        row("First, among 20 or more", [rank == 0 for _, size, rank in ranks if size >= 20])
        row("First, in Korean", [rank == 0 for each, _, rank in ranks if each["lang"] == "ko"])
        with_query, without = zip(
            *held_by_catalog(skills, requests, Path(scratch).resolve()), strict=True
        )
        row(f"In the catalog of {LIBRARY_SIZE}, with `query`", with_query)
        row(f"In the catalog of {LIBRARY_SIZE}, without", without)
        if args.speed:
            speed(args.speed, requests, Path(scratch).resolve())
