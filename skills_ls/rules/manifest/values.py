"""Editing the values of a manifest."""

import json

from skills_ls.rules.entries import shown
from skills_ls.syntax.nodes import Node
from skills_ls.text.edits import Edit, Fix


def rewritten(node: Node, value: str) -> Fix:
    """A JSON string is valid in YAML too."""
    edit = Edit(node.span, json.dumps(value, ensure_ascii=False))
    return Fix(f"Change to {shown(value, 80)}", (edit,))
