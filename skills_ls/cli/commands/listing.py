"""The commands that describe all skills: `list`, `catalog` and `tool`."""

import os
import sys
from argparse import Namespace
from shutil import get_terminal_size

from skills_ls.cli.opening import run_request
from skills_ls.cli.terminal import (
    clip,
    complain,
    pad,
    painter,
    print_json,
    show,
    shown_path,
    width,
)
from skills_ls.operations import listing
from skills_ls.operations.results import ListedSkill
from skills_ls.text.command_lines import quoted
from skills_ls.text.escape import printable
from skills_ls.text.words import collapse, count, first_few
from skills_ls.workspace.state import Workspace

_STATUS_STYLES = {"active": "good", "invalid": "error", "library": "dim", "copy": "dim"}
_RELATIONS = {
    "copy": ("copy", "An identical copy of {}, which is served."),
    "old-copy": ("old copy", "An older copy of {}, which is served. They differ in {}."),
    "edited-copy": ("edited", "An edited copy of {}, which is served. They differ in {}."),
    "namesake": ("namesake", "Another skill than {}, which has its name and is served."),
}
_LIBRARY = (
    "a library skill is checked but not served, as it lies outside roots such as .agents/skills; "
    "the `paths` setting adds a root"
)


def list_skills(args: Namespace) -> int:
    args.copies = args.copies or not args.json
    result, workspace = run_request(listing.List, args)
    if args.json:
        print_json(result)
    elif result["skills"]:
        _print_table(result["skills"])
        if any(skill["status"] == "library" for skill in result["skills"]):
            complain(_LIBRARY, "info")
    else:
        print("No skills found. `skills-ls new NAME` creates one.")
    mention_hidden(workspace, warn=not args.json)
    return 0


def catalog(args: Namespace) -> int:
    result, workspace = run_request(listing.Catalog, args)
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
    mention_hidden(workspace)
    return 0


def tool(args: Namespace) -> int:
    result, workspace = run_request(listing.Tool, args)
    print_json(result if args.json else result["tool"])
    mention_hidden(workspace)
    return 0


def mention_hidden(workspace: Workspace, warn: bool = True) -> None:
    snapshot = workspace.snapshot
    for warning in snapshot.warnings if warn else ():
        complain(warning, "warning")
    hidden = [s.placement.root.folder for s in snapshot.skills if s.status == "untrusted"]
    for folder in filter(None, dict.fromkeys(hidden)):
        where = "" if folder == os.getcwd() else f" {quoted(shown_path(folder))}"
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
        word, reason = _status_of(skill)
        status = paint(_STATUS_STYLES.get(word, "warning"), f"{word:9}")
        description = clip(printable(collapse(skill["description"] or "")), room)
        show(f"{pad(name, first)}  {skill['scope']:7}  {status}  {description}".rstrip())
        if skill["status"] not in ("active", "library", "untrusted"):
            note = printable(f"{shown_path(skill['location'])}: {reason}")
            show(paint("dim", f"  {note}"))


def _status_of(skill: ListedSkill) -> tuple[str, str | None]:
    """A word and its reason. For a shadowed skill, the word says what it is to the served one."""
    if "kin" not in skill:
        return skill["status"], skill["reason"]
    kin = skill["kin"]
    word, sentence = _RELATIONS[kin["relation"]]
    return word, sentence.format(shown_path(kin["location"]), first_few(kin["differs"], 3))
