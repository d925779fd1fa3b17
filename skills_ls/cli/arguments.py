"""Every command and flag. `run` names the function in `commands/` that carries a command out."""

import json
import os
from argparse import (
    SUPPRESS,
    Action,
    ArgumentError,
    ArgumentParser,
    Namespace,
    RawDescriptionHelpFormatter,
)
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, NoReturn

from skills_ls import __version__
from skills_ls.cli.overview import overview
from skills_ls.disk.inputs import Inputs
from skills_ls.operations.table import OPERATIONS
from skills_ls.text.words import nearest, no_such

_INTRODUCTION = "The language server for Agent Skills. With no command, it serves an editor."


class UsageError(Exception):
    """Wrong usage, or a path that does not exist: exit status 2."""


class _Parser(ArgumentParser):
    """Gets an operation's flags only once it is chosen, as they take an import to know."""

    complete: Callable[[], None] | None = None

    def parse_known_args(self, *args: Any, **kwargs: Any) -> Any:
        if self.complete:
            self.complete()
            self.complete = None
        parsed, rest = super().parse_known_args(*args, **kwargs)
        # A command's parser ends first, so this keeps the one whose flags were meant.
        vars(parsed).setdefault("parser", self)
        return parsed, rest

    def refuse(self, words: Sequence[str]) -> NoReturn:
        flags = [word.partition("=")[0] for word in words if word.startswith("-")]
        known = [flag.lstrip("-") for flag in self._option_string_actions if flag.startswith("--")]
        near = nearest(flags[0].lstrip("-"), known, limit=1) if flags else []
        hint = f"; did you mean `--{near[0]}`?" if near else ""
        self.error(f"unrecognized arguments: {' '.join(words)}{hint}")

    def _check_value(self, action: Action, value: Any) -> None:
        """argparse has no public way to word this, and suggests nothing before Python 3.14."""
        if action.choices and value not in action.choices:
            noun = "command" if action.dest == "command" else "choice"
            raise ArgumentError(action, no_such(noun, value, list(action.choices)))


def build_parser() -> ArgumentParser:
    parser = _Parser(
        prog="skills-ls",
        usage="skills-ls [OPTIONS] [COMMAND] ...",
        formatter_class=RawDescriptionHelpFormatter,
        epilog="Exit status: 0 fine, 1 errors found or activation refused, 2 wrong usage.",
    )
    parser.add_argument("-V", "--version", action="version", version=f"skills-ls {__version__}")
    parser.add_argument("--stdio", action="store_true", help="serve an editor, even on a terminal")
    parser.add_argument("--clientProcessId", help=SUPPRESS)  # some editors add it unasked
    _workspace_flags(parser)
    parser.set_defaults(run="serve.language_server", workspace=[], trust=False, settings=None)
    commands = parser.add_subparsers(
        dest="command", metavar="COMMAND", prog="skills-ls", help=SUPPRESS
    )
    summaries: dict[str, str] = {}

    def command(name: str, run: str, summary: str, has_json: bool = True) -> _Parser:
        summaries[name] = summary
        added = commands.add_parser(name, description=f"{summary.capitalize()}.")
        added.set_defaults(run=run)
        _workspace_flags(added)
        if has_json:
            added.add_argument("--json", action="store_true", help="print the result as JSON")
        return added

    _check_flags(command("check", "check.check", OPERATIONS["check"].summary))

    for name, operation in OPERATIONS.items():
        form = _FORMS.get(name, _Form())
        if (spelling := form.command or name) not in commands.choices:
            added = command(spelling, form.run, operation.summary)
            added.complete = partial(_operation_flags, added, name, form)

    _eval_flags(command("eval", "evaluate.evaluate", "run trigger tests against your model"))

    _pack_flags(command("pack", "pack.pack", "write skills as archives to upload"))

    new = command("new", "new.new", "create a skill")
    new.add_argument("name", metavar="NAME")
    new.add_argument("--description", metavar="TEXT", help="what it does, and when to use it")
    new.add_argument(
        "--root", metavar="DIR", help="where to put it (default: where `targets` look)"
    )
    new.add_argument("--evals", action="store_true", help="add a starter file of trigger tests")

    rule = command("rule", "reference.rule", "explain a rule, or list them all")
    rule.add_argument("id", nargs="?", metavar="ID")

    trust = command("trust", "trust.trust", "let a folder's skills reach assistants")
    trust.add_argument("directory", nargs="?", metavar="DIR", help="default: the workspace")
    trust.add_argument("--revoke", action="store_true", help="take the trust back")

    sync = command("sync", "sync.sync", "fetch the skills that the `sources` setting names")
    sync.add_argument("--dry-run", action="store_true", help="only say what would change")
    mcp = command(
        "mcp", "serve.mcp_server", "serve skills to an assistant over MCP", has_json=False
    )
    mcp.add_argument(
        "--content-only",
        action="store_true",
        help="send no structuredContent, for a host that gives its model that in place of the text",
    )
    command("schema", "reference.schema", "print the settings' JSON Schema", has_json=False)
    parser.description = f"{_INTRODUCTION}\n\n{overview(summaries)}"
    return parser


