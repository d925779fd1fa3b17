"""Lists written with spaces, with commas or as YAML lists: tools and argument names."""

import re
from functools import lru_cache
from typing import NamedTuple

from skills_ls.spec.tools import FORMER_TOOLS, TOOLS
from skills_ls.syntax.field_names import entries_meant_for
from skills_ls.syntax.frontmatter import Frontmatter
from skills_ls.syntax.nodes import Entry, Scalar, Sequence
from skills_ls.text.edits import Span
from skills_ls.text.slips import is_within_slips

TOOL_KEYS = ("allowed-tools", "disallowed-tools", "tools", "disallowedTools")
"""A skill's or a command's, and then an agent's."""

_KNOWN = {tool.lower(): tool for tool in (*TOOLS, *FORMER_TOOLS)}
_SHORTEST_MISSPELT = 4
_SIGNS = re.compile(r"""(["'])[()]\1|[()]|[\s,]+""")


class Item(NamedTuple):
    text: str
    span: Span
    """Exact, or the whole value's where escapes or folding changed the text."""
    balanced: bool

    @property
    def tool(self) -> str:
        """`Bash` in `Bash(git add *)`."""
        return self.text.partition("(")[0]


def list_items(frontmatter: Frontmatter | None, key: str) -> list[Item]:
    """The entries of a list field, split at commas and blanks outside parentheses."""
    if frontmatter is None or (entry := frontmatter.get(key)) is None:
        return []
    return _items_of(frontmatter, entry)


def disallowed_tools(frontmatter: Frontmatter | None) -> list[Item]:
    """Under any spelling of the key, such as Claude Code's alias `disallowedTools`."""
    if frontmatter is None:
        return []
    entries = entries_meant_for(frontmatter, "disallowed-tools")
    return [item for entry in entries for item in _items_of(frontmatter, entry)]


def _items_of(frontmatter: Frontmatter, entry: Entry) -> list[Item]:
    values = entry.value.items if isinstance(entry.value, Sequence) else (entry.value,)
    scalars = [value for value in values if isinstance(value, Scalar) and not value.is_null]
    if isinstance(entry.value, Sequence) and entry.value.flow:
        scalars = _rejoined(scalars)
    items = []
    for scalar in scalars:
        cursor, is_exact = scalar.span.start, True
        for text, balanced in split_list(scalar.value):
            start = frontmatter.source.find(text, cursor, scalar.span.end) if is_exact else -1
            if is_exact := start >= 0:
                cursor = start + len(text)
            items.append(Item(text, Span(start, cursor) if is_exact else scalar.span, balanced))
    return items


def split_list(value: str) -> list[tuple[str, bool]]:
    """Each entry, and whether its parentheses balance."""
    entries, start, depth, balanced = [], 0, 0, True
    for sign in _SIGNS.finditer(value):
        if sign[0] == "(":
            depth += 1
        elif sign[0] == ")":
            balanced = balanced and depth > 0
            depth = max(depth - 1, 0)
        elif not (depth or sign[1]):
            entries.append((value[start : sign.start()], balanced))
            start, balanced = sign.end(), True
    entries.append((value[start:].rstrip(), balanced and not depth))
    return [entry for entry in entries if entry[0]]


@lru_cache(maxsize=1024)
def tool_meant(tool: str) -> str | None:
    """The known tool that this name is, or is one slip away from."""
    typed = tool.lower()
    if typed in _KNOWN or not typed.isalpha():
        return _KNOWN.get(typed)
    # A first letter is seldom mistyped, and `Blob` or `Ask` may well be tools.
    alike = (known for known in _KNOWN if known[0] == typed[0] and len(known) >= _SHORTEST_MISSPELT)
    return next((_KNOWN[known] for known in alike if is_within_slips(typed, known, 1)), None)


def _rejoined(scalars: list[Scalar]) -> list[Scalar]:
    """YAML cuts `[Bash(a, b)]` at the comma; the author did not mean it to."""
    groups: list[list[Scalar]] = []
    depth = 0
    for scalar in scalars:
        if depth > 0 and not scalar.style:
            groups[-1].append(scalar)
        else:
            groups.append([scalar])
            depth = 0
        depth += 0 if scalar.style else scalar.value.count("(") - scalar.value.count(")")
    return [
        Scalar(Span(group[0].span.start, group[-1].span.end), ", ".join(s.value for s in group))
        for group in groups
    ]
