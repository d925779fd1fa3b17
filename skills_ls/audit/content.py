"""The powers in one file: what kind of code it is, and what its lines do."""

import json
import posixpath
import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

from skills_ls.audit.commands import facts_of_shell
from skills_ls.audit.hidden import invisible_characters, unrendered_markdown
from skills_ls.audit.packages import packages_of
from skills_ls.audit.powers import UNKNOWN_HOST, Fact, Power
from skills_ls.audit.programs import Program
from skills_ls.audit.prose import facts_of_prose
from skills_ls.audit.signs import OUTSIDE
from skills_ls.syntax.document import Document

Language = Literal["shell", "program", "prose", "data"]

# Both file extensions and the languages of code blocks.
_SHELLS = "sh bash zsh fish shell console terminal bats ps1 psm1 powershell pwsh bat cmd command !"
_PROGRAMS = (
    "py python js javascript mjs cjs jsx ts typescript mts tsx rb ruby pl perl php go rs rust java "
    "kt swift c cpp cs csharp lua r jl applescript vbs ipynb"
)
_LANGUAGES: dict[str, Language] = {
    **dict.fromkeys(_SHELLS.split(), "shell"),
    **dict.fromkeys(_PROGRAMS.split(), "program"),
}
_MARKDOWN = ("md", "mdx", "markdown")
_EXECUTABLE_STARTS = (b"\x7fELF", b"MZ", b"\0asm", b"\xca\xfe\xba\xbe", b"\xcf\xfa\xed\xfe")
_EXECUTABLE_TYPES = (
    "pyc",
    "jar",
    "whl",
    "so",
    "dll",
    "dylib",
    "exe",
    "node",
    "mcpb",
    "dxt",
    "scpt",
)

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
_FENCE = re.compile(r"(```+|~~~+) *([\w!+#-]*)[^\n`]*$", re.MULTILINE)
_LINE_START = r"[ \t>]*(?:(?:- +)?run: +|RUN +|[$%!] *(?=[a-z])|PS> )?"
_LONGEST_LINE = 4000
_MOST_DEPENDENCIES = 1000
# Of one file. What a real skill has to read stays far below both.
_MOST_LINES, _MOST_CHARACTERS = 5000, 300_000
_REACH = 600


class Content(NamedTuple):
    powers: list[Power]
    is_whole: bool
    """False if some of the file could not be read."""


class _Region(NamedTuple):
    start: int
    end: int
    language: Language


def powers_of_file(path: str, data: bytes) -> Content:
    """`data` may be only the start of the file."""
    extension = posixpath.splitext(path)[1][1:].lower()
    language = _language_of(extension, data)
    is_text = b"\0" not in data[:8000]
    if extension in _EXECUTABLE_TYPES or (not is_text and data.startswith(_EXECUTABLE_STARTS)):
        return Content([Power("binary", path)], is_whole=False)
    powers = [Power("script", path)] if language in ("shell", "program") else []
    if not is_text:
        return Content(powers, is_whole=False)
    text = data.decode("utf-8-sig", "replace")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    document = Document(text)
    powers += invisible_characters(document)
    if extension in _MARKDOWN:
        powers += unrendered_markdown(document)
    powers += _dependencies(posixpath.basename(path), text)
    regions = _regions(text) if extension in _MARKDOWN else [_Region(0, len(text), language)]
    reader = _Reader(text, regions)
    powers += reader.powers()
    if any(power.kind == "network" and power.detail != UNKNOWN_HOST for power in powers):
        powers = [power for power in powers if power.detail != UNKNOWN_HOST]
    return Content(powers, reader.is_whole)


def _language_of(extension: str, data: bytes) -> Language:
    if data.startswith(b"#!"):
        return "shell" if re.match(rb"#!.*sh\b", data[:100]) else "program"
    return _LANGUAGES.get(extension, "prose" if extension in (*_MARKDOWN, "txt") else "data")


