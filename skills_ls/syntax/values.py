"""Nodes as JSON values, typed as YAML 1.2 types them."""

import math
import re

from skills_ls.syntax.nodes import Mapping, Node, Sequence

_TRUE, _FALSE = ("true", "True", "TRUE"), ("false", "False", "FALSE")
_INTEGER = re.compile(r"[-+]?[0-9]{1,15}")
_DECIMAL = re.compile(r"[-+]?(?:\.[0-9]++|[0-9]++\.[0-9]*+)(?:[eE][-+]?[0-9]++)?")


def to_json(node: Node) -> object:
    """Numbers that JSON cannot hold exactly, and dates, stay text."""
    if isinstance(node, Mapping):
        return {entry.name: to_json(entry.value) for entry in node.entries}
    if isinstance(node, Sequence):
        return [to_json(item) for item in node.items]
    if node.style or node.tag:
        return node.value
    if node.is_null:
        return None
    if _INTEGER.fullmatch(node.value):
        return int(node.value)
    if _DECIMAL.fullmatch(node.value) and math.isfinite(number := float(node.value)):
        return number
    if node.value in _TRUE:
        return True
    return False if node.value in _FALSE else node.value
