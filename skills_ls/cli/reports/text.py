"""Findings for a person: the message, the place and the line."""

import sys
from collections import Counter
from collections.abc import Iterator
from shutil import get_terminal_size

from skills_ls.checking.saved import Excerpt, Problem, Report
from skills_ls.cli.terminal import Paint, clip, painter, shown_path, width
from skills_ls.config.settings import SEVERITIES, Severity
from skills_ls.text.escape import printable
from skills_ls.text.words import count, series

_REPEATS_LISTED = 5
_NOUNS = {"error": "error", "warning": "warning", "info": "note", "hint": "hint"}


def findings(reports: list[Report], folds_hints: bool) -> Iterator[str]:
    """A finding that several places share is shown once, with the other places."""
    paint, columns = painter(sys.stdout), get_terminal_size((100, 0)).columns
    alike: dict[tuple[str, Severity, str], list[tuple[str, Problem]]] = {}
    for report in reports:
        for problem in report.problems:
            if not (folds_hints and problem.severity == "hint"):
                key = problem.rule, problem.severity, problem.message
                alike.setdefault(key, []).append((shown_path(report.path), problem))
    for (path, problem), *repeats in alike.values():
        places = [f"{other_path}:{other.line}:{other.column}" for other_path, other in repeats]
        yield _finding(path, problem, places, paint, columns)


def statistics(reports: list[Report]) -> Iterator[str]:
    paint, problems = painter(sys.stdout), [p for report in reports for p in report.problems]
    tally = Counter((problem.severity, problem.rule) for problem in problems)
    fixable = Counter((problem.severity, problem.rule) for problem in problems if problem.fixable)
    for key in sorted(tally, key=lambda key: (SEVERITIES.index(key[0]), -tally[key], key[1])):
        severity, rule = key
        note = f"  ({fixable[key]:,} fixable)" if fixable[key] else ""
        yield f"{tally[key]:>6,}  {paint(severity, f'{severity:<7}')}  {rule}{note}"


def summary(reports: list[Report], known: int, folds_hints: bool) -> str:
    paint = painter(sys.stdout)
    problems = [problem for report in reports for problem in report.problems]
    tally = Counter(problem.severity for problem in problems)
    counts = [paint(s, count(tally[s], _NOUNS[s])) for s in SEVERITIES if tally[s]]
    found = ", ".join(counts) or paint("good", "no problems")
    sentences = [f"Checked {tally_of_files(reports)}: {found}."]
    if fixed := sum(report.fixes for report in reports):
        sentences.append(f"Fixed {count(fixed, 'problem')}.")
    if fixable := sum(problem.fixable for problem in problems):
        sentences.append(f"{fixable:,} can be fixed with --fix.")
    if folds_hints and tally["hint"]:
        sentences.append("See the hints with --min-severity hint.")
    if known:
        sentences.append(f"The baseline hides {known:,}.")
    return " ".join(sentences)


def left_out(reports: list[Report], excluded: int) -> str:
    """What the settings kept from being checked, as a sentence. Empty if nothing."""
    rules = sorted({rule for report in reports for rule in report.rules_off})
    deeds = []
    if excluded:
        deeds.append(f"leave out {count(excluded, 'file')}")
    if rules:
        deeds.append(f"turn off {series([f'`{printable(rule)}`' for rule in rules])}")
    return f"The settings {', and '.join(deeds)}." if deeds else ""


def tally_of_files(reports: list[Report]) -> str:
    """Such as "3 skills and 1 other file"."""
    skills = sum(report.kind == "skill" for report in reports)
    others = len(reports) - skills
    if not others:
        return count(skills, "skill")
    if not skills:
        return count(others, "file")
    return f"{count(skills, 'skill')} and {count(others, 'other file')}"


def _finding(path: str, problem: Problem, repeats: list[str], paint: Paint, columns: int) -> str:
    number = str(problem.line)
    margin = " " * len(number)
    label = paint(problem.severity, f"{problem.severity}[{problem.rule}]")
    times = paint("dim", f" ({len(repeats) + 1:,} times)") if repeats else ""
    lines = [
        f"{label}: {paint('bold', printable(problem.message))}{times}",
        f"{margin}{paint('dim', '-->')} {printable(path)}:{problem.line}:{problem.column}",
    ]
    if problem.excerpt:
        before, marked, after = _fitted(problem.excerpt, max(columns - len(number) - 4, 40))
        carets = paint(problem.severity, "^" * max(width(marked), 1))
        lines.append(f"{paint('dim', f'{number} |')} {before}{marked}{after}".rstrip())
        lines.append(f"{paint('dim', f'{margin} |')} {' ' * width(before)}{carets}")
    notes = [f"{note}: {shown_path(file)}:{line}" for note, file, line in problem.related]
    notes += (f"also in: {place}" for place in repeats[:_REPEATS_LISTED])
    if unlisted := len(repeats[_REPEATS_LISTED:]):
        notes.append(f"and in {count(unlisted, 'more place')}, which --format json lists")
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
