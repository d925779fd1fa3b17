"""Installs the real loaders, runs them offline, and lists where a profile has drifted from one.

To follow a new release, change `version` in its profile and run this. It exits with 1 on any
disagreement.
"""

import argparse
import os
import random
import sys
from pathlib import Path

from platformdirs import user_cache_path

from skills_ls.assistants import PROFILES
from tests.oracle import contents, fixes, places, records
from tests.oracle.assistants import DISCOVERERS, LOADERS
from tests.oracle.edge_cases import edge_cases
from tests.oracle.generator import generate, mistype
from tests.oracle.install import install


def main():
    options = _parser().parse_args()
    tools = options.home.resolve()
    install(tools)
    print(f"seed {options.seed}")
    generated = generate(options.seed, options.count)
    sets = {
        "edge": edge_cases(),
        "sample": records.sample(),
        "generated": generated,
        "mistyped": mistype(options.seed, generated),
    }
    if options.corpus:
        files = sorted(options.corpus.rglob("SKILL.md"))
        sets["corpus"] = [contents.Case(file.parent.name, file.read_bytes()) for file in files]
    fixed = fixes.fixed(generated)
    drifted = []
    for assistant in options.only or LOADERS:
        record = _measure(assistant, tools, sets, fixed) | {"seed": options.seed}
        if options.record:
            records.write(assistant, record)
        if any(agreed < total for agreed, total in record["figures"].values()):
            drifted.append(assistant)
    print(f"Differences: {', '.join(drifted)}" if drifted else "Every prediction agrees.")
    return bool(drifted)


def _parser():
    parser = argparse.ArgumentParser("python -m tests.oracle", description=__doc__)
    parser.add_argument("--only", action="append", choices=LOADERS, help="default: all; may repeat")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="default: new")
    parser.add_argument("--count", type=int, default=1000, help="how many files to generate")
    parser.add_argument("--record", action="store_true", help="keep the answers for the tests")
    parser.add_argument(
        "--corpus",
        type=Path,
        default=os.environ.get("SKILLS_CORPUS"),
        help="a folder of public skills to compare on as well",
    )
    parser.add_argument(
        "--home",
        type=Path,
        default=os.environ.get("ORACLES_HOME") or user_cache_path("skills-ls-oracles"),
        help="where the loaders go, about 3 GB (default: ORACLES_HOME, or the user's cache)",
    )
    return parser


def _measure(assistant, tools, sets, fixed):
    answers, figures = {}, {}

    def report(name, outcomes):
        for difference in filter(None, outcomes):
            print(difference)
        agreed, total = figures[name] = outcomes.count(None), len(outcomes)
        print(f"{assistant} {PROFILES[assistant].version}, {name}: {agreed} of {total}", flush=True)

    for name, cases in sets.items():
        answers[name] = contents.ask(assistant, tools, cases)
        pairs = zip(cases, answers[name], strict=True)
        report(name, [contents.disagreement(assistant, case, real) for case, real in pairs])
    before = dict(zip(sets["generated"], answers["generated"], strict=True))
    report("fixed", fixes.losses(assistant, tools, fixed, before))
    rows = places.survey(assistant, tools) if assistant in DISCOVERERS else []
    if rows:
        report("places", [places.disagreement(assistant, row) for row in rows])
    return {
        "version": PROFILES[assistant].version,
        "figures": figures,
        "edge": {c.folder: real for c, real in zip(sets["edge"], answers["edge"], strict=True)},
        "sample": answers["sample"],
        "places": rows,
    }


if __name__ == "__main__":
    sys.exit(main())
