"""JSON as the same tree of spans that YAML is read into."""

import json
import re
from functools import cache
from typing import NamedTuple, NoReturn

import tree_sitter
import tree_sitter_json

from skills_ls.spec import limits
from skills_ls.syntax.nodes import Entry, Mapping, Node, Scalar, Sequence
from skills_ls.text.edits import Span
from skills_ls.text.escape import well_formed
from skills_ls.text.lines import BOM

_STRING = r'"(?:[^"\\\r\n]|\\.)*+"?'
_COMMENT = re.compile(rf"(?P<kept>{_STRING})|//[^\r\n]*+|/\*(?s:.*?)(?:\*/|\Z)")
# The comma in `[,]` follows no entry, and stays a fault.
_LAST_COMMA = re.compile(rf"(?P<kept>{_STRING}|[\[{{]\s*+,)|,(?=\s*+[]}}])")


class JsonError(NamedTuple):
    problem: str
    """In the words of Python's parser."""
    offset: int
    past_limit: bool = False


def parse_json(text: str, base: int = 0) -> Node | JsonError:
    """Strict JSON, after a byte-order mark or not. A string has the style `"`.

    `base` is where the text starts in its file.
    """
    text = text.replace(BOM, " ", 1) if text.startswith(BOM) else text
    try:
        json.loads(text, parse_constant=_refuse, parse_int=str)
        if sum(map(text.count, ",[{")) > limits.MANIFEST_VALUES:
            return JsonError(
                f"It holds more than {limits.MANIFEST_VALUES:,} values", 0, past_limit=True
            )

        # With one byte for each character, the parser's offsets are ours. Its grammar lacks `1e+9`.
        ascii_only = re.sub(r"[^\x00-\x7f]", "_", text).replace("+", "-").encode()
        root = tree_sitter.Parser(_grammar()).parse(ascii_only).root_node.children[0]
        return _node(root, text, base, depth=0)
    except json.JSONDecodeError as error:
        return JsonError(error.msg.removesuffix(" at").removesuffix(" starting"), base + error.pos)
    except RecursionError:
        return JsonError(
            f"It nests more than {limits.FRONTMATTER_DEPTH} levels deep", 0, past_limit=True
        )


def parse_settings(text: str, comments: bool = True, last_commas: bool = True) -> Node | JsonError:
    """JSON that may have comments and last commas. Blanks stand in for them, so spans hold."""
    text = without_comments(text) if comments else text
    return parse_json(_blanked(_LAST_COMMA, text) if last_commas else text)


def without_comments(text: str) -> str:
    return _blanked(_COMMENT, text)


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: found["kept"] or " " * len(found[0]), text)


def _refuse(word: str) -> NoReturn:
    raise json.JSONDecodeError(f"`{word}` is no JSON value", "", 0)


@cache
def _grammar() -> tree_sitter.Language:
    return tree_sitter.Language(tree_sitter_json.language())


def _node(node: tree_sitter.Node, text: str, base: int, depth: int) -> Node:
    if depth > limits.FRONTMATTER_DEPTH:
        raise RecursionError
    kind, start, end = node.type, node.start_byte, node.end_byte
    span = Span(base + start, base + end)
    if kind == "array":
        items = (_node(item, text, base, depth + 1) for item in node.named_children)
        return Sequence(span, tuple(items), flow=True)
    if kind == "object":
        pairs = (pair.named_children for pair in node.named_children)
        entries = (
            Entry(_node(pair[0], text, base, depth), _node(pair[-1], text, base, depth + 1))
            for pair in pairs
        )
        return Mapping(span, tuple(entries), flow=True)
    written = text[start:end]
    if kind == "string":
        value = json.loads(written) if "\\" in written else written[1:-1]
        return Scalar(span, well_formed(value), style='"')
    return Scalar(span, written)
