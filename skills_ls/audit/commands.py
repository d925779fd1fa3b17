"""What one line of shell does."""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from skills_ls.audit.packages import PACKAGE_PATTERNS, packages_of
from skills_ls.audit.powers import UNKNOWN_HOST, Fact
from skills_ls.audit.signs import (
    CREDENTIAL_FILE,
    OUTSIDE,
    RUNS_DATA,
    SECRET_NAME,
    URL,
    credential_files_in,
    hosts_in,
    secret_names_in,
)
from skills_ls.audit.stand_ins import MARK, with_marks
from skills_ls.syntax.operands import COPIERS, changed_by, operands_of
from skills_ls.syntax.shell import Command, Word, parse_shell
from skills_ls.syntax.wrappers import Unwrapped, unwrap
from skills_ls.text.words import collapse

FETCHER = r"(?:curl|wget|iwr|irm|Invoke-WebRequest|Invoke-RestMethod)"

_SOURCE = rf"(?:{FETCHER} +[^\s|]|base64 +(?:-d|-D|--decode)|xxd +-r)"
_SHELL = r"(?:\S*/)?(?:(?:ba|z|da)?sh|python[\d.]*|node|perl|ruby|php|iex|Invoke-Expression)"
_RUNS_DOWNLOAD = (
    # Given a program of its own, an interpreter takes the pipe for data.
    rf"\b{_SOURCE}[^;]*?\|\s*(?:sudo +(?:-\w+ +)*)?(?:\w+=\S+ +)*{_SHELL}"
    r"(?= *(?:$|[\"';&|)#`]| -s| -(?: |$)))"
    rf"|(?:\b{_SHELL}(?: +-\w+)*|\beval|\bsource|^ *\.) +\"?[$<]\([^)]*?\b{_SOURCE}"
    rf"|\b(?:iex|Invoke-Expression)\b.*(?:{FETCHER}|DownloadString)"
)
_RUNS_CLONE = r"\bcd [^\n;&]+(?:&&|;|\n) *(?:sudo )?(?:\./|(?:ba)?sh +)[\w./-]*\w"
# A block with no language may hold prose, which parses as shell too.
_PROGRAM = rf"[a-z$][\w.${{}}+-]*|{FETCHER}"
# These handle a URL or a file's name as mere text.
_TEXT_ONLY = (
    r"echo|printf|e?grep|rg|sed|awk|jq|test|\[+|Write-\w+|(?:log|print)\w*|info|warn|error|die"
    r"|export|local|readonly|declare|set|\w+-src"
)
_READERS = frozenset({"cat", "source", ".", "grep", "jq", "head", "base64", "curl", "tar", "scp"})
_PLAIN_GREP_FLAGS = r"-[EFGHILPRachilnoqrsvwxz]+"
# As in `ls -a | grep .env | xargs cat`, where the pattern does name the file.
_OPENS_WHAT_IS_FOUND = r"\b(?:xargs|parallel|read)\b|[$<]\(|`"
# Any program but a mere filter may take its input for a list of files, as `tar -T -` does.
_PIPES_ON = r"(?<!\|)\|(?!\|)\s*+(?!(?:grep|head|tail|sort|uniq|wc)\b)\S"
_REMOTE_SHELLS = frozenset({"ssh", "scp", "sftp", "rsync", "nc", "ncat", "telnet", "git"})
_CHANGES_SETTINGS = (
    r"git config --global(?= \S+ \S)|crontab(?! -l)|launchctl (?:load|bootstrap)|defaults write"
    r"|systemctl (?:--user )?enable|(?:claude|codex|gemini) (?:mcp add|config set)|setx|reg add"
    r"|(?:npm|pip|openclaw) config set|schtasks /[Cc]reate|aws configure(?! (?:list|get))"
)
_ASKS_KEY_STORE = (
    r"gh auth token|security find-\w+-password|op (?:read|item get)|pass show|vault kv get"
    r"|gcloud auth (?:application-default )?print-\w+-token|az account get-access-token"
    r"|aws secretsmanager get-secret-value|secret-tool lookup"
)
_HOSTS_BY_COMMAND = {
    r"gh (?:api|pr|issue|repo|run|release|search|workflow|gist|label|project|auth login)": (
        "github.com"
    ),
    r"aws (?!configure)\w+ [\w-]+": "amazonaws.com",
    r"(?:cdk|sam) (?:deploy|bootstrap)": "amazonaws.com",
    r"(?:kubectl|helm) (?:apply|get|logs|exec|delete|install|upgrade)": "(the current cluster)",
    r"(?:vercel|netlify|wrangler|firebase|fly) deploy": UNKNOWN_HOST,
    r"terraform apply|docker push|npm publish": UNKNOWN_HOST,
    r"az \w+": "azure.com",
    r"gcloud (?!config)\w+": "googleapis.com",
    r"git (?:push|pull|fetch)(?!.*://)": "(the project's git remote)",
}
_OUTPUT_OPTIONS = ("-o", "-O", "--output", "-OutFile", "-C")
_SOCKET = r"/dev/(?:tcp|udp)/"
_ELEVATORS = ("sudo", "doas")

