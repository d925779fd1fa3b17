"""The commands that give one skill: `activate` and `read`."""

import base64
import sys
from argparse import Namespace

from skills_ls.cli.arguments import UsageError
from skills_ls.cli.opening import run_request
from skills_ls.cli.terminal import complain, print_json, without_controls
from skills_ls.operations import activation
from skills_ls.operations.results import ActivateResult, ResourceResult
from skills_ls.runtime.access import Code
from skills_ls.runtime.substitution import join_arguments
from skills_ls.text.words import series
from skills_ls.workspace.state import Workspace


def activate(args: Namespace) -> int:
    if args.name is None and args.input is None:
        raise UsageError("give the skill's NAME")
    if args.words and args.arguments is not None:
        raise UsageError("give ARG or --arguments, not both")
    if args.words:
        args.arguments = join_arguments(args.words)
    result, workspace = run_request(activation.Activate, args)
    _warn(workspace)
    if args.json:
        print_json(result)
    elif result["success"]:
        print(without_controls(result["content"]))
    return _status_of(result, explain=not args.json)


def read(args: Namespace) -> int:
    result, workspace = run_request(activation.ReadResource, args)
    _warn(workspace)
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


def _warn(workspace: Workspace) -> None:
    for warning in workspace.snapshot.settings_warnings:
        complain(warning, "warning")


def _status_of(result: ActivateResult | ResourceResult, explain: bool) -> int:
    if explain and "error" in result:
        near = result["error"]["suggestions"]
        hint = f" Did you mean {series(near, 'or')}?" if near else ""
        if result["error"]["code"] == Code.UNKNOWN and not near:
            hint = " `skills-ls list` shows which skills are served."
        complain(result["error"]["message"] + hint)
    elif explain and "prompt" in result:
        complain(f"this needs approval. {result['prompt']}")
        complain(f"to approve, repeat with --approved {result['digest']}", "info")
    return int(not result["success"])
