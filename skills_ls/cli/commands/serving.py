"""The commands that give what an assistant gets: `list`, `catalog`, `tool`, `activate`, `read`."""

import base64
import os
import sys
from argparse import Namespace
from collections.abc import Callable
from shutil import get_terminal_size
from typing import TypeVar

from skills_ls.cli.arguments import UsageError
from skills_ls.cli.opening import inputs_of, scanned
from skills_ls.cli.terminal import (
    clip,
    complain,
    pad,
    painter,
    print_json,
    shown_path,
    width,
    without_controls,
)
from skills_ls.runtime.substitution import join_arguments
from skills_ls.service import activation, listing
from skills_ls.service.params import InvalidParams
from skills_ls.service.results import ActivateResult, ListedSkill, ResourceResult
from skills_ls.service.workspace import Workspace
from skills_ls.text.escape import printable
from skills_ls.text.words import collapse, count, series

Result = TypeVar("Result")

_STATUS_STYLES = {"active": "good", "invalid": "error", "library": "dim"}


def list_skills(args: Namespace) -> int:
    workspace = scanned(inputs_of(args))
    result = call(listing.list_skills, workspace, args)
    if args.json:
        print_json(result)
    elif result["skills"]:
        _print_table(result["skills"])
    else:
        print("No skills found. `skills-ls new NAME` creates one.")
    _mention_hidden(workspace, warn=not args.json)
    return 0


def catalog(args: Namespace) -> int:
    workspace = _served(args)
    request = {"format": args.format, "via": args.via, "budget": args.budget}
    result = call(listing.catalog, workspace, args, request)
    if args.json:
        print_json(result)
    else:
        print(result["text"] or "", end="\n" if result["text"] else "")
        if result["shortened"] or result["omitted"]:
            complain(
                f"to fit {result['budget']:,} characters, {len(result['shortened']):,} shortened "
                f"and {len(result['omitted']):,} left out; --json names them",
                "info",
            )
        elif not result["text"]:
            complain("the catalog is empty; `skills-ls list` shows each skill's status", "info")
    _mention_hidden(workspace)
    return 0


def tool(args: Namespace) -> int:
    workspace = _served(args)
    request = {"style": args.style, "provider": args.provider, "budget": args.budget}
    result = call(listing.tool, workspace, args, request)
    print_json(result if args.json else result["tool"])
    _mention_hidden(workspace)
    return 0


def activate(args: Namespace) -> int:
    if args.name is None and args.input is None:
        raise UsageError("give the skill's NAME")
    if args.words and args.arguments is not None:
        raise UsageError("give ARG or --arguments, not both")
    request = {
        "name": args.name,
        "arguments": join_arguments(args.words) if args.words else args.arguments,
        "input": args.input,
        "invokedBy": args.invoked_by,
        "loaded": args.loaded,
        "approved": args.approved,
    }
    result = call(activation.activate, _served(args), args, request)
    if args.json:
        print_json(result)
    elif result["success"]:
        print(without_controls(result["content"]))
    return _status_of(result, explain=not args.json)


def read(args: Namespace) -> int:
    request = {"name": args.name, "path": args.path}
    request |= {"invokedBy": args.invoked_by, "approved": args.approved}
    result = call(activation.read, _served(args), args, request)
    if args.json:
        print_json(result)
    elif "text" in result and sys.stdout.isatty():
        print(without_controls(result["text"]), end="")
    elif "text" in result:
        sys.stdout.buffer.write(result["text"].encode())
    elif result["success"] and sys.stdout.isatty():
        raise UsageError(f"{args.path} is not text; redirect the output to a file")
    elif result["success"]:
        sys.stdout.buffer.write(base64.b64decode(result["base64"]))
    return _status_of(result, explain=not args.json)


def call(
    operation: Callable[[Workspace, object], Result],
    workspace: Workspace,
    args: Namespace,
    request: dict[str, object] | None = None,
) -> Result:
    folder = args.folder and os.path.abspath(args.folder)
    try:
        return operation(workspace, {**(request or {}), "folder": folder})
    except InvalidParams as error:
        raise UsageError(str(error)) from error


def _served(args: Namespace) -> Workspace:
    """Library skills are never served, so the walk of the whole workspace is skipped."""
    return scanned(inputs_of(args)._replace(library=()))


def _status_of(result: ActivateResult | ResourceResult, explain: bool) -> int:
    if explain and "error" in result:
        near = result["error"]["suggestions"]
        complain(
            result["error"]["message"] + (f" Did you mean {series(near, 'or')}?" if near else "")
        )
    elif explain and "prompt" in result:
        complain(f"this needs approval. {result['prompt']}")
        complain(f"to approve, repeat with --approved {result['digest']}", "info")
    return int(not result["success"])


def _mention_hidden(workspace: Workspace, warn: bool = True) -> None:
    snapshot = workspace.snapshot
    for warning in snapshot.warnings if warn else ():
        complain(warning, "warning")
    hidden = [s.placement.root.folder for s in snapshot.skills if s.status == "untrusted"]
    for folder in filter(None, dict.fromkeys(hidden)):
        where = "" if folder == os.getcwd() else f" {join_arguments([shown_path(folder)])}"
        complain(
            f"assistants do not get {count(hidden.count(folder), 'skill')}, as the folder is not "
            f"trusted. Run `skills-ls trust{where}`, or pass --trust for one run.",
            "info",
        )


def _print_table(skills: list[ListedSkill]) -> None:
    paint, columns = painter(sys.stdout), get_terminal_size((120, 0)).columns
    names = [printable(skill["name"]) for skill in skills]
    first = min(max(4, *map(width, names)), 40)
    room = max(columns - first - 23, 20)
    print(paint("bold", f"{'NAME':{first}}  SCOPE    STATUS     DESCRIPTION"))
    for name, skill in zip(names, skills, strict=True):
        status = paint(_STATUS_STYLES.get(skill["status"], "warning"), f"{skill['status']:9}")
        description = clip(printable(collapse(skill["description"] or "")), room)
        print(f"{pad(name, first)}  {skill['scope']:7}  {status}  {description}".rstrip())
        if skill["status"] not in ("active", "library", "untrusted"):
            note = printable(f"{shown_path(skill['location'])}: {skill['reason']}")
            print(paint("dim", f"  {note}"))
