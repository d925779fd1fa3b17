"""What Claude Code replaces and runs in a body, as its measured release was seen to."""

import re
from collections.abc import Iterator

from skills_ls.text.edits import Span

_ARGUMENT = re.compile(r"(?<![A-Z])\$[0-9](?![0-9A-Za-z_]|\.[0-9]|,[0-9]{3}(?![0-9]))")
_SIMPLEST_AWK = re.compile(r"awk (?:-F\S*+ )?'\{ ?print(?:,? \$[0-9]++)++ ?\}'")
_AWK_REACH = 200
_BLOCK = r"```!\s*+(?P<block>[^`]*+(?:`(?!``)[^`]*+)*+)```"
_INLINE = r"(?<!\S)!`(?P<inline>[^`]++)`"
_CODE_SPAN = r"(?<![!`])`[^`\n]++`"
_DIRECTIVE_OR_CODE = re.compile(f"{_BLOCK}|{_INLINE}|{_CODE_SPAN}")


def takes_for_argument(text: str, offset: int) -> bool:
    """For the `$` of a `$N`. It leaves `$10`, `$1.50`, `$1,000`, `US$5` and `awk '{print $1}'`."""
    programs = _SIMPLEST_AWK.finditer(text, max(offset - _AWK_REACH, 0), offset + _AWK_REACH)
    is_field = any(program.start() < offset < program.end() for program in programs)
    return bool(_ARGUMENT.match(text, offset)) and not is_field


def shell_directives(text: str, body: Span) -> Iterator[tuple[Span, str]]:
    """Each with its command. Single backticks on one line protect one; a code block does not."""
    for found in _DIRECTIVE_OR_CODE.finditer(text, *body):
        if command := (found["block"] or found["inline"] or "").strip():
            yield Span(*found.span()), command
