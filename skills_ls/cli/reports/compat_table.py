"""The skills-by-assistants table."""

import sys
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator
from shutil import get_terminal_size

from skills_ls.assistants import PROFILES
from skills_ls.cli.terminal import Paint, clip, pad, painter, shown_path, width
from skills_ls.service.results import AssistantVerdict, SkillCompat
from skills_ls.text.escape import printable

_MARKS = {
    "loads": ("✓", "good"),
    "altered": ("~", "warning"),
    "dropped": ("✗", "error"),
    "unknown": ("?", "dim"),
}
_NAME_CELLS = 24
_ROWS_PER_HEADER = 20

_Absence = tuple[str, str]
"""An assistant's title, and why it does not find a skill."""


def compat_table(skills: list[SkillCompat]) -> Iterator[str]:
    paint, columns = painter(sys.stdout), get_terminal_size((100, 0)).columns
    names = [clip(printable(skill["name"]), _NAME_CELLS) for skill in skills]
    first = max(map(width, names))
    headings = [(*key.replace("-", "- ", 1).split(), "")[:2] for key in PROFILES]
    widths = [max(3, *map(len, heading)) for heading in headings]

    # Most reasons for not finding a skill hold for its whole root; those stand once, at the end.
    absences = Counter(absence for skill in skills for absence in _absences(skill))
    for index, (name, skill) in enumerate(zip(names, skills, strict=True)):
        if index % _ROWS_PER_HEADER == 0:
            for words in zip(*headings, strict=True):
                line = " ".join([" " * first, *map(str.center, words, widths)])
                yield paint("bold", line.rstrip())
        cells = (
            _cell(v, w, paint) for v, w in zip(skill["assistants"].values(), widths, strict=True)
        )
        yield " ".join([paint("bold", pad(name, first)), *cells]).rstrip()
        own = (absence for absence in _absences(skill) if absences[absence] == 1)
        if notes := [*_notes(skill, paint, columns), *_absence_notes(own, paint, columns)]:
            yield from (paint("dim", f"  {printable(shown_path(skill['location']))}"), *notes, "")
    legend = "  ".join(f"{paint(style, mark)} {word}" for word, (mark, style) in _MARKS.items())
    yield f"{legend}  ( ) once moved: it does not look here, or another copy wins"
    yield from _absence_notes((each for each in absences if absences[each] > 1), paint, columns)


def _cell(verdict: AssistantVerdict, cells: int, paint: Paint) -> str:
    mark, style = _MARKS[verdict["verdict"]]
    return (
        (mark if verdict["found"] else f"({mark})").center(cells).replace(mark, paint(style, mark))
    )


def _notes(skill: SkillCompat, paint: Paint, columns: int) -> Iterator[str]:
    """One note for each reason, naming all the assistants that share it."""
    shared: dict[tuple[str, str, str], list[str]] = {}
    for verdict in skill["assistants"].values():
        for reason, remedy in zip(verdict["reasons"], verdict["remedies"], strict=True):
            shared.setdefault((verdict["verdict"], reason, remedy), []).append(verdict["title"])
    order = ["dropped", "altered", "unknown", "loads"]
    for key, titles in sorted(shared.items(), key=lambda item: order.index(item[0][0])):
        mark, style = _MARKS[key[0]]
        room = max(columns - 6, 40)
        first, *rest = textwrap.wrap(printable(f"{', '.join(titles)}: {key[1]}"), room)
        yield f"  {paint(style, mark)} {first}"
        yield from (f"    {line}" for line in rest)
        yield from (paint("dim", f"    {line}") for line in textwrap.wrap(printable(key[2]), room))


def _absences(skill: SkillCompat) -> list[_Absence]:
    verdicts = skill["assistants"].values()
    return [(verdict["title"], why) for verdict in verdicts if (why := verdict["whyNotFound"])]


def _absence_notes(absences: Iterable[_Absence], paint: Paint, columns: int) -> Iterator[str]:
    shared: dict[str, list[str]] = {}
    for title, reason in absences:
        shared.setdefault(reason, []).append(title)
    for reason, titles in shared.items():
        note = printable(f"( ) {', '.join(titles)}: {reason}")
        lines = textwrap.wrap(note, max(columns - 2, 40), subsequent_indent="    ")
        yield from (paint("dim", f"  {line}") for line in lines)
