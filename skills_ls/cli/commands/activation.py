"""The commands that give one skill: `activate` and `read`."""

import base64
import sys
from argparse import Namespace

from skills_ls.cli.arguments import UsageError
from skills_ls.cli.opening import call, served
from skills_ls.cli.terminal import (
    complain,
    print_json,
    without_controls,
)
from skills_ls.runtime.substitution import join_arguments
from skills_ls.service import activation
from skills_ls.service.results import ActivateResult, ResourceResult
from skills_ls.service.workspace import Workspace
from skills_ls.text.words import series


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
    result = call(activation.activate, _warned(served(args)), args, request)
    if args.json:
        print_json(result)
    elif result["success"]:
        print(without_controls(result["content"]))
    return _status_of(result, explain=not args.json)


def read(args: Namespace) -> int:
    request = {"name": args.name, "path": args.path}
    request |= {"invokedBy": args.invoked_by, "approved": args.approved}
    result = call(activation.read, _warned(served(args)), args, request)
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


def _warned(workspace: Workspace) -> Workspace:
    for warning in workspace.snapshot.settings_warnings:
        complain(warning, "warning")
    return workspace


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
