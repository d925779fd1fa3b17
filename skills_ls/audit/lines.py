"""Finds the lines of a file that may do something, and reads each in its own language."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Literal, NamedTuple

from skills_ls.audit.commands import facts_of_shell
from skills_ls.audit.powers import Fact, Power
from skills_ls.audit.programs import Program
from skills_ls.audit.prose import facts_of_prose
from skills_ls.audit.signs import OUTSIDE, hosts_in

Language = Literal["shell", "program", "prose", "data"]

# Only a line with one of these is read. Looking for them is most of an audit's time.
_CUES = (
    "://", "curl", "wget", "nstall", "npx ", "unx ", "uv", "npm ", " add ", "docker ", "go get",
    "sudo ", "~/", "HOME", "/etc/", "/usr/", "/opt/", "/settings", "KEY", "TOKEN", "SECRET", "PASS",
    "_PAT", "CREDENTIAL", "COOKIE", ".env", "gh ", "ssh", "scp ", "nc ", "git@", "base64", "xxd ",
    "config ", "crontab", "ctl ", "defaults w", "security f", "op read", "-token", "/dev/tcp",
    "git p", "git fetch", "aws ", "az ", "gcloud ", "pass show", "vault kv",
    " deploy", "nextflow ", "helm ", "terraform ",
)  # fmt: skip
_PROGRAM_CUES = (
    "://", "KEY", "TOKEN", "SECRET", "PASS", "_PAT", "CREDENTIAL", "COOKIE", "env", "~", "home",
    "HOME", "/etc/", "/usr/", "subprocess.", "os.system", "exec", "eval(", "spawn", "cmd = [",
    "fetch(", "requests.", "httpx.", "axios.", "urlopen", "urlretr", "https.", "onnect", "OpenAI(",
    "Anthropic(", ".json", ".ssh", ".aws", "netrc", "Function(",
)  # fmt: skip
_LINE_START = r"[ \t>]*(?:(?:- +)?run: +|RUN +|[$%!] *(?=[a-z])|PS> )?"
_REMOTE_SCRIPT = r"""<script\s[^<>]{0,200}?src=["']?(http[^\s"'>]++)"""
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
        # Has the same offsets, and is searched several times as fast as text with an emoji in it.
        self._ascii = text if text.isascii() else text.encode("ascii", "replace").decode()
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
            yield from (Power(*fact, line_number) for fact in self._facts(line, later, region))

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
        starts = set[int]()
        if not (self._is_script and self._regions[0].language == "program"):
            outside = (name for name, value in self._variables.items() if re.match(OUTSIDE, value))
            starts.update(self._find([*_CUES, *outside], 0, len(self._text)))
        for start, end, language in self._regions:
            if language == "program":
                starts.update(self._find(list(_PROGRAM_CUES), start, end))
        return sorted(starts)

    def _find(self, cues: list[str], start: int, end: int) -> Iterator[int]:
        """The start of each line with a cue, or of the line that it continues."""
        text = self._ascii
        for cue in cues:
            at = text.find(cue, start, end)
            while at >= 0:
                first = text.rfind("\n", 0, at) + 1
                while first > 1 and text[first - 2] == "\\" and at - first < _LONGEST_LINE:
                    first = text.rfind("\n", 0, first - 1) + 1
                yield first
                at = text.find(cue, self._line_end(at), end)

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
                self._variables.setdefault(name, value[:_REACH])

    def _expand(self, word: str) -> str:
        found = re.match(r"\$\{?(\w+)\}?", word) if word.startswith("$") else None
        value = self._variables.get(found[1]) if found else None
        return value + word[found.end() :] if found and value else word
