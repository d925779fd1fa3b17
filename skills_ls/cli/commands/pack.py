"""`skills-ls pack`."""

import os
import re
import zipfile
from argparse import Namespace

from skills_ls.cli.arguments import UsageError, inputs_of
from skills_ls.cli.opening import known_target
from skills_ls.cli.paths import foreign_link, open_paths
from skills_ls.cli.reports import text
from skills_ls.cli.terminal import complain, print_json, show, shown_path
from skills_ls.disk.environment import Environment
from skills_ls.disk.files import write_atomically
from skills_ls.operations.check import as_json
from skills_ls.packing.archive import pack_skill
from skills_ls.text.escape import printable, well_formed
from skills_ls.text.paths import is_within
from skills_ls.text.words import count


def pack(args: Namespace) -> int:
    target, inputs = known_target(args.target), inputs_of(args)
    workspace, paths, _ = open_paths(inputs, [args.path])
    if not paths:
        for warning in workspace.snapshot.scan_warnings:
            complain(warning)
        return 1
    path = min(paths, key=len)
    if not all(is_within(other, os.path.dirname(path)) for other in paths):
        raise UsageError(f"{args.path} holds {len(paths):,} skills, and an archive holds one")
    packed = pack_skill(workspace.snapshot, path, target, args.output)
    output = os.path.abspath(args.output or f"{packed.name}.zip")
    if packed.data is not None:
        if not re.fullmatch(r"\w[\w -]*", packed.name):  # it may be a stranger's `../x`
            raise UsageError(f"`{packed.name}` cannot name an archive's folder; rename the skill")
        if os.path.islink(output) or foreign_link(output, inputs, Environment.current()):
            raise UsageError(f"{shown_path(output)} is reached by a link; name another with -o")
        if os.path.exists(output) and os.path.getsize(output) and not zipfile.is_zipfile(output):
            raise UsageError(f"{shown_path(output)} exists and is no archive; name another with -o")
        write_atomically(output, packed.data)

    reports = [report._replace(path=shown_path(report.path)) for report in packed.reports]
    if args.json:
        print_json(
            {
                "archive": None if packed.data is None else well_formed(output),
                "files": list(map(well_formed, packed.files)),
                "leftOut": {well_formed(file): why for file, why in packed.left_out.items()},
                "diagnostics": as_json(reports)["diagnostics"],
            }
        )
        return int(packed.data is None)
    for finding in text.findings(reports, folds_hints=False):
        show(finding)
    if packed.data is None:
        complain(f"{packed.name} is not packed; mend the errors above, or name another --target")
        return 1
    if not is_within(os.path.realpath(args.path), os.path.dirname(path)):
        show(printable(f"Left out all but the skill, {shown_path(os.path.dirname(path))}"))
    for file, why in packed.left_out.items():
        show(printable(f"Left out {file}: {why}"))
    size = f"{count(len(packed.files), 'file')}, {len(packed.data) / 1000:,.1f} kB"
    show(printable(f"Packed {shown_path(output)}: {size}."))
    return 0
