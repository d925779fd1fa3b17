"""The parsers that share libyaml's grammar, and differ in what they check afterwards."""

import re
from collections import Counter

from skills_ls.assistants.model import DroppedError
from skills_ls.assistants.parsers.tree import (
    NOTHING,
    PastLimitError,
    Scalar,
    Table,
    Value,
    invalid,
    repeated,
)
from skills_ls.syntax import nodes
from skills_ls.syntax.compose import YamlError, compose

_STANDARD_TAG = "tag:yaml.org,2002:"
_TEXT_TAG = _STANDARD_TAG + "str"
_OLD_LINE_BREAK = re.compile("[\x85\u2028\u2029]")


def serde_yaml(text: str) -> Value:
    """Reading into a struct, which looks no closer at what it has no field for."""
    return from_node(_composed(_OLD_LINE_BREAK.sub("\n", text)))


def serde_value(text: str) -> Value:
    """Reading into a value of any shape, in which no key may repeat at any depth."""
    return valid_yaml(_OLD_LINE_BREAK.sub("\n", text))


def pyyaml(text: str) -> Value:
    root = _composed(_OLD_LINE_BREAK.sub("\n", text))
    for node in nodes.walk(root) if root else ():
        if node.tag and node.tag != "!" and not node.tag.startswith(_STANDARD_TAG):
            raise invalid("an unquoted value cannot start with `!`", "Put the value in quotes.")
        if isinstance(node, nodes.Mapping) and _has_collection_key(node):
            raise invalid("a key is a list or a mapping", "Put the value in quotes.")
    return from_node(root)


def valid_yaml(text: str) -> Value:
    """What the YAML specification allows, in which no key may repeat."""
    root = _composed(text)
    for entry in root.entries if isinstance(root, nodes.Mapping) else ():
        for node in nodes.walk(entry.value):
            if isinstance(node, nodes.Mapping) and (names := _repeated_keys(node)):
                raise DroppedError(repeated(names[0], entry.name))
    if isinstance(root, nodes.Mapping) and (names := _repeated_keys(root)):
        raise DroppedError(*(repeated(name, name) for name in names))
    return from_node(root)


def from_node(node: nodes.Node | None) -> Value:
    if node is None:
        return NOTHING
    if isinstance(node, nodes.Scalar):
        is_text = node.tag and (node.tag == _TEXT_TAG or not node.tag.startswith(_STANDARD_TAG))
        return Scalar(node.value, not (node.style or is_text))
    if isinstance(node, nodes.Sequence):
        return [from_node(item) for item in node.items]
    table = Table({entry.name: from_node(entry.value) for entry in node.entries})
    table.repeated = _repeated_keys(node)
    table.has_collection_key = _has_collection_key(node)
    return table


def _composed(text: str) -> nodes.Node | None:
    root = compose(text)
    if not isinstance(root, YamlError):
        return root
    if root.past_limit:
        raise PastLimitError
    keys = re.findall(r"(?m)^([\w-]++):", text[: root.offset])
    message = f"the frontmatter is not valid YAML ({root.problem})"
    remedy = "Correct the YAML; a value that holds punctuation needs quotes."
    raise invalid(message, remedy, keys[-1] if keys else None)


def _repeated_keys(mapping: nodes.Mapping) -> tuple[str, ...]:
    counts = Counter(entry.name for entry in mapping.entries if isinstance(entry.key, nodes.Scalar))
    return tuple(name for name, count in counts.items() if count > 1)


def _has_collection_key(mapping: nodes.Mapping) -> bool:
    return not all(isinstance(key, nodes.Scalar) for key, _ in mapping.entries)