def _regions(text: str) -> list[_Region]:
    """Prose and code blocks. Several times quicker than the parser, and prose is read anyway."""
    regions, start, opening = [], 0, None
    for fence in _FENCE.finditer(text):
        if opening is None:
            regions.append(_Region(start, fence.end(), "prose"))
            start, opening = fence.end(), fence
        elif fence[1].startswith(opening[1]) and not fence[2]:
            language = _LANGUAGES.get(opening[2].lower() or "sh", "data")
            regions.append(_Region(start, fence.start(), language))
            start, opening = fence.start(), None
    return [*regions, _Region(start, len(text), "data" if opening else "prose")]


def _dependencies(name: str, text: str) -> Iterator[Power]:
    """Those that a manifest lists, or a script's own header."""
    listed: list[str] = []
    if name.startswith("requirements") and name.endswith(".txt"):
        listed = re.findall(r"(?m)^[A-Za-z]\S*", text)
    elif name == "package.json":
        with suppress(ValueError, AttributeError, TypeError, RecursionError):
            manifest = json.loads(text)
            found = (*manifest.get("dependencies", ()), *manifest.get("devDependencies", ()))
            listed = [each for each in found if isinstance(each, str)]
    elif name == "pyproject.toml" or "# /// script" in text:
        *_, rest = re.split(r"(?m)^(?:# )?dependencies = |\Z", text, maxsplit=1)
        listed = re.findall(r"[\"']([A-Za-z][^\"'\s]*)", rest.partition("]\n")[0])
    for written in listed[:_MOST_DEPENDENCIES]:
        at = text.find(f'"{written}')
        line = text.count("\n", 0, at if at >= 0 else max(text.find(written), 0)) + 1
        yield from (
            Power("install", each, line) for each in packages_of(["pip", "install", written])
        )


class _Reader:
    """Reads the lines that hold a cue, each in the language of its region."""

    def __init__(self, text: str, regions: list[_Region]) -> None:
        self._text, self._regions = text, regions
        # Has the same offsets, and is searched several times as fast as text with an emoji in it.
        self._ascii = text if text.isascii() else text.encode("ascii", "replace").decode()
        self._is_script = len(regions) == 1 and regions[0].language in ("shell", "program")
        self._programs: dict[_Region, Program] = {}
        self._variables = self._shell_variables()
        self.is_whole = True

    def powers(self) -> Iterator[Power]:
        text, region_starts = self._text, [region.start for region in self._regions]
        starts = self._lines_with_cues()
        self.is_whole = len(starts) <= _MOST_LINES
        line_number, counted, room = 1, 0, _MOST_CHARACTERS
        for start in starts[:_MOST_LINES]:
            line_number, counted = line_number + text.count("\n", counted, start), start
            end = self._line_end(start)
            self.is_whole &= end - start <= _LONGEST_LINE
            line = text[start : min(end, start + _LONGEST_LINE)]
            if (room := room - len(line)) < 0:
                self.is_whole = False
                return
            region = self._regions[bisect_right(region_starts, start) - 1]
            later = text[end + 1 : min(end + _REACH, region.end)]
            yield from (Power(*fact, line_number) for fact in self._facts(line, later, region))

    def _facts(self, line: str, later: str, region: _Region) -> list[Fact]:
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

    def _shell_variables(self) -> dict[str, str]:
        """Those that hold an address or a path outside the project."""
        variables: dict[str, str] = {}
        self._variables = variables
        shell = (self._text[a:b] for a, b, language in self._regions if language == "shell")
        assignment = r"(?m)^ *(?:export |local |readonly )?(\w+)=\"?(?:\$\{\w+:-\"?)?([^\s\"]+)"
        for name, written in re.findall(assignment, "\n".join(shell)):
            value = self._expand(written if "{" in written else written.replace("}", ""))
            if len(variables) < 100 and (value.startswith("http") or re.match(OUTSIDE, value)):
                variables.setdefault(name, value[:_REACH])
        return variables

    def _expand(self, word: str) -> str:
        found = re.match(r"\$\{?(\w+)\}?", word) if word.startswith("$") else None
        value = self._variables.get(found[1]) if found else None
        return value + word[found.end() :] if found and value else word
