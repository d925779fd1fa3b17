"""`skills-ls pack`."""

import os
import re
import sys
from argparse import Namespace

from skills_ls.checking.saved import Report
from skills_ls.cli.arguments import UsageError, inputs_of
from skills_ls.cli.opening import known_target, warn_of_settings
from skills_ls.cli.paths import foreign_link, open_paths
from skills_ls.cli.reports import text
from skills_ls.cli.terminal import complain, print_json, show, shown_path
from skills_ls.disk.environment import Environment
from skills_ls.disk.files import write_atomically
from skills_ls.disk.inputs import Inputs
from skills_ls.operations.check import as_json
from skills_ls.packing.archive import Packed, pack_skill
from skills_ls.packing.selection import is_packed_skill
from skills_ls.text.escape import printable, well_formed
from skills_ls.text.paths import is_within, lineage
from skills_ls.text.words import count, series


def pack(args: Namespace) -> int:
    target, inputs = known_target(args.target), inputs_of(args)
    workspace, found, all_found = open_paths(inputs, args.paths)
    snapshot = workspace.snapshot
    warn_of_settings(snapshot)
    if not found:
        for warning in snapshot.scan_warnings:
            complain(warning)
        return 1
    # A skill inside another is one of its files.
    folders = set(map(os.path.dirname, found))
    paths = [path for path in found if folders.isdisjoint(_above_its_folder(path))]
    is_several = len(paths) > 1 or len(args.paths) > 1
    if is_several and os.path.lexists(args.output or "") and not os.path.isdir(args.output):
        raise UsageError(f"{args.output} is no folder, which -o must be for several skills")

    folder = os.path.dirname(paths[0])
    if not (is_several or args.json or is_within(os.path.realpath(args.paths[0]), folder)):
        show(printable(f"Left out all but the skill, {shown_path(folder)}"))

    results, written, status = [], set[str](), int(not all_found)
    strippable = 0
    for path in paths:
        try:
            packed = pack_skill(snapshot, path, target, os.environ, args.strip_fields)
            output = _output_for(packed.name, args.output, is_several)
            if packed.data is not None:
                _require_free(output, packed.name, inputs, written)
                write_atomically(output, packed.data)
                written.add(output.casefold())
        except (UsageError, OSError) as error:
            if not is_several:
                raise
            complain(f"{shown_path(os.path.dirname(path))} is not packed: {error}")
            status = 1
            continue
        if packed.data is None:
            status = 1
            if packed.strippable:
                strippable += 1
        results.append(_as_json(packed, output))
        if not args.json:
            _show(packed, output, lead=f"{packed.name}: " if is_several else "")
    if args.json:
        print_json({"skills": results} if is_several else results[0])
    elif is_several:
        print(f"Packed {len(written):,} of {count(len(paths), 'skill')}.")
        if strippable:
            print(f"--strip-fields leaves out refused fields in {strippable:,} of the rest.")
    return status


def _above_its_folder(path: str) -> list[str]:
    return list(lineage(os.path.dirname(path)))[1:]


def _output_for(name: str, given: str | None, is_several: bool) -> str:
    if given and not (is_several or os.path.isdir(given) or given.endswith(("/", os.sep))):
        return os.path.abspath(given)
    return os.path.abspath(os.path.join(given or os.curdir, f"{name}.zip"))


def _require_free(output: str, name: str, inputs: Inputs, written: set[str]) -> None:
    """It may replace only an older archive of the same skill, or an empty file."""
    shown = shown_path(output)
    if not re.fullmatch(r"\w[\w -]*", name):  # it may be a stranger's `../x`
        raise UsageError(f"`{name}` cannot name an archive's folder; rename the skill")
    if os.path.islink(output) or foreign_link(output, inputs, Environment.current()):
        raise UsageError(f"{shown} is reached by a link; name another with -o")
    if output.casefold() in written:
        raise UsageError(f"another skill of the same name has just been written to {shown}")
    is_empty = os.path.isfile(output) and os.path.getsize(output) == 0
    if os.path.exists(output) and not (is_empty or is_packed_skill(output, name)):
        raise UsageError(f"{shown} exists and is no archive of {name}; name another with -o")


def _reports(packed: Packed) -> list[Report]:
    return [report._replace(path=shown_path(report.path)) for report in packed.reports]


def _as_json(packed: Packed, output: str) -> dict[str, object]:
    files, left_out, kept_though_ignored = packed.selection
    return {
        "name": well_formed(packed.name),
        "archive": None if packed.data is None else well_formed(output),
        "files": list(map(well_formed, files)),
        "leftOut": {well_formed(file): why for file, why in left_out.items()},
        "keptThoughIgnored": list(map(well_formed, kept_though_ignored)),
        "strippedFields": list(map(well_formed, packed.stripped)),
        "diagnostics": as_json(_reports(packed))["diagnostics"],
    }


def _show(packed: Packed, output: str, lead: str) -> None:
    """`lead` tells this skill's notes from those of the others."""
    for finding in text.findings(_reports(packed), folds_hints=False):
        show(finding)
    if packed.data is None:
        sys.stdout.flush()
        for field in packed.restrictions:
            complain(f"`{field}` restricts the skill, so --strip-fields does not take it out")
        remedy = "mend the errors above, or name another --target"
        if packed.strippable:
            remedy += f"; --strip-fields leaves out {_listed(packed.strippable)}"
        complain(f"{packed.name} is not packed; {remedy}")
        return
    files, left_out, kept_though_ignored = packed.selection
    for file, why in left_out.items():
        show(printable(f"{lead}Left out {file}: {why}"))
    for file in kept_though_ignored:
        show(printable(f"{lead}Kept {file}: git ignores it, but the skill refers to it"))
    if packed.stripped:
        show(printable(f"{lead}Stripped {_listed(packed.stripped)} from the archive's {files[0]}"))
    size = f"{count(len(files), 'file')}, {len(packed.data) / 1000:,.1f} kB"
    show(printable(f"Packed {shown_path(output)}: {size}."))


def _listed(fields: list[str]) -> str:
    return series([f"`{field}`" for field in fields])
