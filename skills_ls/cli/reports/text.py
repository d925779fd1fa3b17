"""Findings for a person: the message, the place and the line."""

import sys
from collections import Counter
from collections.abc import Iterator
from shutil import get_terminal_size
from typing import get_args

from skills_ls.cli.terminal import Paint, clip, painter, shown_path, width
from skills_ls.config.settings import Severity
from skills_ls.service.checking import Excerpt, Problem, Report
from skills_ls.text.escape import printable
from skills_ls.text.words import count

_NOUNS = {"error": "error", "warning": "warning", "info": "note", "hint": "hint"}


def findings(reports: list[Report]) -> Iterator[str]:
    paint, columns = painter(sys.stdout), get_terminal_size((100, 0)).columns
    for report in reports:
        for problem in report.problems:
            yield _finding(report.path, problem, paint, columns)


def summary(reports: list[Report], known: int) -> str:
    paint = painter(sys.stdout)
    problems = [problem for report in reports for problem in report.problems]
    tally = Counter(problem.severity for problem in problems)
    counts = [paint(s, count(tally[s], _NOUNS[s])) for s in get_args(Severity) if tally[s]]
    found = ", ".join(counts) or paint("good", "no problems")
    sentences = [f"Checked {tally_of_files(reports)}: {found}."]
    if fixed := sum(report.fixes for report in reports):
        sentences.append(f"Fixed {count(fixed, 'problem')}.")
    if fixable := sum(problem.fixable for problem in problems):
        sentences.append(f"{fixable:,} can be fixed with --fix.")
    if known:
        sentences.append(f"The baseline hides {known:,}.")
    return " ".join(sentences)


def tally_of_files(reports: list[Report]) -> str:
    """Such as "3 skills and 1 other file"."""
    skills = sum(report.kind == "skill" for report in reports)
    others = len(reports) - skills
    if not others:
        return count(skills, "skill")
    if not skills:
        return count(others, "file")
    return f"{count(skills, 'skill')} and {count(others, 'other file')}"


def _finding(path: str, problem: Problem, paint: Paint, columns: int) -> str:
    number = str(problem.line)
    margin = " " * len(number)
    label = paint(problem.severity, f"{problem.severity}[{problem.rule}]")
    lines = [
        f"{label}: {paint('bold', printable(problem.message))}",
        f"{margin}{paint('dim', '-->')} {printable(path)}:{problem.line}:{problem.column}",
    ]
    if problem.excerpt:
        before, marked, after = _fitted(problem.excerpt, max(columns - len(number) - 4, 40))
        carets = paint(problem.severity, "^" * max(width(marked), 1))
        lines.append(f"{paint('dim', f'{number} |')} {before}{marked}{after}".rstrip())
        lines.append(f"{paint('dim', f'{margin} |')} {' ' * width(before)}{carets}")
    notes = [f"{note}: {shown_path(file)}:{line}" for note, file, line in problem.related]
    if problem.remedy:
        notes.append(f"{'fix' if problem.fixable else 'help'}: {problem.remedy}")
    lines += (f"{margin} {paint('dim', '=')} {printable(note)}" for note in notes)
    return "\n".join(lines) + "\n"


def _fitted(excerpt: Excerpt, cells: int) -> tuple[str, str, str]:
    before, marked, after = (printable(part).replace("\t", "    ") for part in excerpt)
    if width(before + marked + after) > cells:
        before = clip(before[::-1], max(cells - width(marked + after), cells // 3))[::-1]
        marked = clip(marked, cells - width(before))
        room = cells - width(before + marked)
        after = clip(after, room) if room > 1 else ""
    return before, marked, after
