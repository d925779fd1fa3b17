"""`python -m tests.mutants [AREA ...]`, on Linux. Fails if a mutant survives unexplained."""

import argparse
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

import pytest

from tests.mutants.areas import AREAS, LEFT_OUT
from tests.mutants.running import Trial
from tests.support.trees import ROOT

EQUIVALENT = Path(__file__).with_name("equivalent.txt")
KILLED = ROOT / ".pytest_cache" / "killed-mutants"


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.mutants")
    parser.add_argument("areas", nargs="*", metavar="AREA", help=", ".join(AREAS))
    parser.add_argument("--left", action="store_true", help="skip what the last run killed")
    args = parser.parse_args()
    if unknown := set(args.areas) - set(AREAS):
        parser.error(f"no such area: {', '.join(sorted(unknown))}")
    os.chdir(ROOT)
    left = [try_area(name, args.left) for name in args.areas or AREAS]
    return int(any(left))


def try_area(name, only_left):
    """Prints the survivors and the counts, and returns how many mutants are left."""
    record = KILLED / name
    equivalent = lines_of(EQUIVALENT)
    killed_before = lines_of(record) if only_left else set()
    outcomes = outcomes_in(AREAS[name], skipped=equivalent | killed_before)
    left = {mutant for mutant, outcome in outcomes if outcome == "survived"}
    killed = {mutant for mutant, _ in outcomes} - left - equivalent
    record.parent.mkdir(parents=True, exist_ok=True)
    record.write_text("\n".join(sorted(killed)), encoding="utf-8")
    counts = Counter(
        "equivalent" if mutant in equivalent else "left" if outcome == "survived" else "killed"
        for mutant, outcome in outcomes
    )
    parts = (f"{counts[kind]} {kind}" for kind in ("killed", "equivalent", "left"))
    print(f"{name}: {len(outcomes)} mutants, {', '.join(parts)}", flush=True)
    return counts["left"]


def outcomes_in(area, skipped):
    files = [file for glob in area.modules.split() for file in ROOT.glob(f"skills_ls/{glob}")]
    tests = [f"tests/{path}" for path in area.tests.split()]
    wanted = " and ".join(f"not {word}" for word in LEFT_OUT)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HOME"] = scratch  # a mutant may have lost its guards
        trial = Trial(sorted(files), Path(scratch), skipped)
        options = ["-qs", "-k", wanted, f"--basetemp={scratch}/tests", "-p", "no:cacheprovider"]
        if status := pytest.main([*options, *tests], plugins=[trial]):
            sys.exit(status)
    return trial.outcomes


def lines_of(file):
    return set(file.read_text(encoding="utf-8").splitlines()) if file.exists() else set()


if __name__ == "__main__":
    sys.exit(main())
