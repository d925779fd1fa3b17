"""The `compat` report: for each skill, a line for each group of assistants that agree."""

import sys
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator
from shutil import get_terminal_size
from typing import NamedTuple

from skills_ls.cli.terminal import Paint, painter, shown_path
from skills_ls.operations.results import AssistantVerdict, SkillCompat
from skills_ls.text.escape import printable

# The gravest first.
_MARKS = {
    "dropped": ("✗", "error"),
    "altered": ("~", "warning"),
    "unknown": ("?", "dim"),
    "loads": ("✓", "good"),
    "not found here": ("○", "dim"),
}
_MOST_REMEDIES = 3
_NO_BREAK = "\N{NO-BREAK SPACE}"


class _Note(NamedTuple):
    """What some assistants have in common."""

    verdict: str
    reason: str = ""
    remedy: str = ""


_Said = tuple[_Note, str]
"""A note, and the title of an assistant that it holds for."""


def compat_table(skills: list[SkillCompat]) -> Iterator[str]:
    paint = painter(sys.stdout)
    # Most reasons for not finding a skill hold for its whole root; those stand once, at the end.
    absences = Counter(_in_general(said) for skill in skills for said in _absences(skill))
    for skill in skills:
        own = [said for said in _absences(skill) if absences[_in_general(said)] == 1]
        yield from _skill(skill, own, paint, in_full=len(skills) == 1)
    if shared := [said for said, times in absences.items() if times > 1]:
        yield from ("", paint("bold", "For several skills"), *_lines(shared, paint))
    yield ""
    yield "  ".join(f"{paint(style, mark)} {word}" for word, (mark, style) in _MARKS.items())
    yield from (paint("dim", line) for line in _releases(skills[0]["assistants"].values()))


def _in_general(said: _Said) -> _Said:
    note, title = said
    return note._replace(remedy="`skills-ls status` names the command that links them."), title


def _skill(
    skill: SkillCompat, absences: list[_Said], paint: Paint, *, in_full: bool
) -> Iterator[str]:
    verdicts = list(skill["assistants"].values())
    targets = [verdict for verdict in verdicts if verdict["target"]]
    others = [verdict for verdict in verdicts if not verdict["target"]]
    gravest = min((each["verdict"] for each in targets or others), key=list(_MARKS).index)
    is_unfound = gravest == "loads" and {each["outcome"] for each in targets} == {"absent"}
    mark, style = _MARKS["not found here" if is_unfound else gravest]
    name, path = printable(skill["name"]), printable(shown_path(skill["location"]))
    yield f"{paint(style, mark)} {paint('bold', name)}  {paint('dim', path)}"
    titles = {each["title"] for each in targets}
    notes = [said for each in targets for said in _notes(each) if in_full or gravest != "loads"]
    yield from _lines(notes + [said for said in absences if said[1] in titles], paint)
    notes = [said for each in others for said in _notes(each) if in_full]
    notes += (said for said in absences if said[1] not in titles)
    if in_full and notes:
        yield paint("dim", "  Not its targets:")
    elif brief := _in_brief(others):
        lines = _wrapped(f"Not its targets: {brief}")
        yield from (paint("dim", f"  {line}".replace(_NO_BREAK, " ")) for line in lines)
    yield from _lines(notes, paint)


def _in_brief(verdicts: list[AssistantVerdict]) -> str:
    """Only who does not load it as written."""
    groups = []
    for word, (mark, _) in _MARKS.items():
        titles = [each["title"] for each in verdicts if each["verdict"] == word]
        if titles and word != "loads":
            groups.append(f"{mark}{_NO_BREAK}{', '.join(titles)}")
    return " ".join(groups)


def _notes(verdict: AssistantVerdict) -> list[_Said]:
    if verdict["verdict"] == "loads" and verdict["outcome"] == "absent":
        return []  # its one line is that it does not find the skill
    pairs = list(zip(verdict["reasons"], verdict["remedies"], strict=True)) or [("", "")]
    return [(_Note(verdict["verdict"], *pair), verdict["title"]) for pair in pairs]


def _absences(skill: SkillCompat) -> list[_Said]:
    absent = [verdict for verdict in skill["assistants"].values() if verdict["whyNotFound"]]
    # With many, each assistant's remedy would give it a line of its own.
    has_room = len(absent) <= _MOST_REMEDIES
    said = []
    for verdict in absent:
        remedy = verdict["placeRemedy"] if has_room else None
        note = _Note("not found here", verdict["whyNotFound"] or "", remedy or "")
        said.append((note, verdict["title"]))
    return said


def _lines(said: Iterable[_Said], paint: Paint) -> Iterator[str]:
    groups: dict[_Note, list[str]] = {}
    for note, title in said:
        groups.setdefault(note, []).append(title)
    remedies = set[str]()
    for note in sorted(groups, key=lambda note: list(_MARKS).index(note.verdict)):
        mark, style = _MARKS[note.verdict]
        titles = ", ".join(groups[note])
        first, *rest = _wrapped(f"{titles}: {note.reason}" if note.reason else titles)
        yield f"  {paint(style, mark)} {first}"
        yield from (f"    {line}" for line in rest)
        if note.remedy not in remedies:
            remedies.add(note.remedy)
            yield from (paint("dim", f"    {line}") for line in _wrapped(note.remedy))


def _releases(verdicts: Iterable[AssistantVerdict]) -> Iterator[str]:
    releases: dict[str, list[str]] = {"measured": [], "documented": []}
    for verdict in verdicts:
        releases[verdict["evidence"]].append(f"{verdict['title']} {verdict['version']}")
    for label, named in zip(("Measured", "From documents"), releases.values(), strict=True):
        yield from _wrapped(f"{label}: {', '.join(named)}") if named else ()


def _wrapped(text: str) -> list[str]:
    room = max(get_terminal_size((100, 0)).columns - len("    "), 40)
    return textwrap.wrap(printable(text), room, break_on_hyphens=False)
