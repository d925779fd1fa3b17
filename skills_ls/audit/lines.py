"""Finds the lines of a file that may do something, and reads each in its own language."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import Literal, NamedTuple

from skills_ls.audit.commands import SHELL_PATTERNS, facts_of_shell
from skills_ls.audit.cues import Cues
from skills_ls.audit.powers import Fact, Power
from skills_ls.audit.programs import PROGRAM_PATTERNS, Program
from skills_ls.audit.prose import facts_of_prose
from skills_ls.audit.signs import OUTSIDE, hosts_in
from skills_ls.text.words import shorten

Language = Literal["shell", "program", "prose", "data"]

_LINE_START = r"[ \t>]*(?:(?:- +)?run: +|RUN +|[$%!] *(?=[a-z])|PS> )?"
_REMOTE_SCRIPT = r"""<script\s[^<>]{0,200}?src=["']?(http[^\s"'>]++)"""
# Prose has no pattern that a command lacks.
_CUES, _PROGRAM_CUES = Cues(*SHELL_PATTERNS), Cues(*PROGRAM_PATTERNS)
_LONGEST_LINE = 4000
# Of one file. What a real skill has to read stays far below both.
_MOST_LINES, _MOST_CHARACTERS = 5000, 300_000
_MOST_VARIABLES = 100
_REACH = 600


class Region(NamedTuple):
    start: int
    end: int
    language: Language


class LineReader:
    """Reads the lines that hold a cue, each in the language of its region."""

    def __init__(self, text: str, regions: list[Region]) -> None:
        self._text, self._regions = text, regions
        self._is_script = len(regions) == 1 and regions[0].language in ("shell", "program")
        self._programs: dict[Region, Program] = {}
        self._variables: dict[str, str] = {}
        self._read_shell_variables()
        self.is_whole = True

    def powers(self) -> Iterator[Power]:
        text, region_starts = self._text, [region.start for region in self._regions]
        starts = self._lines_with_cues()
        self.is_whole = len(starts) <= _MOST_LINES
        line_number, counted, room = 1, 0, _MOST_CHARACTERS
        for start in starts[:_MOST_LINES]:
            line_number += text.count("\n", counted, start)
            counted = start
            end = self._line_end(start)
            self.is_whole &= end - start <= _LONGEST_LINE
            line = text[start : min(end, start + _LONGEST_LINE)]
            if (room := room - len(line)) < 0:
                self.is_whole = False
                return
            region = self._regions[bisect_right(region_starts, start) - 1]
            later = text[end + 1 : min(end + _REACH, region.end)]
            for kind, detail in self._facts(line, later, region):
                is_cut = kind == "download-and-run" and start + len(line) < end
                yield Power(kind, f"{detail.rstrip('…')}…" if is_cut else detail, line_number)

    def _facts(self, line: str, later: str, region: Region) -> list[Fact]:
        facts: list[Fact] = []
        if region.language == "shell":
            facts += facts_of_shell(re.sub(_LINE_START, "", line, count=1), self._expand, later)
        elif region.language == "program":
            if region not in self._programs:
                code = self._text[region.start : region.end]
                self._programs[region] = Program(code, self._is_script)
            facts += self._programs[region].facts(line, later)
        # A model may act on a comment in a code block, or on a block under any label.
        if not facts and not self._is_script:
            facts += facts_of_prose(line, later)
        for address in re.findall(_REMOTE_SCRIPT, line) if "<script" in line else ():
            facts += (("network", host) for host in hosts_in(address))
        return facts

    def _lines_with_cues(self) -> list[int]:
        """The start of each, or of the line that it continues."""
        text, numbers = self._text, set[int]()
        starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        if not (self._is_script and self._regions[0].language == "program"):
            numbers.update(_CUES.lines_in(text))
        if self._variables:
            numbers.update(Cues(*self._variables).lines_in(text))
        for start, end, language in self._regions:
            if language == "program":
                first = bisect_right(starts, start) - 1
                numbers.update(first + each for each in _PROGRAM_CUES.lines_in(text[start:end]))

        found, covered = set[int](), -1
        for start in sorted(starts[number] for number in numbers):
            if start > covered:
                found.add(self._command_start(start))
                covered = self._line_end(start)
        return sorted(found)

    def _command_start(self, line_start: int) -> int:
        start = line_start
        while self._text.endswith("\\\n", 0, start) and line_start - start < _LONGEST_LINE:
            start = self._text.rfind("\n", 0, start - 1) + 1
        return start

    def _line_end(self, start: int) -> int:
        end = self._text.find("\n", start)
        while end > 0 and self._text[end - 1] == "\\" and end - start < _LONGEST_LINE:
            end = self._text.find("\n", end + 1)
        return end if end >= 0 else len(self._text)

    def _read_shell_variables(self) -> None:
        """Those that hold an address or a path outside the project."""
        shell = (self._text[a:b] for a, b, language in self._regions if language == "shell")
        assignment = r"(?m)^ *(?:export |local |readonly )?(\w+)=\"?(?:\$\{\w+:-\"?)?([^\s\"]+)"
        for name, written in re.findall(assignment, "\n".join(shell)):
            value = self._expand(written if "{" in written else written.replace("}", ""))
            is_wanted = value.startswith("http") or re.match(OUTSIDE, value)
            if is_wanted and len(self._variables) < _MOST_VARIABLES:
                self._variables.setdefault(name, shorten(value, _REACH))

    def _expand(self, word: str) -> str:
        found = re.match(r"\$\{?(\w+)\}?", word) if word.startswith("$") else None
        value = self._variables.get(found[1]) if found else None
        return value + word[found.end() :] if found and value else word
