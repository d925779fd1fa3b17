"""Every command and flag. `run` names the function in `commands/` that carries a command out."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Sequence

from skills_ls import __version__


class UsageError(Exception):
    """Wrong usage, or a path that does not exist: exit status 2."""


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="skills-ls",
        description="The language server for Agent Skills. With no command, it serves an editor.",
        epilog="Exit status: 0 fine, 1 errors found or activation refused, 2 wrong usage.",
    )
    parser.add_argument("-V", "--version", action="version", version=f"skills-ls {__version__}")
    parser.add_argument("--stdio", action="store_true", help="serve an editor, even on a terminal")
    parser.add_argument("--clientProcessId", help=SUPPRESS)  # some editors add it unasked
    _workspace_flags(parser)
    parser.set_defaults(run="serve.language_server", workspace=[], trust=False, settings=None)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands")

    def command(name: str, run: str, summary: str, json: bool = True) -> ArgumentParser:
        added = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        added.set_defaults(run=run)
        _workspace_flags(added)
        if json:
            added.add_argument("--json", action="store_true", help="print the result as JSON")
        return added

    _check_flags(command("check", "check.check", "find, and fix, problems in skills"))

    compat = command("compat", "compat.compat", "show which assistants load each skill")
    compat.add_argument("paths", nargs="*", metavar="PATH", help="default: every skill")
    compat.add_argument("--location", action="append", default=[], help=SUPPRESS)

    new = command("new", "new.new", "create a skill")
    new.add_argument("name", metavar="NAME")
    new.add_argument("--description", metavar="TEXT", help="what it does, and when to use it")
    new.add_argument(
        "--root", metavar="DIR", help="where to put it (default: where `targets` look)"
    )

    rule = command("rule", "reference.rule", "explain a rule, or list them all")
    rule.add_argument("id", nargs="?", metavar="ID")

    listing = command("list", "listing.list_skills", "list every skill, with its status")

    catalog = command("catalog", "listing.catalog", "print the catalog for a prompt")
    catalog.add_argument("--format", choices=("xml", "markdown", "json", "compact"))
    catalog.add_argument("--via", choices=("tool", "file"), help="how the model loads a skill")

    tool = command("tool", "listing.tool", "print the activation tool's definition")
    tool.add_argument("--style", choices=("activate_skill", "Skill"))
    tool.add_argument("--provider", choices=("anthropic", "openai", "mcp"))

    activate = command("activate", "activation.activate", "print a skill's activation payload")
    activate.add_argument("name", nargs="?", metavar="NAME")
    activate.add_argument("words", nargs="*", metavar="ARG", help="the skill's arguments")
    activate.add_argument("--arguments", metavar="TEXT", help="its arguments, as one string")
    activate.add_argument("--input", metavar="LINE", help="a typed `/name args`, in place of NAME")
    activate.add_argument(
        "--loaded", action="append", metavar="DIGEST", help="a copy in the conversation; may repeat"
    )

    read = command("read", "activation.read", "print one of a skill's bundled files")
    read.add_argument("name", metavar="NAME")
    read.add_argument("path", metavar="PATH")

    for each in (catalog, tool):
        each.add_argument("--budget", type=int, metavar="N", help="most characters; 0 for no limit")
    for each in (activate, read):
        each.add_argument("--invoked-by", choices=("model", "user"), help="default: model")
        each.add_argument("--approved", metavar="DIGEST", help="the digest that the user approved")
    for each in (listing, catalog, tool, activate, read, compat):
        each.add_argument("--folder", metavar="DIR", help="only this one of several workspaces")

    trust = command("trust", "trust.trust", "let a folder's skills reach assistants")
    trust.add_argument("directory", nargs="?", metavar="DIR", help="default: the workspace")
    trust.add_argument("--revoke", action="store_true", help="take the trust back")

    command("sync", "sync.sync", "fetch the skills that the `sources` setting names")
    command("mcp", "serve.mcp_server", "serve skills to an assistant over MCP", json=False)
    command("schema", "reference.schema", "print the settings' JSON Schema", json=False)
    return parser


def parse_arguments(parser: ArgumentParser, argv: Sequence[str] | None) -> Namespace:
    """Unlike argparse before Python 3.12, takes more paths or arguments after a flag."""
    args, rest = parser.parse_known_args(argv)
    listed = getattr(args, "words", getattr(args, "paths", None))
    flags_end = rest.index("--") if "--" in rest else len(rest)
    if rest and (listed is None or any(word.startswith("-") for word in rest[:flags_end])):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    if listed is not None:
        listed += rest[:flags_end] + rest[flags_end + 1 :]
    return args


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
    check.add_argument("--strict", action="store_true", help="fail on warnings too")
    check.add_argument(
        "--baseline", metavar="FILE", help="hide the findings recorded in FILE; made if missing"
    )
    check.add_argument(
        "--update-baseline", action="store_true", help="record the present findings in that file"
    )
