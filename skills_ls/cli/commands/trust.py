"""`skills-ls trust`."""

import os
from argparse import Namespace

from skills_ls.audit.auditor import Auditor
from skills_ls.audit.results import SkillAudit
from skills_ls.cli.arguments import UsageError
from skills_ls.cli.opening import scanned
from skills_ls.cli.reports import powers
from skills_ls.cli.terminal import complain, print_json
from skills_ls.disk.environment import Environment
from skills_ls.disk.inputs import Inputs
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
    skills = [] if args.revoke else _skills_served_from(folder)
    if args.json:
        result = {"folder": well_formed(folder), "trusted": bool(holders), "changed": changed}
        print_json({**result, "skills": skills})
    elif not args.revoke:
        print(f"{'Trusted' if changed else 'Already trusted'}: {printable(folder)}")
        if skills:
            print(f"\n{powers.text(skills)}\nTo take the trust back, run this again with --revoke.")
    elif not holders:
        print(f"{'No longer trusted' if changed else 'Was not trusted'}: {printable(folder)}")
    if args.revoke and holders:
        complain(f"{folder} stays trusted, as it lies in {holders[0]}; revoke that too")
        return 1
    return 0


def _skills_served_from(folder: str) -> list[SkillAudit]:
    """Also those in a subfolder's roots, which are served while a file there is worked on."""
    everything = scanned(Inputs((folder,))).snapshot
    routes = (route.path for skill in everything.found for route in skill.placements)
    files = (*routes, *everything.other_files)
    snapshot = scanned(Inputs((folder,), library=(), files=files)).snapshot
    own = (skill.placement for skill in snapshot.skills if skill.placement.root.folder == folder)
    return list(map(Auditor(snapshot).audit, sorted(placement.path for placement in own)))
