"""What skills can do, for a terminal and for a comment on a pull request."""

import os
import re
import shutil
import sys
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby

from skills_ls.audit.powers import LIMITS, NOTHING_LISTED, TITLES
from skills_ls.audit.results import (
    ListedPower,
    Origin,
    SkillAudit,
    counted,
    file_of,
    is_of_skill,
    origin_of,
)
from skills_ls.cli.terminal import for_log, pad, painter, shown_path, width, wrap
from skills_ls.text.escape import printable
from skills_ls.text.words import collapse, count, first_few, series, shorten

_LONGEST_DETAIL = 300
_WIDEST_PLACE, _LEAST_ROOM = 48, 40
_UNREAD = "Could not look into"
_MOST_UNREAD = 10
# GitHub takes a comment of at most 65,536 characters.
_LONGEST_COMMENT = 60_000


def text(
    skills: list[SkillAudit],
    since: str | None = None,
    kinds: Collection[str] = (),
    read: Collection[SkillAudit] = (),
) -> str:
    """`kinds` are those that the reader asked for, if not all, and `read` what was searched."""
    blocks, shown = [printable(_summary(skills, since, kinds, read))], dict[Origin, str]()
    if len(skills) > 1 and (overview := list(_overview(skills))):
        cells = max(len(title) for title, _, _ in overview)
        rows = (
            f"  {title:{cells}}  {tally:>22}  {flag}".rstrip() for title, flag, tally in overview
        )
        blocks.append("\n".join(rows))
    for skill in _in_short(skills, since, kinds):
        own, sharers = _without_shown(skill, shown)
        lines = list(_skill_as_text(own, is_part=since is not None or bool(sharers or kinds)))
        lines += (f"  Shares its plugin's powers with {printable(name)}, above" for name in sharers)
        blocks.append("\n".join(lines))
    limits = "\n".join(wrap(LIMITS, shutil.get_terminal_size().columns))
    return for_log("\n\n".join([*blocks, limits]))


def markdown(
    skills: list[SkillAudit],
    since: str | None = None,
    kinds: Collection[str] = (),
    read: Collection[SkillAudit] = (),
) -> str:
    title = "What these skills can do" if since is None else "What these skills gained"
    blocks = [f"## {title}", _summary(skills, since and _code(since), kinds, read)]
    if len(skills) > 1 and (overview := list(_overview(skills))):
        blocks.append("\n".join(f"- {title}: {tally}" for title, _, tally in overview))
    room = _LONGEST_COMMENT
    for number, skill in enumerate(_in_short(skills, since, kinds)):
        block = "\n".join(_skill_as_markdown(skill, is_part=since is not None or bool(kinds)))
        if (room := room - len(block)) < 0:
            left = counted(skills[number:])
            blocks.append(f"**This comment has no room for {left}.** Run `skills-ls audit`.")
            break
        blocks.append(block)
    return for_log("\n\n".join([*blocks, f"_{LIMITS}_"]))


def _overview(skills: list[SkillAudit]) -> Iterator[tuple[str, str, str]]:
    """For each kind that occurs: its title, the flag that shows it alone, and how much there is."""
    are_skills = all(map(is_of_skill, skills))

    def tally(number: int, holders: list[SkillAudit]) -> str:
        where = counted(holders) if are_skills else f"{len(holders):,} of them"
        return f"{number:,} in {where}"

    for kind, title in TITLES.items():
        holders = [skill for skill in skills if any(p["kind"] == kind for p in skill["powers"])]
        if holders:
            number = sum(found == kind for _, found, _ in _distinct(holders))
            yield title, f"--kind {kind}", tally(number, holders)
    if holders := [skill for skill in skills if skill["unread"]]:
        yield _UNREAD, "", tally(len(_unread_files(holders)), holders)


def _in_short(
    skills: list[SkillAudit], since: str | None, kinds: Collection[str]
) -> list[SkillAudit]:
    """Comments are mostly harmless and many, so only new or asked-for ones are spelt out."""
    if since is not None or kinds:
        return skills
    return [{**skill, "powers": list(_with_comments_counted(skill))} for skill in skills]


def _with_comments_counted(skill: SkillAudit) -> Iterator[ListedPower]:
    by_file = Counter(power["path"] for power in skill["powers"] if power.get("comment"))
    for power in skill["powers"]:
        if not power.get("comment"):
            yield power
        elif number := by_file.pop(power["path"], 0):
            yield {**power, "detail": f"{count(number, 'comment')} (see --kind hidden-text)"}


