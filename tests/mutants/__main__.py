"""`python -m tests.mutants [AREA ...]`, on Linux. Fails if a mutant survives unexplained."""

import argparse
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

import pytest

from tests.mutants.areas import AREAS, LEFT_OUT
from tests.mutants.making import title_of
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
    has_failed = False
    for name in args.areas or AREAS:
        verdicts = try_area(name, args.left)
        counts = Counter(verdicts.values())
        faults = [f"left: {mutant}" for mutant, verdict in verdicts.items() if verdict == "left"]
        faults += (f"listed in vain: {line}" for line in listed_in_vain(name, verdicts))
        parts = (f"{counts[kind]} {kind}" for kind in ("killed", "equivalent", "left", "not run"))
        print(*faults, f"{name}: {counts.total()} mutants, {', '.join(parts)}", sep="\n")
        if counts["not run"]:
            return 130  # it was interrupted
        has_failed |= bool(faults)
    return 1 if has_failed else 0


def try_area(name, only_left):
    record = KILLED / name
    equivalent = lines_of(EQUIVALENT)
    killed_before = lines_of(record) if only_left else set()
    outcomes = outcomes_in(AREAS[name], skipped=killed_before)

    def verdict(mutant):
        if mutant in killed_before or outcomes[mutant] in ("killed", "timed out"):
            return "killed"
        if mutant in equivalent:
            return "equivalent"
        return "left" if outcomes[mutant] == "survived" else "not run"

    killed = [mutant for mutant in outcomes if verdict(mutant) == "killed"]
    record.parent.mkdir(parents=True, exist_ok=True)
    record.write_text("\n".join(killed), encoding="utf-8")
    return {mutant: verdict(mutant) for mutant in outcomes}


def listed_in_vain(name, verdicts):
    """The area's lines in `equivalent.txt` whose mutant is killed, or no longer exists."""
    files = tuple(f"{title_of(file)} " for file in files_of(AREAS[name]))
    listed = (line for line in sorted(lines_of(EQUIVALENT)) if line.startswith(files))
    return [line for line in listed if verdicts.get(line) != "equivalent"]


def files_of(area):
    globs = (f"skills_ls/{glob}" for glob in area.modules.split())
    return [file for glob in globs for file in sorted(ROOT.glob(glob))]


def outcomes_in(area, skipped):
    tests = [f"tests/{path}" for path in area.tests.split()]
    wanted = " and ".join(f"not {word}" for word in LEFT_OUT)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HOME"] = scratch  # a mutant may have lost its guards
        trial = Trial(files_of(area), Path(scratch), skipped)
        options = ["-qs", "-k", wanted, f"--basetemp={scratch}/tests", "-p", "no:cacheprovider"]
        status = pytest.main([*options, *tests], plugins=[trial])
        if status and not (status == pytest.ExitCode.INTERRUPTED and trial.outcomes):
            sys.exit(status)
    return trial.outcomes


def lines_of(file):
    return set(file.read_text(encoding="utf-8").splitlines()) if file.exists() else set()


if __name__ == "__main__":
    sys.exit(main())
