"""Reading and editing the values of a manifest."""

import json

from skills_ls.rules.entries import shown
from skills_ls.syntax.nodes import Node, Scalar
from skills_ls.text.edits import Edit, Fix, Span


def head_of(node: Node) -> Span:
    """A scalar, or the bracket that opens a list or an object."""
    return node.span if isinstance(node, Scalar) else Span(node.span.start, node.span.start + 1)


def rewritten(node: Node, value: str) -> Fix:
    """A JSON string is valid in YAML too."""
    edit = Edit(node.span, json.dumps(value, ensure_ascii=False))
    return Fix(f"Change to {shown(value, 80)}", (edit,))
