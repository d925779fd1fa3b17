"""What a program does, in Python, JavaScript or a language like them, by the look of its lines.

No grammar is used, so that fragments in Markdown and languages of any version read alike.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from skills_ls.audit.commands import facts_of_shell
from skills_ls.audit.powers import UNKNOWN_HOST, Fact
from skills_ls.audit.signs import (
    CREDENTIAL_FILE,
    RUNS_DATA,
    SECRET_NAME,
    URL,
    credential_files_in,
    is_secret_name,
)
from skills_ls.text.words import collapse

_CALLS_OUT = (
    r"\b(?:(?:requests|httpx|axios|https?|session|client|aiohttp)\.(?:get|post|put|patch|delete"
    r"|head|request|stream|Get|Post|NewRequest|(?:Async)?Client|ClientSession)\w*|urlopen|urlretrieve"
    r"|(?<![.\w])fetch|HTTPS?Connection|WebSocket|create_connection)\("
)
_SURELY_CALLS_OUT = (
    r"\b(?:(?:requests|httpx|axios)\.(?:get|post|put|patch|delete|request)|urlopen|urlretrieve"
    r"|await fetch|https\.(?:get|request))\("
)
_NAMES_SERVER = r"(?i:base_?url|api_?(?:url|base)|endpoint)\w*[\"']? *[:=]|\.goto\(|read_\w+\("
_ONLY_SHOWS = (
    r"\b(?:print|console\.\w+|log\w*\.\w+|startswith|startsWith|replace|includes)\(|help="
    r"|(?i:referer|origin|xmlns|schema|namespace|href|homepage|docs?_?url|scopes?\b)|[\"'] in "
)
_NAMES_NO_SERVER = r"w3\.org|schemas?\.|purl\.org|/auth/[\w.]+[\"']"
_CONNECTS_TO = r"(?:Connection\(|connect\w*\(\(|hostname: *)[\"']([\w.-]+\.\w+)"
_CLIENTS = {"OpenAI": "api.openai.com", "Anthropic": "api.anthropic.com"}
_STARTS_COMMAND = (
    r"\b(?:subprocess\.\w+|os\.(?:system|popen)|(?:exec|spawn|execFile)(?:Sync|Async)?|Popen"
    r"|check_(?:call|output))\(\s*|\b(?:cmd|command|args) *= *(?=\[)"
)
_READS_VARIABLE = r"(?i:env\w*)(?:\.get|::var|\.fetch)?(?:[(\[]\s*[\"']|\.)([A-Z][A-Z0-9_]+)"
_LOADS_DOTENV = r"load_dotenv\(|dotenv(?:['\"]\))?\.config\(|dotenv/config"
_HOME = r"Path\.home\(\)|homedir\(\)|env\.HOME\b|[\"'`]~(?=[/\"'])|[\"'](?=/(?:etc|usr|opt)/)"
_WRITES = (
    r"write_(?:text|bytes)\(|mkdir|makedirs|(?:write|append|copy)File|\.unlink|rmtree|\.touch\("
    r"|open\(.*[\"'][wax]b?\+?[\"']|shutil\.(?:copy|move)|sqlite3\.connect"
)
_ASSIGNED = r"\s*(?:(?:export |const |let |var |self\.))*(\w+)(?: *:[^=]+)? *=(?!=)"
_MOST_NAMES = 20
_MOST_SEARCHES = 50

PROGRAM_PATTERNS = (
    *(URL, SECRET_NAME, CREDENTIAL_FILE, RUNS_DATA, _CONNECTS_TO, _SURELY_CALLS_OUT, *_CLIENTS),
    *(_LOADS_DOTENV, _STARTS_COMMAND, _HOME),
)
"""A line that has a fact matches one of these."""


class Program:
    def __init__(self, text: str, is_file: bool) -> None:
        self._text, self._is_file = text, is_file
        self._searches = 0

    def facts(self, line: str, later: str) -> Iterator[Fact]:
        if line.lstrip().startswith(("#", "//", "*", "/*", ">>>")):
            return
        yield from (("network", host) for host in self._hosts(line, later))
        names = re.findall(_READS_VARIABLE, line)
        yield from (("credentials", name) for name in names if is_secret_name(name))
        if re.search(_LOADS_DOTENV, line):
            yield "credentials", ".env"
        if re.search(r"open\(|[pP]ath|read|[\"'] */|/ *[\"']", line):
            for string in re.findall(r"[\"']([^\s\"'|]+)[\"']", line):
                yield from (("credentials", file) for file in credential_files_in(string))
        if re.search(RUNS_DATA, line):
            yield "download-and-run", collapse(line)
        if start := re.search(_STARTS_COMMAND, line):
            yield from facts_of_shell(_command(f"{line[start.end() :]}\n{later}".lstrip()))
        if (home := re.search(_HOME, line)) and self._is_written(line):
            yield "outside-write", _path(line[home.start() :])

    def _hosts(self, line: str, later: str) -> Iterator[str]:
        for found in re.finditer(rf"[\"'`]{URL}[^\s\"'`]*.?", line) if "://" in line else ():
            if re.search(_ONLY_SHOWS, line) or re.search(_NAMES_NO_SERVER, found[0]):
                continue
            is_data = re.search(r"[\"']\w+[\"']: *f?$|\breturn f?$", line[: found.start()])
            # A server is told its own address in the same words.
            is_named = found[1] != "localhost" and re.search(_NAMES_SERVER, line)
            if is_named or (self._calls_out and not is_data):
                yield found[1].lower()
        if named := re.search(_CONNECTS_TO, line):
            yield named[1]
        client = re.search(r"\b(?:Async)?(OpenAI|Anthropic)\(", line)
        if client and "base" not in line + later[:200]:
            yield _CLIENTS[client[1]]
        if self._is_file and re.search(_SURELY_CALLS_OUT, line) and "://" not in line:
            yield UNKNOWN_HOST

    @cached_property
    def _calls_out(self) -> bool:
        return '"curl"' in self._text or bool(re.search(_CALLS_OUT, self._text))

    @cached_property
    def _lines(self) -> list[str]:
        return [line[:500] for line in self._text.split("\n")]

    def _is_written(self, line: str) -> bool:
        """Whether the path on this line, or one that is made from it, is written to."""
        names, pending = set[str](), [line]
        while pending and len(names) < _MOST_NAMES:
            if re.search(_WRITES, current := pending.pop()):
                return True
            if (assigned := re.match(_ASSIGNED, current)) and (name := assigned[1]) not in names:
                names.add(name)
                self._searches += 1
                if self._searches > _MOST_SEARCHES:
                    return True  # in doubt, it is listed
                uses = (each for each in self._lines if name in each and "read" not in each)
                pending += islice(filter(re.compile(rf"\b{name}\b").search, uses), _MOST_SEARCHES)
        return False


def _command(code: str) -> str:
    """The shell line that a call's first argument spells, as a string or as a list of words."""
    if whole := re.match(r"f?([\"'`])((?:\\.|(?!\1).)*)\1(?!, *\[)", code):
        return whole[2]
    items = code.partition("]")[0].replace("[", "").replace("sys.executable", "'python'")
    if not re.match(r"\s*[\"']", items):
        return ""
    strings = (re.fullmatch(r"\s*f?[\"'`](.*)[\"'`]\s*", item) for item in items.split(","))
    return " ".join(f"'{string[1]}'" if string else "$_" for string in strings).removesuffix(" $_")


def _path(code: str) -> str:
    """The path that the strings in `Path.home() / ".a" / "b"` or its like spell."""
    parts = re.findall(r"[\"'`]([~\w./{} -]+)[\"'`]", code)
    path = "/".join(part.strip("/") for part in parts if part not in ("w", "a", "wb", "utf-8"))
    if path.startswith("~"):
        return path
    return f"/{path}" if code[1] == "/" else f"~/{path}"