SHELL_PATTERNS = (
    *(URL, OUTSIDE, SECRET_NAME, CREDENTIAL_FILE, RUNS_DATA, FETCHER, _RUNS_DOWNLOAD, _SOCKET),
    *(_CHANGES_SETTINGS, _ASKS_KEY_STORE, *_HOSTS_BY_COMMAND, *PACKAGE_PATTERNS),
    *(f"{program} " for program in (*_REMOTE_SHELLS, *_ELEVATORS)),
)
"""A line that has a fact matches one of these, or uses a variable that does."""

Expand = Callable[[str], str]
"""Puts the value in place of a variable that starts a word, where the file gives one."""


def facts_of_shell(line: str, expand: Expand = str, later: str = "") -> Iterator[Fact]:
    """`later` is the text that follows, which may run what this line saves."""
    marked = with_marks(line)
    script = parse_shell(marked.text)
    whole = f"{marked.text}\n{later}" if line.rstrip().endswith("|") else marked.text
    sources = []
    for command in script.commands:
        words = [word.text for word in unwrap(command.words).words]
        for kind, detail in _facts_of_command(command, whole, expand):
            yield kind, marked.as_written(detail)
        if words[:2] == ["git", "clone"] and re.search(_RUNS_CLONE, f"{line}\n{later}"):
            yield "download-and-run", _shown(line)
        if _gets_data(words):
            sources += words
    if sources and (_pipes_to_shell(line) or _saves_what_runs(sources, f"{line}\n{later}")):
        yield "download-and-run", _shown(line)
    if script.commands:
        yield from (("credentials", name) for name in secret_names_in(line))


def _facts_of_command(command: Command, line: str, expand: Expand) -> Iterator[Fact]:
    for each in command.redirections:
        target = expand(each.target.text) if each.target else ""
        if each.writes_file and re.match(OUTSIDE, target):
            yield "outside-write", target
        elif each.operator == "<":
            yield from (("credentials", file) for file in credential_files_in(target))
        if re.match(_SOCKET, target):
            yield "network", target.split("/")[3]
    unwrapped = unwrap(command.words)
    is_elevated = any(wrapper.program in _ELEVATORS for wrapper in unwrapped.wrappers)
    if not (words := [word.text for word in unwrapped.words]):
        return
    is_slash_command = words[0] in ("/plugin", "/plugins")  # an assistant's, and no path
    program = words[0] if is_slash_command else posixpath.basename(words[0]).removesuffix(".exe")
    words = [program, *map(expand, words[1:])]
    written = " ".join(words)
    if is_elevated:
        yield "outside-write", f"sudo {program}"
    if re.fullmatch(r"(?:ba|z)?sh|pwsh|powershell|su|ssh|docker|eval", program):
        for span, text, _ in command.words[1:]:
            if " " in text and len(text) < span.end - span.start:  # a quoted command
                yield from facts_of_shell(text, expand)
    if re.fullmatch(r"python[\d.]*|node", program) and re.search(RUNS_DATA, written):
        yield "download-and-run", collapse(written)
    yield from (("install", package) for package in packages_of(words))
    yield from (("network", host) for host in _hosts(words))
    changed = map(expand, _written(unwrapped))
    yield from (("outside-write", path) for path in changed if re.match(OUTSIDE, path))
    if setting := re.match(_CHANGES_SETTINGS, written):
        yield "outside-write", setting[0]
    if store := re.match(_ASKS_KEY_STORE, written):
        yield "credentials", store[0]
    sources = words[1:-1] if program in COPIERS else []
    read = words[1:] if program in _READERS else sources
    if program == "grep" and not _passes_on_matches(command, line):
        read = [expand(word.text) for word in _without_pattern(unwrapped.words[1:])]
    for word in (*read, *re.findall(r" --env-file[ =](\S+)", written)):
        if " " not in word and not word.startswith(("\\", "^")):
            yield from (("credentials", file) for file in credential_files_in(word))


