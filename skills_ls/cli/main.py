"""The entry point: picks the command, and turns its failures into messages and exit statuses."""

import gc
import io
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module

from skills_ls.cli.arguments import UsageError, build_parser, parse_arguments
from skills_ls.cli.terminal import complain

_OBJECTS_PER_COLLECTION = 50_000


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows pipes default to a legacy code page
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    parser = build_parser()
    args = parse_arguments(parser, argv)
    if args.command is None and not args.stdio and sys.stdin.isatty():
        parser.print_help()
        return 0
    module, _, function = args.run.rpartition(".")
    # Imports and scans make mostly objects that stay, so frequent collections are time lost.
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    run: Callable[[object], int] = getattr(
        import_module(f"skills_ls.cli.commands.{module}"), function
    )
    try:
        status = run(args)
        sys.stdout.flush()
    except UsageError as error:
        complain(str(error))
        return 2
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exiting complains too
        return 141
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        return 1
    except KeyboardInterrupt:
        return 130
    gc.freeze()  # spares the interpreter its last collection
    return status
