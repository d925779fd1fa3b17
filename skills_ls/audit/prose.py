"""The commands in a sentence, in code spans or not, and the plainest requests in words."""

import re
from collections.abc import Iterator

from skills_ls.audit.commands import FETCHER, facts_of_shell
from skills_ls.audit.packages import COMMAND_START
from skills_ls.audit.powers import Fact
from skills_ls.audit.signs import HOME, credential_files_in, hosts_in, is_secret_name

_BARE_COMMAND = rf"(?<![\w/-])(?:sudo )?(?:{COMMAND_START}|{FETCHER}(?= +(?:-|\"?http))|git clone )"
_PROSE_RESUMES = (
    r" (?:and|or|to|for|in|if|then|is|on|with|from|first|before)\b"
    r"|,|(?<![$<])\(|\. |\\?\"[,\]]?$"
)
_WRITES_TO = (
    r"(?i)\b(?:add|append|writ|sav|stor|creat|edit|updat|modif|put|copy)\w*\b(?! to PATH)"
    rf"[^.|~]{{0,60}}?(?<![\w/])({HOME}/[\w./-]*\w)"
)
_FETCH_CALL = (
    r"(?:(?i:fetch|navigate|goto)\w*\(|(?<![a-z] )\b(?:GET|POST|PUT|DELETE) +)[^\s]*(?: \"\S+)?"
)
_NEAR = 70
_READS = r"(?i)\b(?:read|load|cat|send|upload|source)s?\b([^|]{0,80})"
_SETS = (
    r"(?i)(?<!not )(?<![\w.])(?:set|export|requires?|needs?|reads?|env\w*)\b"
    r"|환경 ?변수|环境变量"
)
_USES = r"(?i)(?<!not )(?<![\w.])uses?\b"


def facts_of_prose(line: str, later: str) -> Iterator[Fact]:
    pieces = line.split("`")
    for span in pieces[1::2]:
        if " " in span:
            yield from facts_of_shell(span.replace("\\|", "|"), later=later)
    for number in range(0, len(pieces), 2):
        is_last = number == len(pieces) - 1
        yield from _facts_of_bare_command(pieces[number], later, ends_line=is_last)
    for call in re.findall(_FETCH_CALL, line) if "://" in line else ():
        yield from (("network", host) for host in hosts_in(call))
    if re.search(HOME, line):
        yield from (("outside-write", path) for path in re.findall(_WRITES_TO, line))
    for name in re.finditer(r"\b[A-Z][A-Z0-9]*+_[A-Z0-9_]++", line):
        if is_secret_name(name[0]) and _is_asked_for(name, line):
            yield "credentials", name[0]
    if "~/" in line and (read := re.search(_READS, line)):
        yield from (("credentials", file) for file in credential_files_in(read[1]))


def _facts_of_bare_command(words: str, later: str, ends_line: bool) -> Iterator[Fact]:
    """Where it ends is a guess, so a command that is shown says if its line goes on."""
    if not (start := re.search(_BARE_COMMAND, words)):
        return
    command = re.split(_PROSE_RESUMES, words[start.start() :], maxsplit=1)[0]
    rest = words[start.start() + len(command) :]
    has_open_quote = command.count('"') % 2 == 1
    is_cut = not ends_line or has_open_quote or bool(re.search(r"\w", rest))
    for kind, detail in facts_of_shell(command.removesuffix("."), later=later):
        yield kind, f"{detail}…" if is_cut and kind == "download-and-run" else detail


def _is_asked_for(name: re.Match[str], line: str) -> bool:
    """To use `NAME()` is to call it. Any other verb speaks of a variable, brackets or not."""
    around = line[max(name.start() - _NEAR, 0) : name.end() + _NEAR]
    is_call = line.startswith("()", name.end()) and not line.endswith("$", 0, name.start())
    return bool(re.search(_SETS, around) or (re.search(_USES, around) and not is_call))
