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
    left = 0
    for name in args.areas or AREAS:
        counts = try_area(name, args.left)
        parts = (f"{counts[kind]} {kind}" for kind in ("killed", "equivalent", "left", "not run"))
        print(f"{name}: {counts.total()} mutants, {', '.join(parts)}", flush=True)
        if counts["not run"]:
            return 130  # it was interrupted
        left += counts["left"]
    return 1 if left else 0


def try_area(name, only_left):
    record = KILLED / name
    equivalent = lines_of(EQUIVALENT)
    killed_before = lines_of(record) if only_left else set()
    outcomes = outcomes_in(AREAS[name], skipped=equivalent | killed_before)

    def verdict(mutant):
        if mutant in equivalent:
            return "equivalent"
        if mutant in killed_before or outcomes[mutant] in ("killed", "timed out"):
            return "killed"
        return "left" if outcomes[mutant] == "survived" else "not run"

    killed = [mutant for mutant in outcomes if verdict(mutant) == "killed"]
    record.parent.mkdir(parents=True, exist_ok=True)
    record.write_text("\n".join(killed), encoding="utf-8")
    return Counter(map(verdict, outcomes))


def outcomes_in(area, skipped):
    globs = (f"skills_ls/{glob}" for glob in area.modules.split())
    files = [file for glob in globs for file in sorted(ROOT.glob(glob))]
    tests = [f"tests/{path}" for path in area.tests.split()]
    wanted = " and ".join(f"not {word}" for word in LEFT_OUT)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HOME"] = scratch  # a mutant may have lost its guards
        trial = Trial(files, Path(scratch), skipped)
        options = ["-qs", "-k", wanted, f"--basetemp={scratch}/tests", "-p", "no:cacheprovider"]
        status = pytest.main([*options, *tests], plugins=[trial])
        if status and not (status == pytest.ExitCode.INTERRUPTED and trial.outcomes):
            sys.exit(status)
    return trial.outcomes


def lines_of(file):
    return set(file.read_text(encoding="utf-8").splitlines()) if file.exists() else set()


if __name__ == "__main__":
    sys.exit(main())
