"""The entry point: picks the command, and turns its failures into messages and exit statuses."""

import errno
import gc
import io
import os
import sys
from collections.abc import Callable, Sequence

from skills_ls.cli.arguments import UsageError, build_parser, parse_arguments
from skills_ls.cli.terminal import complain
from skills_ls.text.importing import defined_in

_OBJECTS_PER_COLLECTION = 50_000


def main(argv: Sequence[str] | None = None) -> int:
    # Python gives None for a stream that was closed, as by `2>&-`.
    sys.stdin = sys.stdin or io.StringIO()
    sys.stderr = sys.stderr or io.StringIO()
    if not sys.stdout:
        complain("standard output is closed; to discard it, send it to the null device")
        return 2
    for stream in (sys.stdout, sys.stderr):
        # Windows would use a legacy code page in a pipe, and turn a file's CRLF into CR CR LF.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    parser = build_parser()
    args = parse_arguments(parser, argv)
    if args.command is None and not args.stdio and sys.stdin.isatty():
        parser.print_help()
        return 0
    # Imports and scans make mostly objects that stay, so frequent collections are time lost.
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    run: Callable[[object], int] = defined_in("cli.commands", args.run)
    try:
        status = run(args)
        sys.stdout.flush()
    except UsageError as error:
        complain(str(error))
        return 2
    except OSError as error:
        if _is_closed_pipe(error):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exiting complains
            return 141
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        return 1
    except KeyboardInterrupt:
        return 130
    gc.freeze()  # spares the interpreter its last collection
    return status


def _is_closed_pipe(error: OSError) -> bool:
    """Windows calls it an invalid argument."""
    is_invalid = error.errno == errno.EINVAL and error.strerror == os.strerror(errno.EINVAL)
    on_windows = os.name == "nt" and is_invalid and not error.filename
    return on_windows or isinstance(error, BrokenPipeError)
