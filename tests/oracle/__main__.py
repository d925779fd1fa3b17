"""Installs the real loaders, runs them offline, and prints where our predictions differ.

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
from tests.oracle import contents, places, records
from tests.oracle.assistants import DISCOVERERS, LOADERS
from tests.oracle.edge_cases import edge_cases
from tests.oracle.generator import generate, mistype
from tests.oracle.install import install

SAMPLE = 200


def main():
    options = _parser().parse_args()
    tools = options.home.resolve()
    install(tools)
    print(f"seed {options.seed}")
    generated = generate(options.seed, options.count)
    sets = {
        "edge": edge_cases(),
        "generated": generated,
        "mistyped": mistype(options.seed, generated),
    }
    answers, figures = {}, []
    for name, cases in sets.items():
        answers[name] = _ask(tools, cases)
        found = {
            assistant: [
                contents.disagreement(assistant, case, real[assistant])
                for case, real in answers[name]
            ]
            for assistant in LOADERS
        }
        figures.append(_report(name, found) | ({} if name == "edge" else {"seed": options.seed}))
    rows = places.survey(tools)
    found = {
        assistant: [places.disagreement(assistant, row) for row in rows]
        for assistant in DISCOVERERS
    }
    figures.append(_report("places", found))
    if options.record:
        _record(answers, rows, figures)
    return any(agreed < row["of"] for row in figures for agreed in row["agreed"].values())


def _parser():
    parser = argparse.ArgumentParser("python -m tests.oracle", description=__doc__)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="default: new")
    parser.add_argument("--count", type=int, default=1000, help="how many files to generate")
    parser.add_argument("--record", action="store_true", help="keep the answers for the tests")
    parser.add_argument(
        "--home",
        type=Path,
        default=os.environ.get("ORACLES_HOME") or user_cache_path("skills-ls-oracles"),
        help="where the loaders go, about 1.2 GB (default: ORACLES_HOME, or the user's cache)",
    )
    return parser


def _ask(tools, cases):
    real = {assistant: contents.ask(assistant, tools, cases) for assistant in LOADERS}
    return [(case, {name: real[name][case.folder] for name in real}) for case in cases]


def _report(name, found):
    agreed = {}
    for assistant, outcomes in found.items():
        for disagreement in filter(None, outcomes):
            print(disagreement)
        agreed[assistant] = outcomes.count(None)
        print(f"{name}: {assistant} agrees on {agreed[assistant]} of {len(outcomes)}", flush=True)
    versions = {assistant: PROFILES[assistant].version for assistant in found}
    return {"set": name, "of": len(outcomes), "agreed": agreed, "versions": versions}


def _record(answers, rows, figures):
    records.write(
        "edge", ({"folder": case.folder, "answers": real} for case, real in answers["edge"])
    )
    sample = answers["generated"][:SAMPLE] + answers["mistyped"][SAMPLE : SAMPLE + SAMPLE // 2]
    records.write(
        "generated",
        (
            {"folder": case.folder, "text": case.content.decode(), "answers": real}
            for case, real in sample
        ),
    )
    records.write("places", rows)
    records.write("figures", figures)


if __name__ == "__main__":
    sys.exit(main())
