"""Recognises frontmatter that every parser reads alike, so that our one parse can serve all."""

import re

from skills_ls.assistants.parsers.tree import Scalar, Table, Value
from skills_ls.syntax import nodes
from skills_ls.syntax.frontmatter import Frontmatter

_ODD_CHARACTER = re.compile(r"[\t\x85\u2028\u2029\ufeff]")
_ODD_LINE = re.compile(r"\n[^\S\n]*+(?:---|\.\.\.|[?:%])|\n ++\r?\n")
_ODD_IN_BRACKETS = re.compile(r"[?#]|^[-:]|:$|\n")
_ODD_BLOCK = re.compile(r"[|>][-+]?[^-+\s]")


class _DisputedError(Exception):
    pass


def agreed_fields(frontmatter: Frontmatter) -> Table | None:
    """The fields, if the fences are exact and no parser could read the YAML in another way."""
    text, (_, opening, content, closing) = frontmatter.source, frontmatter.fences
    if opening.start or not closing or not isinstance(frontmatter.strict, nodes.Mapping):
        return None
    if frontmatter.repairs or text[frontmatter.strict.span.start - 1] != "\n":
        return None
    written = text[opening.end : content.end]
    if (
        not written.startswith(("\n", "\r\n"))
        or not (closing.end == len(text) or text.startswith(("\n", "\r\n"), closing.end))
        or written.count("\r") != written.count("\r\n")
        or _ODD_CHARACTER.search(written)
        or _ODD_LINE.search(written)
    ):
        return None
    try:
        fields = _value(text, frontmatter.strict, -1, in_brackets=False)
    except _DisputedError:
        return None
    return fields if isinstance(fields, Table) else None


def _value(text: str, node: nodes.Node, parent: int, *, in_brackets: bool) -> Value:
    """`parent` is the column of the block collection around the node."""
    start, end = node.span
    if node.tag or node.anchor:
        raise _DisputedError
    if isinstance(node, nodes.Scalar):
        if node.style in ("|", ">"):
            _disputed_if(_ODD_BLOCK.match(text, start) or text[start - 2 : start].isspace())
        elif node.style:
            _check_delimited(text, start, end, parent)
        elif in_brackets:
            _disputed_if(_ODD_IN_BRACKETS.search(text[start:end]))
        return Scalar(node.value, not node.style)

    if not node.flow:
        parent = start - text.rfind("\n", 0, start) - 1
    elif not in_brackets:
        _check_delimited(text, start, end, parent)
        _disputed_if("#" in text[start:end] or "?" in text[start:end])
    if isinstance(node, nodes.Sequence):
        return [_value(text, item, parent, in_brackets=node.flow) for item in node.items]
    table = Table()
    for key, value in node.entries:
        name = _value(text, key, parent, in_brackets=node.flow)
        if not isinstance(name, Scalar) or name.text in table or name.text in ("", "<<"):
            raise _DisputedError
        table[name.text] = _value(text, value, parent, in_brackets=node.flow)
    return table


def _check_delimited(text: str, start: int, end: int, parent: int) -> None:
    """Only libyaml takes both a comment with no space before it and a line with no indentation."""
    _disputed_if(text[end] == "#")
    for line in text[start:end].split("\n")[1:]:
        _disputed_if(line[: parent + 1].strip(" \r"))


def _disputed_if(condition: object) -> None:
    if condition:
        raise _DisputedError
