"""`skills-ls new`."""

import os
from argparse import Namespace

from skills_ls.assistants import PROFILES, PROJECT_ROOTS, Place, readers
from skills_ls.cli.arguments import UsageError, inputs_of
from skills_ls.cli.terminal import complain, print_json, shown_path
from skills_ls.disk.environment import Environment
from skills_ls.disk.files import write_atomically
from skills_ls.disk.inputs import Inputs
from skills_ls.disk.plan import make_plan
from skills_ls.ide.new_skills import refusal
from skills_ls.ide.template import new_skill
from skills_ls.spec.limits import SKILL_FILE
from skills_ls.syntax.trigger_tests import STARTER_FILE, starter
from skills_ls.text.escape import printable, well_formed
from skills_ls.text.words import collapse, composed, series


def new(args: Namespace) -> int:
    name, description = composed(args.name), well_formed(collapse(args.description or ""))
    if reason := refusal(name, description):
        raise UsageError(reason)
    root = args.root or _root_for_targets(inputs_of(args))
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
    if args.json:
        print_json({"location": well_formed(path)})
        return 0
    if is_new:
        advice = "" if description else ". Now write its description: models choose by it alone."
        print(f"Created {printable(shown_path(path))}{advice}")
        if not name.isascii():
            complain(
                "some assistants take only a-z in a name; `skills-ls compat` says which", "info"
            )
    if args.evals:
        print(f"Created {printable(shown_path(tests))}. Put in requests as users would word them.")
    return 0


def _root_for_targets(inputs: Inputs) -> str:
    """The first root that all the targets read or, failing that, most of them."""
    folder = inputs.folders[0]
    plan = make_plan(inputs, Environment.current())
    for problem in plan.problems:
        complain(problem, "warning")
    targets = [PROFILES[target] for target in plan.folders[folder].targets]

    def missed_by(root: str) -> list[str]:
        reading = readers(Place("project", root, ("skill",)))
        return [each.title for each in targets if each.search.project and each not in reading]

    root = min(PROJECT_ROOTS, key=lambda root: len(missed_by(root)))
    if missed := missed_by(root):
        complain(f"no root suits all the targets: {series(missed)} will not read {root}", "warning")
    return os.path.join(folder, *root.split("/"))