def _passes_on_matches(grep: Command, line: str) -> bool:
    saved = (each.target for each in grep.redirections if each.writes_file)
    return bool(
        any(file and file.text != "/dev/null" for file in saved)
        or re.search(_OPENS_WHAT_IS_FOUND, line)
        or re.search(_PIPES_ON, line[grep.span.end :])
    )


def _without_pattern(arguments: Sequence[Word]) -> Sequence[Word]:
    """Of `grep`. Another option, a variable or a glob may turn its first operand into a file."""
    operands = [word for word in arguments if not re.fullmatch(_PLAIN_GREP_FLAGS, word.text)]
    is_plain = all(word.is_literal and not word.text.startswith("-") for word in operands)
    return operands[1:] if is_plain else arguments


def _hosts(words: Sequence[str]) -> Iterator[str]:
    program = words[0]
    if re.fullmatch(_TEXT_ONLY, program) or not re.fullmatch(_PROGRAM, program):
        return
    urls = (word for word in words[1:] if re.match(rf"(?:--?[\w-]+=|git\+)?{URL}", word))
    hosts = [hosts_in(url)[0] for url in urls]
    line = " ".join(words)
    hosts += (host for start, host in _HOSTS_BY_COMMAND.items() if re.match(rf"{start}\b", line))
    if program in _REMOTE_SHELLS and words[1:2] != ["config"]:
        remote = r"[\w.-]+@([\w-]+(?:\.[\w-]+)+)(?::|$)"
        if program in ("nc", "ncat", "telnet"):
            remote = r"([\w-]+(?:\.[\w-]+)+)$"
        hosts += (found[1] for word in words[1:] if (found := re.match(remote, word)))
    if re.fullmatch(FETCHER, program) and not hosts:
        bare = r"((?:[\w-]+\.)+[a-z]{2,}(?=[/:])|[\d.]{7,}|localhost|[\w.-]+\.(?:com|org|net|io)$)"
        hosts = [found[1] for word in words[1:] if (found := re.match(bare, word))]
        if not hosts and any(re.match(rf"\$|http|{MARK}$", word) for word in words[1:]):
            hosts = [UNKNOWN_HOST]
    yield from hosts


def _written(command: Unwrapped) -> list[str]:
    words = [word.text for word in command.words]
    if command.program == "git":
        return [word.text for word in operands_of(command)[2:][-1:] if words[1] == "clone"]
    if changed := changed_by(command):
        return [word.text for word in changed]
    return [word for before, word in pairwise(words) if before in _OUTPUT_OPTIONS]


def _gets_data(words: list[str]) -> bool:
    """A real fetch or decoding: not one in a string, nor a bare `curl` that a text speaks of."""
    program = posixpath.basename(words[0]) if words else ""
    if re.fullmatch(FETCHER, program):
        return any(re.search(rf"\w\.\w|\$|://|^{MARK}$", word) for word in words[1:])
    return program in ("base64", "xxd", "iex", "Invoke-Expression")


def _pipes_to_shell(line: str) -> bool:
    return any(sign in line for sign in "|(") and bool(re.search(_RUNS_DOWNLOAD, _shown(line)))


def _saves_what_runs(words: list[str], text: str) -> bool:
    """As in `curl -o a.sh URL`, and then `sh a.sh`."""
    if not words or not re.fullmatch(FETCHER, words[0]):
        return False
    names = {posixpath.basename(word) for word in words[1:] if not word.startswith("-")}
    names.update(map(posixpath.basename, re.findall(r"> *\"?([^\s\"]+)", text.partition("\n")[0])))
    runs = rf"(?:\b{_SHELL} +|chmod +(?:\S*\+x|7\d\d) +|dpkg -i +|(?:^|[;&] *|sudo )\./)\"?(\S+)"
    started = (posixpath.basename(path.strip('";')) for path in re.findall(runs, text, re.M))
    return any(name and name in names for name in started)


def _shown(line: str) -> str:
    return collapse(line.replace("\\\n", " "))
