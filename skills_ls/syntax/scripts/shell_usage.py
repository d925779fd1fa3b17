"""What a shell script takes, where one loop reads its flags with `case`."""

import re

from skills_ls.syntax.scripts.usage import FLAG, Flag, Interface, Usage
from skills_ls.syntax.shell import Case, find_cases

_ARGUMENT = re.compile(r'"?\$\{?(?:1|arg|opt|key|flag)(?::?-)?\}?"?')
_REFUSES = re.compile(r"\bexit +[1-9]|\b(?:die|fail|fatal)\b")
_ANY_FLAG = ("*", "-*", "--*", "-?*")


def shell_interface(text: str) -> Interface:
    cases = [case for case in find_cases(text) if _flags(case)]
    usage = Usage({name: Flag() for case in cases for name in _flags(case)})
    # Flags that are compared elsewhere, as in `[ "$1" = --help ]`.
    tested = re.findall(rf"""=\s+["']?({FLAG.pattern})""", text)
    usage.flags.update(dict.fromkeys(tested, Flag()))
    return Interface(usage, is_closed=len(cases) == 1 and _refuses_other_flags(cases[0]))


def _flags(case: Case) -> list[str]:
    patterns = (pattern.partition("=")[0] for arm in case.arms for pattern in arm.patterns)
    return list(filter(FLAG.fullmatch, patterns))


def _refuses_other_flags(case: Case) -> bool:
    """In a function, the loop may see only the words of one subcommand."""
    if not (case.is_in_loop and case.function in ("", "main", "parse_args")):
        return False
    if not _ARGUMENT.fullmatch(case.subject):
        return False
    refuses = None
    for patterns, body in case.arms:
        if "break" in body and patterns != ("--",):
            return False
        if any(pattern in _ANY_FLAG for pattern in patterns):
            refuses = bool(_REFUSES.search(body)) if refuses is None else refuses
            if "+=" in body or ("if " in body and "*" in patterns and not refuses):
                return False
        elif any(re.match(r"-[^=]*[*?\[$]", pattern) for pattern in patterns):
            return False
    return bool(refuses)