def parse_arguments(parser: ArgumentParser, argv: Sequence[str] | None) -> Namespace:
    """Unlike argparse before Python 3.12, takes more paths or arguments after a flag."""
    args, rest = parser.parse_known_args(argv)
    listed = getattr(args, "words", getattr(args, "paths", None))
    flags_end = rest.index("--") if "--" in rest else len(rest)
    if rest and (listed is None or any(word.startswith("-") for word in rest[:flags_end])):
        args.parser.refuse(rest)
    if listed is not None:
        listed += rest[:flags_end] + rest[flags_end + 1 :]
    return args


def inputs_of(args: Namespace, flags: Mapping[str, object] | None = None) -> Inputs:
    for folder in args.workspace:
        if not os.path.isdir(folder):
            raise UsageError(f"{folder} is not a folder")
    try:
        settings = json.loads(args.settings or "{}")
    except (ValueError, RecursionError) as error:
        raise UsageError(f"--settings is not JSON ({error})") from error
    folders = tuple(dict.fromkeys(map(os.path.realpath, args.workspace or [os.curdir])))
    return Inputs(folders, (("--settings", settings), ("flags", flags)), args.trust)


def _workspace_flags(parser: ArgumentParser) -> None:
    """With no defaults, so that they can stand before or after the command."""
    group = parser.add_argument_group("workspace", argument_default=SUPPRESS)
    group.add_argument(
        "--workspace", action="append", metavar="DIR", help="default: the current directory"
    )
    group.add_argument("--trust", action="store_true", help="trust the workspace for this run")
    group.add_argument("--settings", metavar="JSON", help="settings for this run")


def _check_flags(check: ArgumentParser) -> None:
    check.add_argument("paths", nargs="*", metavar="PATH", help="default: the workspace")
    check.add_argument("--format", choices=("text", "json", "sarif", "github"), default="text")
    check.add_argument("--fix", action="store_true", help="apply the safe fixes")
    check.add_argument(
        "--unsafe-fixes", action="store_true", help="with --fix or --diff, quick fixes too"
    )
    check.add_argument("--diff", action="store_true", help="show the fixes, and write nothing")
    check.add_argument(
        "--target", action="append", metavar="ID", help="an assistant to check for; may repeat"
    )
    check.add_argument(
        "--no-inline-ignores",
        action="store_true",
        help="disregard `skills-ls: ignore` comments, as when reviewing someone else's skills",
    )
    check.add_argument(
        "--min-severity",
        choices=("error", "warning", "info", "hint"),
        metavar="LEVEL",
        help="report and fix only this and worse: error, warning, info or hint",
    )
    check.add_argument(
        "-q", "--quiet", action="store_true", help="print the findings, and no summary"
    )
    check.add_argument("--statistics", action="store_true", help="count the findings of each rule")
    check.add_argument(
        "--since", metavar="REF", help="report only what is new since a git revision"
    )
    check.add_argument(
        "--skip-unrelated",
        action="store_true",
        help="pass over named files that belong to no skill or plugin",
    )
    check.add_argument(
        "--commit-hook",
        action="store_true",
        help="check the named files of skills, and report what else is new since the last commit",
    )
    check.add_argument("--strict", action="store_true", help="fail on warnings too")
    check.add_argument(
        "--baseline", metavar="FILE", help="hide the findings recorded in FILE; made if missing"
    )
    check.add_argument(
        "--update-baseline", action="store_true", help="record the present findings in that file"
    )


