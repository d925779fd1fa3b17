"""Measures what a person waits for, beside an empty pygls server and other checkers."""

import argparse
import os
import tempfile
from functools import cache
from pathlib import Path

from tests.benchmark import measures
from tests.benchmark.conversations import conversation
from tests.benchmark.growth import churn, growth
from tests.benchmark.history import history
from tests.benchmark.repositories import repositories
from tests.benchmark.status import status
from tests.benchmark.waiting import meanwhile
from tests.benchmark.workspaces import build

MEASURES = {
    "repositories": lambda _: repositories(args.repository, args.beside),
    **measures.MEASURES,
    **{each.__name__: each for each in (meanwhile, churn, growth, conversation, status, history)},
}

parser = argparse.ArgumentParser(prog="python -m tests.benchmark", description=__doc__)
parser.add_argument("skills", type=Path, help="a folder with real skills anywhere below it")
parser.add_argument(
    "--repository",
    action="append",
    default=[],
    type=lambda path: Path(path).resolve(),
    help="a whole public repository to check, beside agnix if that is on PATH; may repeat",
)
parser.add_argument("--beside", metavar="PROGRAM", help="another release of skills-ls")
parser.add_argument("--only", action="append", choices=MEASURES)
args = parser.parse_args()

with tempfile.TemporaryDirectory() as scratch:
    os.environ["HOME"] = scratch

    @cache
    def workspace(size):
        return build(args.skills, Path(scratch).resolve() / str(size), size)

    print("| Work | skills-ls | Beside | Ratio or target | Met |\n|---|---|---|---|---|")
    for name in args.only or MEASURES:
        for *cells, is_met in MEASURES[name](workspace):
            print("|", " | ".join([*cells, "yes" if is_met else "**no**"]), "|", flush=True)
