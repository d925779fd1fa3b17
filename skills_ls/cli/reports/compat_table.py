"""The `compat` report for one skill: a line for each group of assistants that agree."""

import sys
from collections.abc import Collection, Iterable, Iterator
from shutil import get_terminal_size
from typing import NamedTuple

from skills_ls.cli.terminal import Paint, painter, shown_path, wrap
from skills_ls.operations.results import AssistantVerdict, SkillCompat
from skills_ls.text.escape import printable

NOT_FOUND = "not found here"
# The gravest first.
MARKS = {
    "dropped": ("✗", "error"),
    "altered": ("~", "warning"),
    "unknown": ("?", "dim"),
    "loads": ("✓", "good"),
    NOT_FOUND: ("○", "dim"),
}
_MOST_REMEDIES = 3


class _Note(NamedTuple):
    """What some assistants have in common."""

    verdict: str
    reason: str = ""
    remedy: str = ""


_Said = tuple[_Note, str]
"""A note, and the title of an assistant that it holds for."""


def compat_table(skill: SkillCompat, users: Collection[str]) -> Iterator[str]:
    """The skill's targets and the user's own assistants come first."""
    paint, verdicts = painter(sys.stdout), skill["assistants"]
    first = [each for id, each in verdicts.items() if each["target"] or id in users]
    others = [each for each in verdicts.values() if each not in first]
    gravest = min((each["verdict"] for each in first or others), key=list(MARKS).index)
    is_unfound = gravest == "loads" and any(each["outcome"] == "absent" for each in first)
    mark, style = MARKS[NOT_FOUND if is_unfound else gravest]
    name, path = printable(skill["name"]), printable(shown_path(skill["location"]))
    yield f"{paint(style, mark)} {paint('bold', name)}  {paint('dim', path)}"
    yield from _lines(first, paint)
    if others:
        yield paint("dim", "  Not its targets:")
        yield from _lines(others, paint)
    yield ""
    yield from legend(verdicts.values(), paint)


def legend(verdicts: Iterable[AssistantVerdict], paint: Paint) -> Iterator[str]:
    yield "  ".join(f"{paint(style, mark)} {word}" for word, (mark, style) in MARKS.items())
    yield from (paint("dim", line) for line in _releases(verdicts))


def _notes(verdict: AssistantVerdict) -> list[_Said]:
    if verdict["verdict"] == "loads" and verdict["outcome"] == "absent":
        return []  # its one line is that it does not find the skill
    pairs = list(zip(verdict["reasons"], verdict["remedies"], strict=True)) or [("", "")]
    return [(_Note(verdict["verdict"], *pair), verdict["title"]) for pair in pairs]


def _absences(verdicts: list[AssistantVerdict]) -> list[_Said]:
    absent = [verdict for verdict in verdicts if verdict["whyNotFound"]]
    # With many, each assistant's remedy would give it a line of its own.
    has_room = len(absent) <= _MOST_REMEDIES
    said = []
    for verdict in absent:
        remedy = verdict["placeRemedy"] if has_room else None
        note = _Note(NOT_FOUND, verdict["whyNotFound"] or "", remedy or "")
        said.append((note, verdict["title"]))
    return said


def _lines(verdicts: list[AssistantVerdict], paint: Paint) -> Iterator[str]:
    said = [*(each for verdict in verdicts for each in _notes(verdict)), *_absences(verdicts)]
    groups: dict[_Note, list[str]] = {}
    for note, title in said:
        groups.setdefault(note, []).append(title)
    remedies = set[str]()
    for note in sorted(groups, key=lambda note: list(MARKS).index(note.verdict)):
        mark, style = MARKS[note.verdict]
        titles = ", ".join(groups[note])
        first, *rest = wrapped(f"{titles}: {note.reason}" if note.reason else titles)
        yield f"  {paint(style, mark)} {first}"
        yield from (f"    {line}" for line in rest)
        if note.remedy not in remedies:
            remedies.add(note.remedy)
            yield from (paint("dim", f"    {line}") for line in wrapped(note.remedy))


def _releases(verdicts: Iterable[AssistantVerdict]) -> Iterator[str]:
    releases: dict[str, list[str]] = {"measured": [], "documented": []}
    for verdict in verdicts:
        releases[verdict["evidence"]].append(f"{verdict['title']} {verdict['version']}")
    for label, named in zip(("Measured", "From documents"), releases.values(), strict=True):
        if named:
            yield from wrapped(f"{label}: {', '.join(named)}")


def wrapped(text: str) -> list[str]:
    room = max(get_terminal_size((100, 0)).columns - len("    "), 40)
    return wrap(printable(text), room)