def _without_shown(skill: SkillAudit, shown: dict[Origin, str]) -> tuple[SkillAudit, list[str]]:
    """A plugin's powers stand once. Also gives the names of the skills that have them."""
    own, sharers = [], []
    for power in skill["powers"]:
        origin = origin_of(skill, power)
        if power["path"].startswith("../") and origin in shown:
            sharers.append(shown[origin])
        else:
            shown[origin] = skill["name"]
            own.append(power)
    return {**skill, "powers": own}, list(dict.fromkeys(sharers))


def _distinct(skills: list[SkillAudit]) -> set[Origin]:
    return {origin_of(skill, row[0]) for skill in skills for row in _rows(skill)}


def _unread_files(skills: list[SkillAudit]) -> set[str]:
    return {file_of(skill, path) for skill in skills for path in skill["unread"]}


def _summary(
    skills: list[SkillAudit],
    since: str | None,
    kinds: Collection[str],
    read: Collection[SkillAudit],
) -> str:
    powers = count(len(_distinct(skills)), "power")
    only = f" Only these kinds are shown: {', '.join(kinds)}." if kinds else ""
    if since is None:
        return f"Listed {powers} of {counted(read or skills)}.{only}"
    if not skills:
        caveat = "Changed text still needs reading."
        return f"No skill gained a listed power since {since}. {caveat}{only}"
    gains = [powers] if _distinct(skills) else []
    if unread := _unread_files(skills):
        gains.append(f"{count(len(unread), 'change')} that could not be read")
    return f"{counted(skills)} gained {series(gains)} since {since}.{only}"


def _skill_as_text(skill: SkillAudit, is_part: bool) -> Iterator[str]:
    paint, rows = painter(sys.stdout), _rows(skill)
    folder = printable(shown_path(os.path.dirname(skill["location"])))
    yield f"{paint('bold', printable(skill['name']))}  {paint('dim', folder)}"
    for kind, of_kind in groupby(rows, key=lambda row: row[0]["kind"]):
        yield f"  {TITLES[kind]}"
        lay_out = _files_as_text if kind in ("script", "binary") else _table
        yield from lay_out(of_kind)
    if not rows and not is_part:
        yield f"  {NOTHING_LISTED}"
    if skill["unread"]:
        yield f"  {_UNREAD}\n    {printable(first_few(skill['unread'], _MOST_UNREAD))}"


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
    return wrap(text, room) or [""]


def _skill_as_markdown(skill: SkillAudit, is_part: bool) -> Iterator[str]:
    folder = shown_path(os.path.dirname(skill["location"]))
    yield f"### {_code(skill['name'])} in {_code(folder)}\n"
    if rows := _rows(skill):
        yield "| The skill | Detail | Where |\n|---|---|---|"
    elif not is_part:
        yield NOTHING_LISTED
    for power, *others in rows:
        cells = TITLES[power["kind"]], _code(_detail(power)), _code(_place(power)) + _more(others)
        yield "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
    if skill["unread"]:
        yield f"\n{_UNREAD} {first_few(list(map(_code, skill['unread'])), _MOST_UNREAD)}."


def _rows(skill: SkillAudit) -> list[list[ListedPower]]:
    """Each power, with its repeats in other files."""
    rows: dict[tuple[str, str, str], list[ListedPower]] = {}
    for power in skill["powers"]:
        file = power["path"] if power.get("comment") else ""  # each file has its own count
        rows.setdefault((power["kind"], power["detail"], file), []).append(power)
    return list(rows.values())


def _detail(power: ListedPower) -> str:
    lines = "; ".join(filter(None, map(collapse, power["detail"].split("\n"))))
    detail = printable(shorten(lines, _LONGEST_DETAIL))
    return f"{detail} (any command)" if power.get("unrestricted") else detail


def _place(power: ListedPower) -> str:
    return f"{power['path']}:{power['line']}"


def _more(others: list[ListedPower]) -> str:
    return f" (+{count(len(others), 'file')})" if others else ""


def _code(written: str) -> str:
    """A code span, in which no link, mention or tag takes effect."""
    ticks = "`" * (max(map(len, re.findall("`+", written)), default=0) + 1)
    # A backslash before a bar would undo the escape that keeps the bar in its table cell.
    inert = printable(written).replace("\\|", "\\ |")
    return f"{ticks} {inert} {ticks}" if "`" in written else f"`{inert}`"
