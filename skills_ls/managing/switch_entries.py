"""One skill's entry in an assistant's settings: the text with it, and the text without it."""

import json
from typing import NamedTuple

from skills_ls.assistants.switches import Switch, Switched, listed
from skills_ls.index.switches import content_of
from skills_ls.syntax.json_edits import node_in, with_entry, without_entry
from skills_ls.syntax.nodes import Mapping, Scalar, Sequence
from skills_ls.syntax.toml_edits import with_table, without_table
from skills_ls.text.edits import Edit, Span, apply_edits


class Disabled(NamedTuple):
    text: str
    replaced: str | None = None
    """The JSON text of the value that the skill had, for `enabled` to put back."""


def disabled(text: str, switch: Switch, skill: Switched) -> Disabled:
    """Raises WrongShape."""
    if switch.syntax == "TOML":
        return Disabled(with_table(text, switch.keys, {"name": skill.name, "enabled": False}))
    name = json.dumps(switch.name_of(skill), ensure_ascii=False)
    if not switch.off_value:
        return Disabled(with_entry(text, switch.keys, name, "[]"))
    value = json.dumps(switch.off_value)
    text = _with_patterns_spelt_out(text, switch)
    if old := node_in(text, (*switch.keys, switch.name_of(skill))):
        in_place = _replace(text, old.span, value)
        if switch.level(content_of(in_place, switch).value, skill) == "off":
            return Disabled(in_place, old.span.of(text))
        # A later pattern would undo it, so it moves to the end. The old value had no effect,
        # and is not kept: put back there, it would overrule that pattern.
        text = without_entry(text, switch.keys, _indexes(text, switch, skill)[-1])
    return Disabled(with_entry(text, switch.keys, f"{name}: {value}", "{}"))


def enabled(text: str, switch: Switch, skill: Switched, replaced: str | None = None) -> str:
    if switch.syntax == "TOML":
        while switch.level(content := content_of(text, switch).value, skill) == "off":
            tables = listed(content, *switch.keys)
            own = [n for n, table in enumerate(tables) if skill.is_named_by(table)]
            text = without_table(text, switch.keys, own[-1])
        return text
    if switch.off_value:
        entry = node_in(text, (*switch.keys, switch.name_of(skill)))
        if not (isinstance(entry, Scalar) and entry.value == switch.off_value):
            return text
        if replaced:
            return _replace(text, entry.span, replaced)
    for index in reversed(_indexes(text, switch, skill)):
        text = without_entry(text, switch.keys, index)
    return _with_lone_patterns_folded(text, switch)


def _indexes(text: str, switch: Switch, skill: Switched) -> list[int]:
    container, name = node_in(text, switch.keys), switch.name_of(skill)
    names: dict[int, str] = {}
    if isinstance(container, Mapping):
        names = {index: entry.name for index, entry in enumerate(container.entries)}
    elif isinstance(container, Sequence):
        items = enumerate(container.items)
        names = {index: item.value for index, item in items if isinstance(item, Scalar)}
    if switch.ignores_case:
        return [index for index, each in names.items() if each.lower() == name.lower()]
    return [index for index, each in names.items() if each == name]


def _with_patterns_spelt_out(text: str, switch: Switch) -> str:
    """`"skill": "allow"` has no room for a name, and `"skill": {"*": "allow"}` means the same."""
    for keys in _tables_of_patterns(switch):
        node = node_in(text, keys)
        if isinstance(node, Scalar) and node.quote:
            text = _replace(text, node.span, _as_pattern(node.span.of(text)))
    return text


def _with_lone_patterns_folded(text: str, switch: Switch) -> str:
    for keys in reversed(_tables_of_patterns(switch)):
        node = node_in(text, keys)
        if isinstance(node, Mapping) and node.entries:
            value = node.entries[0].value.span.of(text)
            if node.span.of(text) == _as_pattern(value):
                text = _replace(text, node.span, value)
    return text


def _tables_of_patterns(switch: Switch) -> list[tuple[str, ...]]:
    """The keys that lead to each, the outermost first."""
    if not switch.takes_patterns:
        return []
    return [switch.keys[: last + 1] for last in range(len(switch.keys))]


def _as_pattern(value: str) -> str:
    """With a blank before the colon, which tells it from one that the user wrote."""
    return f'{{"*" : {value}}}'


def _replace(text: str, span: Span, new: str) -> str:
    return apply_edits(text, [Edit(span, new)])
