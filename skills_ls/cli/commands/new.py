"""`skills-ls new`."""

import os
from argparse import Namespace
from contextlib import suppress

from skills_ls.assistants import PROFILES, PROJECT_ROOTS, Place, Profile, readers
from skills_ls.cli.arguments import UsageError, inputs_of
from skills_ls.cli.terminal import complain, print_json, shown_path
from skills_ls.disk.environment import Environment
from skills_ls.disk.files import write_atomically
from skills_ls.disk.inputs import Inputs
from skills_ls.disk.links import make_link
from skills_ls.disk.plan import make_plan
from skills_ls.ide.new_skills import refusal
from skills_ls.ide.template import new_skill
from skills_ls.managing.linking import fewest, spots_for
from skills_ls.spec.limits import SKILL_FILE
from skills_ls.syntax.trigger_tests import STARTER_FILE, starter
from skills_ls.text.escape import printable, well_formed
from skills_ls.text.words import collapse, composed, series


def new(args: Namespace) -> int:
    name, description = composed(args.name), well_formed(collapse(args.description or ""))
    if reason := refusal(name, description):
        raise UsageError(reason)
    inputs = inputs_of(args)
    root, missed = (args.root, []) if args.root else _root_for_targets(inputs)
    path = os.path.join(os.path.realpath(root), name, SKILL_FILE)
    tests = os.path.join(os.path.dirname(path), *STARTER_FILE.split("/"))
    # With --evals, a skill that exists only gains the tests.
    if os.path.lexists(taken := tests if args.evals else path):
        complain(f"{shown_path(taken)} already exists")
        return 1
    if args.evals and os.path.islink(os.path.dirname(tests)):
        raise UsageError(f"{shown_path(os.path.dirname(tests))} is a link")
    if is_new := not os.path.lexists(path):
        write_atomically(path, new_skill(name, description).encode())
    if args.evals:
        write_atomically(tests, starter(name).encode())
    links = _link_for(missed, os.path.dirname(path), inputs.folders[0]) if is_new else []
    if args.json:
        print_json({"location": well_formed(path), "links": list(map(well_formed, links))})
        return 0
    if is_new:
        advice = "" if description else ". Now write its description: models choose by it alone."
        print(f"Created {printable(shown_path(path))}{advice}")
        for link in links:
            print(f"Linked it as {printable(shown_path(link))}, as the targets share no root")
        if not name.isascii():
            complain(
                "some assistants take only a-z in a name; `skills-ls compat` says which", "info"
            )
    if args.evals:
        print(f"Created {printable(shown_path(tests))}. Put in requests as users would word them.")
    return 0


def _root_for_targets(inputs: Inputs) -> tuple[str, list[Profile]]:
    """The first root that all the targets read or, failing that, most of them; and the others."""
    folder = inputs.folders[0]
    plan = make_plan(inputs, Environment.current())
    for problem in plan.problems:
        complain(problem, "warning")
    targets = [PROFILES[target] for target in plan.folders[folder].targets]

    def missed_by(root: str) -> list[Profile]:
        reading = readers(Place("project", root, ("skill",)))
        return [each for each in targets if each.search.project and each not in reading]

    root = min(PROJECT_ROOTS, key=lambda root: len(missed_by(root)))
    return os.path.join(folder, *root.split("/")), missed_by(root)


def _link_for(targets: list[Profile], skill: str, project: str) -> list[str]:
    spots = spots_for(os.path.basename(skill), project, targets, Environment.current())
    made = []
    for spot in fewest([spot for spot in spots if not os.path.lexists(spot.path)]):
        with suppress(OSError):
            make_link(spot.path, skill, project)
            made.append(spot)
    if missed := [each.title for each in targets if not any(each in s.readers for s in made)]:
        complain(f"{series(missed)} will not find it, as no link for that can be made", "warning")
    return [spot.path for spot in made]
