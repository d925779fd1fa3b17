"""Turns a request's fields into flags, and the parsed flags back into the request."""

import json
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import Any, TypeVar

from skills_ls.operations.request import Key, Request, keys_of

R = TypeVar("R", bound=Request[Any])


def add_flags(parser: ArgumentParser, request: type[Request[Any]]) -> None:
    for key in keys_of(request):
        options = _options(key)
        if key.about.flag == "":
            continue
        if key.is_positional and key.about.flag is None:
            options.setdefault("metavar", key.attribute.upper())
            parser.add_argument(key.attribute, nargs=None if key.is_required else "?", **options)
        else:
            flag = key.about.flag or f"--{key.attribute.replace('_', '-')}"
            parser.add_argument(flag, dest=key.attribute, required=key.is_required, **options)


def request_of(request: type[R], args: Namespace) -> R:
    return request(**{k.attribute: getattr(args, k.attribute, None) for k in keys_of(request)})


def _options(key: Key) -> dict[str, Any]:
    options: dict[str, Any] = {"help": key.about.help}
    if key.about.metavar:
        options["metavar"] = key.about.metavar
    if key.default and not key.is_required:
        options["help"] += f" (default: {key.default})"
    match key.shape.schema:
        case {"enum": choices}:
            return {**options, "choices": choices}
        case {"type": "string"}:
            return options
        case {"type": "integer"}:
            return {"metavar": "N", **options, "type": int}
        case {"type": "boolean"}:
            return {**options, "action": "store_true"}
        case {"items": {"type": "string"}}:
            return {**options, "action": "append", "help": f"{key.about.help}; may repeat"}
    explained = f"{key.about.help}, as JSON; - reads it from standard input"
    return {"metavar": "JSON", **options, "type": _json, "help": explained}


def _json(written: str) -> object:
    try:
        return json.loads(sys.stdin.buffer.read() if written == "-" else written)
    except (ValueError, RecursionError) as error:
        raise ArgumentTypeError(f"it is not JSON ({error})") from error
