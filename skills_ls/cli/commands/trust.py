"""`skills-ls trust`."""

import os
from argparse import Namespace

from skills_ls.cli.arguments import UsageError
from skills_ls.cli.terminal import complain, print_json
from skills_ls.disk.environment import Environment
from skills_ls.disk.trust import TrustListError, read_trusted, set_trusted
from skills_ls.text.escape import printable, well_formed
from skills_ls.text.paths import is_within


def trust(args: Namespace) -> int:
    written = args.directory or next(iter(args.workspace), os.curdir)
    folder, environment = os.path.realpath(written), Environment.current()
    try:
        # A folder that is gone can still be taken off the list.
        if not os.path.isdir(folder) and not (args.revoke and folder in read_trusted(environment)):
            raise UsageError(f"{written} is not a folder")
        changed = set_trusted(environment, folder, not args.revoke)
        holders = [granted for granted in read_trusted(environment) if is_within(folder, granted)]
    except TrustListError as error:
        complain(f"{error}; it was left as it is")
        return 1
    if args.json:
        print_json({"folder": well_formed(folder), "trusted": bool(holders), "changed": changed})
    elif not args.revoke:
        print(f"{'Trusted' if changed else 'Already trusted'}: {printable(folder)}")
    elif not holders:
        print(f"{'No longer trusted' if changed else 'Was not trusted'}: {printable(folder)}")
    if args.revoke and holders:
        complain(f"{folder} stays trusted, as it lies in {holders[0]}; revoke that too")
        return 1
    return 0
