"""`skills-ls search`."""

import sys
from argparse import Namespace
from shutil import get_terminal_size

from skills_ls.cli.commands.listing import mention_hidden
from skills_ls.cli.opening import run_request
from skills_ls.cli.terminal import clip, complain, painter, print_json, show, shown_path
from skills_ls.operations.results import SearchResult
from skills_ls.operations.search import Search
from skills_ls.text.escape import printable


def search(args: Namespace) -> int:
    args.query = " ".join([args.query, *args.words])
    result, workspace = run_request(Search, args)
    if args.json:
        print_json(result)
    elif result["skills"]:
        _print_skills(result)
    else:
        served_only = "no skill that is served has those words; --all searches the others too"
        complain("no skill has those words" if args.all else served_only, "info")
    mention_hidden(workspace)
    return 0


def _print_skills(result: SearchResult) -> None:
    paint, columns = painter(sys.stdout), get_terminal_size((120, 0)).columns
    for skill in result["skills"]:
        status = "" if skill["status"] == "active" else f" ({skill['status']})"
        place = paint("dim", printable(shown_path(skill["location"])))
        show(f"{paint('bold', printable(skill['name']))}{status}  {place}")
        show(f"  {clip(printable(skill['description']), max(columns - 2, 20))}")
