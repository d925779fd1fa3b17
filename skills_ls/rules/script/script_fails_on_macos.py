import re
from collections.abc import Iterator

from skills_ls.index.checked import CheckedFile
from skills_ls.rules.body.repeats import also_at
from skills_ls.rules.examples import with_script
from skills_ls.rules.rule import Finding, Rule
from skills_ls.rules.script.reading import is_own_script
from skills_ls.spec.limits import SCRIPT_CHARACTERS
from skills_ls.syntax.shell import Command, parse_shell
from skills_ls.syntax.wrappers import unwrap
from skills_ls.text.edits import Span

_OLD_BASH = "macOS has bash 3.2, which lacks"
# By program: a pattern for its options, and what is wrong with them.
_FAILING = {
    "declare": (r"-(?=\w*A)\w*+", f"{_OLD_BASH} `declare -A`"),
    "local": (r"-(?=\w*A)\w*+", f"{_OLD_BASH} `local -A`"),
    "mapfile": (r".*", f"{_OLD_BASH} `mapfile`"),
    "readarray": (r".*", f"{_OLD_BASH} `readarray`"),
    "grep": (r"-[a-zE]*P[a-z]*", "The `grep` of macOS lacks `-P`"),
    "sed": (r"-i", "The `sed` of macOS takes the word after `-i` for a backup's suffix"),
    "date": (r"-d|--date.*", "The `date` of macOS lacks `-d`"),
    "stat": (r"-c.*|--format.*", "The `stat` of macOS lacks `-c`"),
}
_CHANGES_CASE = re.compile(r"\$\{\w+(?:,,?|\^\^?)\}")
# The script tells the systems apart, or is plainly for Linux.
_KNOWS_THE_SYSTEM = re.compile(
    r"(?i)darwin|mac ?os|\bBSD\b|\bGNU\b|OSTYPE|BASH_VERSI|\bbash [45]|\bg(?:sed|date|grep|stat)\b"
    r"|\bdate (?:-u )?-[vjr]|\bstat -f|\bsed -i ?(?:''|\"\")"
    r"|linux|apt-get|systemctl|/proc/|/bin/zsh"
)


def check(file: CheckedFile) -> Iterator[Finding]:
    text = file.document.text
    if not is_own_script(file, ".sh", ".bash") or len(text) > SCRIPT_CHARACTERS:
        return
    if not _may_fail(text) or _KNOWS_THE_SYSTEM.search(text):
        return
    script = parse_shell(text)
    spans: dict[str, list[Span]] = {}
    for command in script.commands:
        if fault := _fault(command):
            spans.setdefault(fault, []).append(unwrap(command.words).words[0].span)
    for span in script.variables:
        if _CHANGES_CASE.fullmatch(span.of(text)):
            spans.setdefault(f"{_OLD_BASH} this change of letter case", []).append(span)
    for message, found in spans.items():
        yield Finding(found[0], message, related=also_at(file.document, found))


def _may_fail(text: str) -> bool:
    """Spares most scripts the parse: few have such an option anywhere after its program."""
    for program, (option, _) in _FAILING.items():
        _, is_named, rest = text.partition(program)
        if is_named and re.search(rf"\s[\"']?(?:{option})(?![\w.-])", rest):
            return True
    return bool(_CHANGES_CASE.search(text))


def _fault(command: Command) -> str | None:
    unwrapped = unwrap(command.words)
    option, fault = _FAILING.get(unwrapped.program, ("", None))
    return fault if any(re.fullmatch(option, word.text) for word in unwrapped.words[1:]) else None


RULE = Rule(
    id="script-fails-on-macos",
    severity="info",
    doc="""A bundled shell script uses what a stock macOS lacks.

macOS comes with bash 3.2 and BSD's tools. So `declare -A`, `mapfile`, `${name,,}`, `grep -P`,
`date -d`, `stat -c` and `sed -i` without a suffix fail there. A script that tells the systems
apart, checks bash's version or is plainly for Linux is left alone.""",
    check=check,
    bad=with_script("sed -i s/a/b/ form.txt\n", "Run `bash scripts/fill.sh`.", "scripts/fill.sh"),
    good=with_script(
        "sed -i.bak s/a/b/ form.txt\n", "Run `bash scripts/fill.sh`.", "scripts/fill.sh"
    ),
    reads=("bundled", "script"),
)
