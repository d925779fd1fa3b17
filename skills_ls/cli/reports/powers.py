"""What skills can do, for a terminal and for a comment on a pull request."""

import os
import re
import shutil
import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from skills_ls.audit.powers import LIMITS, NOTHING_LISTED, TITLES
from skills_ls.audit.results import ListedPower, SkillAudit
from skills_ls.cli.terminal import for_log, pad, painter, shown_path, width
from skills_ls.text.escape import printable
from skills_ls.text.words import collapse, count, shorten

_Origin = tuple[str, str, str]
"""A power's file, kind and detail."""

_LONGEST_DETAIL = 300
_WIDEST_PLACE, _LEAST_ROOM = 48, 40
_MOST_UNREAD = 10
# GitHub takes a comment of at most 65,536 characters.
_LONGEST_COMMENT = 60_000


def text(skills: list[SkillAudit], since: str | None = None) -> str:
    blocks, shown = [], dict[_Origin, str]()
    for skill in skills:
        own, sharers = _without_shown(skill, shown)
        lines = list(_skill_as_text(own, is_gain=since is not None or bool(sharers)))
        lines += (f"  Shares its plugin's powers with {printable(name)}, above" for name in sharers)
        blocks.append("\n".join(lines))
    limits = textwrap.fill(LIMITS, shutil.get_terminal_size().columns)
    return for_log("\n\n".join([*blocks, f"{printable(_summary(skills, since))}\n{limits}"]))


def markdown(skills: list[SkillAudit], since: str | None = None) -> str:
    title = "What these skills can do" if since is None else "What these skills gained"
    blocks, room = [f"## {title}", _summary(skills, since and _code(since))], _LONGEST_COMMENT
    for number, skill in enumerate(skills):
        block = "\n".join(_skill_as_markdown(skill, is_gain=since is not None))
        if (room := room - len(block)) < 0:
            left = count(len(skills) - number, "more skill")
            blocks.append(f"**This comment has no room for {left}.** Run `skills-ls audit`.")
            break
        blocks.append(block)
    return for_log("\n\n".join([*blocks, f"_{LIMITS}_"]))


def _without_shown(skill: SkillAudit, shown: dict[_Origin, str]) -> tuple[SkillAudit, list[str]]:
    """A plugin's powers stand once. Also gives the names of the skills that have them."""
    own, sharers = [], []
    for power in skill["powers"]:
        origin = _origin(skill, power)
        if power["path"].startswith("../") and origin in shown:
            sharers.append(shown[origin])
        else:
            shown[origin] = skill["name"]
            own.append(power)
    return {**skill, "powers": own}, list(dict.fromkeys(sharers))


def _origin(skill: SkillAudit, power: ListedPower) -> _Origin:
    file = os.path.join(os.path.dirname(skill["location"]), power["path"])
    return os.path.normpath(file), power["kind"], power["detail"]


def _summary(skills: list[SkillAudit], since: str | None) -> str:
    distinct = {_origin(skill, row[0]) for skill in skills for row in _rows(skill)}
    powers = count(len(distinct), "power")
    if since is None:
        return f"Listed {powers} of {count(len(skills), 'skill')}."
    if not skills:
        return f"No skill gained a listed power since {since}. Changed text still needs reading."
    return f"{count(len(skills), 'skill')} gained {powers} since {since}."


def _skill_as_text(skill: SkillAudit, is_gain: bool) -> Iterator[str]:
    paint, rows = painter(sys.stdout), _rows(skill)
    folder = printable(shown_path(os.path.dirname(skill["location"])))
    yield f"{paint('bold', printable(skill['name']))}  {paint('dim', folder)}"
    for kind, of_kind in groupby(rows, key=lambda row: row[0]["kind"]):
        yield f"  {TITLES[kind]}"
        lay_out = _files_as_text if kind in ("script", "binary") else _table
        yield from lay_out(of_kind)
    if not rows and not is_gain:
        yield f"  {NOTHING_LISTED}"
    if skill["unread"]:
        yield f"  Could not look into\n    {_unread(list(map(printable, skill['unread'])))}"


def _table(rows: Iterable[list[ListedPower]]) -> Iterator[str]:
    """What one line of a skill says shares a row."""
    paint = painter(sys.stdout)
    by_place = defaultdict[str, list[ListedPower]](list)
    for power, *others in rows:
        by_place[printable(_place(power)) + _more(others)].append(power)
    cells = min(max(map(width, by_place)), _WIDEST_PLACE)
    room = max(shutil.get_terminal_size().columns - cells - len("      "), _LEAST_ROOM)
    for place, powers in by_place.items():
        details = ", ".join(map(_detail, powers))
        lines = _wrapped(details, room) if sys.stdout.isatty() else [details]  # whole, for grep
        if any(power.get("unrestricted") for power in powers):
            lines = [paint("warning", line) for line in lines]
        for number, line in enumerate(lines):
            yield f"    {paint('dim', pad('' if number else place, cells))}  {line}"


def _files_as_text(rows: Iterable[list[ListedPower]]) -> list[str]:
    room = max(shutil.get_terminal_size().columns - len("    "), _LEAST_ROOM)
    return [f"    {line}" for line in _wrapped(", ".join(_detail(row[0]) for row in rows), room)]


def _wrapped(text: str, room: int) -> list[str]:
    return textwrap.wrap(text, room, break_long_words=False, break_on_hyphens=False) or [""]


def _skill_as_markdown(skill: SkillAudit, is_gain: bool) -> Iterator[str]:
    folder = shown_path(os.path.dirname(skill["location"]))
    yield f"### {_code(skill['name'])} in {_code(folder)}\n"
    if rows := _rows(skill):
        yield "| The skill | Detail | Where |\n|---|---|---|"
    elif not is_gain:
        yield NOTHING_LISTED
    for power, *others in rows:
        cells = TITLES[power["kind"]], _code(_detail(power)), _code(_place(power)) + _more(others)
        yield "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
    if skill["unread"]:
        yield f"\nCould not look into {_unread(list(map(_code, skill['unread'])))}."


def _rows(skill: SkillAudit) -> list[list[ListedPower]]:
    """Each power, with its repeats in other files."""
    rows: dict[tuple[str, str], list[ListedPower]] = {}
    for power in skill["powers"]:
        rows.setdefault((power["kind"], power["detail"]), []).append(power)
    return list(rows.values())


def _detail(power: ListedPower) -> str:
    lines = "; ".join(filter(None, map(collapse, power["detail"].split("\n"))))
    detail = printable(shorten(lines, _LONGEST_DETAIL))
    return f"{detail} (any command)" if power.get("unrestricted") else detail


def _place(power: ListedPower) -> str:
    return f"{power['path']}:{power['line']}"


def _more(others: list[ListedPower]) -> str:
    return f" (+{count(len(others), 'file')})" if others else ""


def _unread(names: list[str]) -> str:
    more = len(names) - _MOST_UNREAD
    return ", ".join(names[:_MOST_UNREAD]) + (f" and {more:,} more" if more > 0 else "")


def _code(written: str) -> str:
    """A code span, in which no link, mention or tag takes effect."""
    ticks = "`" * (max(map(len, re.findall("`+", written)), default=0) + 1)
    # A backslash before a bar would undo the escape that keeps the bar in its table cell.
    inert = printable(written).replace("\\|", "\\ |")
    return f"{ticks} {inert} {ticks}" if "`" in written else f"`{inert}`"
