"""`skills-ls new`."""

import os
from argparse import Namespace

from skills_ls.cli.arguments import UsageError
from skills_ls.cli.opening import inputs_of
from skills_ls.cli.terminal import complain, print_json, shown_path
from skills_ls.disk.files import write_atomically
from skills_ls.ide.template import new_skill
from skills_ls.spec.limits import DESCRIPTION_LENGTH, NEVER_ENTERED, SKILL_FILE
from skills_ls.spec.names import NAME_RULE, is_valid_name
from skills_ls.text.escape import printable, well_formed
from skills_ls.text.words import collapse, composed


def new(args: Namespace) -> int:
    name, description = composed(args.name), well_formed(collapse(args.description or ""))
    if not is_valid_name(name):
        raise UsageError(f"`{name}` cannot be a skill's name: {NAME_RULE}")
    if name in NEVER_ENTERED:
        raise UsageError(f"`{name}` cannot be a skill's name: such folders hold dependencies")
    if len(description) > DESCRIPTION_LENGTH:
        raise UsageError(f"the description is longer than {DESCRIPTION_LENGTH:,} characters")
    root = args.root or os.path.join(inputs_of(args).folders[0], ".agents", "skills")
    path = os.path.join(os.path.realpath(root), name, SKILL_FILE)
    if os.path.lexists(path):
        complain(f"{shown_path(path)} already exists")
        return 1
    write_atomically(path, new_skill(name, description).encode())
    if args.json:
        print_json({"location": well_formed(path)})
    else:
        advice = "" if description else ". Now write its description: models choose by it alone."
        print(f"Created {printable(shown_path(path))}{advice}")
    return 0
