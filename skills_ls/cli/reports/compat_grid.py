"""The `compat` report for several skills: a grid of skills and assistants, and then the reasons."""

import sys
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from shutil import get_terminal_size
from typing import NamedTuple

from skills_ls.cli.reports.compat_table import MARKS, NOT_FOUND, legend, wrapped
from skills_ls.cli.terminal import Paint, clip, pad, painter, shown_path, width
from skills_ls.index.reach import link_remedy
from skills_ls.operations.results import AssistantVerdict, SkillCompat
from skills_ls.text.command_lines import command_line
from skills_ls.text.escape import printable
from skills_ls.text.words import first_few, series

_NARROWEST_NAME, _WIDEST_NAME = 20, 40
_MOST_NAMED = 8


class _Note(NamedTuple):
    word: str
    reason: str
    remedy: str
    is_mended_by_link: bool = False
    """Then one command, for all of the note's skills and assistants, stands for the remedy."""


def compat_grid(
    skills: list[SkillCompat], columns: Sequence[str], uninstalled: Collection[str]
) -> Iterator[str]:
    """`uninstalled` are the locations of library skills, which nobody expects to be found."""
    skills = sorted(skills, key=lambda skill: skill["name"].casefold())
    paint, first = painter(sys.stdout), skills[0]["assistants"]
    names = Counter(skill["name"] for skill in skills)
    titles = [first[id]["title"] for id in columns]
    spare = get_terminal_size((120, 0)).columns - sum(len(f"  {title}") for title in titles)
    widest = max(min(spare, _WIDEST_NAME), _NARROWEST_NAME)
    labels = [clip(printable(skill["name"]), widest) for skill in skills]
    room = max(map(width, labels))
    yield paint("bold", "  ".join([" " * room, *titles]))
    for label, skill in zip(labels, skills, strict=True):
        cells = []
        for id, title in zip(columns, titles, strict=True):
            mark, style = MARKS[_word(skill["assistants"][id], skill["location"] in uninstalled)]
            cells.append(paint(style, mark.center(len(title))))
        is_namesake = names[skill["name"]] > 1
        place = paint("dim", printable(shown_path(skill["location"]))) if is_namesake else ""
        yield "  ".join([pad(label, room), *cells, place]).rstrip()
    yield from _reasons(skills, columns, uninstalled, paint)
    yield ""
    if any(skill["location"] in uninstalled for skill in skills):
        yield "A skill that lies outside the assistants' roots is shown as once installed."
    yield "`skills-ls compat NAME` shows one skill in every assistant."
    yield from legend([first[id] for id in columns], paint)


def _word(verdict: AssistantVerdict, is_uninstalled: bool) -> str:
    outcome = verdict["verdict"] if is_uninstalled else verdict["outcome"]
    return NOT_FOUND if outcome == "absent" else outcome


def _reasons(
    skills: list[SkillCompat], columns: Sequence[str], uninstalled: Collection[str], paint: Paint
) -> Iterator[str]:
    """Each once, with the skills and the assistants that it holds for."""
    groups: dict[tuple[_Note, tuple[str, ...]], list[str]] = {}
    found = {(s["name"], id) for s in skills for id, v in s["assistants"].items() if v["found"]}
    for skill in skills:
        ids: dict[_Note, list[str]] = {}
        for id, verdict in skill["assistants"].items():
            # A drop by one of the skill's targets matters even if this user lacks that assistant.
            if id in columns or (verdict["target"] and verdict["verdict"] == "dropped"):
                for note in _notes(skill["name"], id, verdict, skill["location"] in uninstalled):
                    if note.is_mended_by_link and (skill["name"], id) in found:
                        note = _Note(NOT_FOUND, "it finds another copy", "")
                    ids.setdefault(note, []).append(id)
        for note, holders in ids.items():
            groups.setdefault((note, tuple(holders)), []).append(skill["name"])
    for note, targets in sorted(groups, key=lambda key: list(MARKS).index(key[0].word)):
        names, (mark, style) = list(dict.fromkeys(groups[note, targets])), MARKS[note.word]
        titles = series([skills[0]["assistants"][id]["title"] for id in targets])
        yield ""
        yield f"{paint(style, mark)} " + "\n  ".join(wrapped(first_few(names, _MOST_NAMED)))
        yield from (f"  {line}" for line in wrapped(f"{titles}: {note.reason}"))
        if note.is_mended_by_link:
            yield f"  {paint('info', printable(_link_command(names, targets)))}"
            if len(names) > _MOST_NAMED:
                yield paint("dim", "  `--all` in place of the names links all that are not found.")
        yield from (paint("dim", f"  {line}") for line in wrapped(note.remedy))


def _link_command(names: Sequence[str], targets: Sequence[str]) -> str:
    """Not `--all`, which would take in skills beyond this report."""
    return command_line("link", names if len(names) <= _MOST_NAMED else ["NAME..."], targets)


def _notes(name: str, id: str, verdict: AssistantVerdict, is_uninstalled: bool) -> Iterator[_Note]:
    for reason, remedy in zip(verdict["reasons"], verdict["remedies"], strict=True):
        if _word(verdict, is_uninstalled) != NOT_FOUND:
            yield _Note(verdict["verdict"], reason, remedy)
    if (why := verdict["whyNotFound"]) and not is_uninstalled:
        word = NOT_FOUND if verdict["placeKnown"] else "unknown"
        remedy = verdict["placeRemedy"] or ""
        is_link = remedy == link_remedy(name, id)
        yield _Note(word, why, "" if is_link else remedy, is_link)
