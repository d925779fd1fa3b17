"""`skills-ls preview`."""

import os
from argparse import Namespace

from skills_ls.cli.opening import run_request, warn_of_settings
from skills_ls.cli.terminal import complain, print_json, without_controls
from skills_ls.operations.preview import Preview
from skills_ls.operations.preview_page import summary
from skills_ls.text.paths import is_within


def preview(args: Namespace) -> int:
    here, path = os.path.realpath(os.curdir), os.path.realpath(args.location or os.curdir)
    if not args.workspace and os.path.exists(path) and not is_within(path, here):
        args.workspace = [path if os.path.isdir(path) else os.path.dirname(path)]
    result, workspace = run_request(Preview, args)
    warn_of_settings(workspace.snapshot)
    if args.json:
        print_json(result)
    elif result["text"] is None:
        complain(result["reason"] or "", "info")
    elif result.get("skills") == []:
        complain("it finds no skill here; with `--path .`, it shows all as if installed", "info")
    else:
        print(without_controls(result["text"].removesuffix("\n")), flush=True)
        runs = [f"it first runs: {command}" for command in result.get("commands", ())]
        for line in summary(result) if "skills" in result else runs:
            complain(line, "info")
        is_uncut = result.get("uncutSize") == result.get("size")
        if is_uncut and any(skill["state"] == "omitted" for skill in result.get("skills", ())):
            complain("those were not cut for room; `skills-ls compat NAME` says why", "info")
    return 0