def _pack_flags(pack: ArgumentParser) -> None:
    pack.add_argument("paths", nargs="+", metavar="PATH", help="a skill, or a folder of them")
    pack.add_argument("--target", default="claude-api", metavar="ID", help="default: claude-api")
    pack.add_argument(
        "-o", "--output", metavar="PATH", help="a folder or, for one skill, a file (default: .)"
    )
    pack.add_argument(
        "--strip-fields",
        action="store_true",
        help="leave the fields that the target refuses out of the archive's copy",
    )


def _eval_flags(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="default: the workspace")
    parser.add_argument(
        "--model",
        required=True,
        metavar="PROVIDER:NAME",
        help="the provider is anthropic or openai",
    )
    parser.add_argument("--base-url", metavar="URL", help="another server, such as a local one")
    parser.add_argument("--target", metavar="ID", help="offer the listing as this assistant would")
    parser.add_argument(
        "--timeout", type=int, default=100, metavar="SECONDS", help="per request (default: 100)"
    )
    parser.add_argument("--runs", type=int, default=3, metavar="N", help="per case (default: 3)")
    parser.add_argument("--jobs", type=int, default=4, metavar="N", help="at once (default: 4)")
    parser.add_argument(
        "--query", action="append", metavar="TEXT", help="only the case with this text; may repeat"
    )


def _operation_flags(parser: ArgumentParser, name: str, form: "_Form") -> None:
    from skills_ls.cli.flags import add_flags

    parser.set_defaults(operation=name)
    add_flags(parser, OPERATIONS[name].load())
    if form.more_flags:
        form.more_flags(parser)


def _compat_flags(compat: ArgumentParser) -> None:
    compat.add_argument("paths", nargs="*", metavar="NAME|PATH", help="default: every skill")
    compat.add_argument(
        "--target", action="append", metavar="ID", help="show only this assistant; may repeat"
    )
    compat.add_argument("--location", dest="locations", action="append", default=[], help=SUPPRESS)


def _audit_flags(audit: ArgumentParser) -> None:
    audit.add_argument(
        "paths", nargs="*", metavar="PATH", help="a folder or an archive (default: the workspace)"
    )
    audit.add_argument("--location", dest="locations", action="append", default=[], help=SUPPRESS)
    audit.add_argument("--since", metavar="REF", help="only what was gained since a git revision")
    audit.add_argument(
        "--kind", action="append", default=[], help="only this kind, such as network; may repeat"
    )
    audit.add_argument("--format", choices=("text", "json", "markdown"), default="text")


def _names_flags(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="NAME", help="a skill's name, or its folder")


def _activate_flags(activate: ArgumentParser) -> None:
    activate.add_argument("words", nargs="*", metavar="ARG", help="its arguments, word by word")


def _search_flags(search: ArgumentParser) -> None:
    search.add_argument("words", nargs="*", help=SUPPRESS)  # so that QUERY needs no quotes


class _Form(NamedTuple):
    """How an operation's command departs from the default, which prints the result as JSON."""

    run: str = "operation.print_result"
    more_flags: Callable[[ArgumentParser], None] | None = None
    command: str | None = None


_FORMS: Mapping[str, _Form] = {
    "compat": _Form("compat.compat", _compat_flags),
    "status": _Form("managing.status", _names_flags),
    "link": _Form("managing.change", _names_flags),
    "disable": _Form("managing.change", _names_flags),
    "enable": _Form("managing.change", _names_flags),
    "preview": _Form("preview.preview"),
    "audit": _Form("audit.audit", _audit_flags),
    "list": _Form("listing.list_skills"),
    "catalog": _Form("listing.catalog"),
    "search": _Form("search.search", _search_flags),
    "tool": _Form("listing.tool"),
    "activate": _Form("activation.activate", _activate_flags),
    "readResource": _Form("activation.read", command="read"),
    "triggerTests": _Form(command="trigger-tests"),
    "inspectContext": _Form(command="inspect-context"),
}
