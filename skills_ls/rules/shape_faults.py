"""How one value departs from its shape. Manifests, hooks and sidecars are all judged here."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from skills_ls.rules.entries import shown
from skills_ls.rules.rule import Finding
from skills_ls.spec import shapes
from skills_ls.syntax.nodes import Entry, Mapping, Node, Scalar
from skills_ls.syntax.shaped import Shaped, node_at, shaped, type_of, types_of
from skills_ls.text.edits import Edit, Fix, Span
from skills_ls.text.slips import meant_word
from skills_ls.text.words import collapse, series

_NAME = re.compile(r"[a-z][a-z0-9_-]*+")


class UnknownKey(NamedTuple):
    entry: Entry
    meant: str | None
    """The absent key that it is a slip for."""


def shape_faults(value: Shaped, text: str) -> Iterator[Finding]:
    """Not those of the values below it.

    A finding has no severity, unless it may be right for a release newer than our tables.
    """
    node, shape = value.node, value.shape
    label = shown(value.name) if value.key else "This file"
    if value.parents and node_at(value.parents[-1], value.name) is not node:
        label = f"An item of {label}"
    if not value.fits:
        yield _wrong_type(value, text, label)
    elif isinstance(shape, shapes.Text) and isinstance(node, Scalar):
        yield from _text(node, shape, label)
    elif isinstance(shape, shapes.Number) and isinstance(node, Scalar):
        if shape.is_positive and float(node.value) <= 0:
            yield Finding(node.span, f"{label} takes a number above zero")
    elif isinstance(shape, shapes.Object) and isinstance(node, Mapping):
        yield from _object(node, shape)


def unknown_keys(value: Shaped) -> Iterator[UnknownKey]:
    """Those that the host passes over. `shape_faults` has the ones that it refuses."""
    node, shape = value.node, value.shape
    if not (isinstance(shape, shapes.Object) and isinstance(node, Mapping)) or shape.is_closed:
        return
    # Where any key may name a server or an option, a near miss is no slip.
    if shape.others is not None and type(shape.others) is not shapes.Shape:
        return
    present = {entry.name for entry in node.entries}
    absent = [key for key in shape.keys if key not in present]
    for entry in node.entries:
        if entry.name not in shape.keys:
            plural = f"{entry.name}s" if f"{entry.name}s" in absent else None
            meant = meant_word(entry.name, absent) or plural
            if meant not in shape.required and (meant or shape.others is None):
                yield UnknownKey(entry, meant)


def respelt(word: Node, meant: str) -> Fix:
    """In the author's quotes, if any."""
    quote = word.quote if isinstance(word, Scalar) else ""
    return Fix(f"Change to `{meant}`", (Edit(word.span, f"{quote}{meant}{quote}"),))


def _wrong_type(value: Shaped, text: str, label: str) -> Finding:
    node, shape = value.node, value.shape
    written, wanted = node.span.of(text), series(types_of(shape), "or")
    is_text = isinstance(node, Scalar) and type_of(node) == "text"
    mended = None
    if isinstance(shape, shapes.Object) and shape.required == ("name",):
        wanted = "an object with a `name`"
        mended = f'{{"name": {written}}}' if is_text else None
    elif isinstance(shape, shapes.ListOf) and _is_one_item(node, shape, text):
        is_plain = isinstance(node, Scalar) and is_text and not node.quote
        mended = f"[{json.dumps(written, ensure_ascii=False) if is_plain else written}]"
    elif isinstance(shape, shapes.Text) and type_of(node) == "a number":
        mended = f'"{written}"'
    elif isinstance(shape, shapes.Boolean) and written in ('"true"', '"false"'):
        mended = written.strip('"')
    is_shared = node.anchor or written.startswith("*")  # in YAML, with other places
    edits = (Edit(node.span, mended),) if mended and not is_shared else ()
    fixes = (Fix(f"Change to {shown(mended or '')}", edits),) if edits else ()
    span = _head_of(node) if written or value.key is None else value.key.span
    return Finding(span, f"{label} must be {wanted}, not {type_of(node)}", fixes)


def _is_one_item(node: Node, shape: shapes.ListOf, text: str) -> bool:
    """Whether brackets around it would make it right."""
    if isinstance(node, Scalar):
        can_enclose = bool(node.quote) or node.span.of(text) == node.value
    else:
        can_enclose = node.flow
    inner = shaped(node, shape.item)
    return can_enclose and not any(any(shape_faults(each, text)) for each in inner)


def _text(node: Scalar, shape: shapes.Text, label: str) -> Iterator[Finding]:
    if shape.pattern:
        if not re.fullmatch(shape.pattern, node.value):
            yield Finding(node.span, f"{label} takes {shape.needs}")
    elif shape.values and node.value not in shape.values:
        meant = meant_word(node.value, shape.values)
        message = f"{label} takes {_choice(shape.values)}, not {shown(node.value)}"
        if not meant and shape.may_grow and _NAME.fullmatch(node.value):
            yield Finding(node.span, f"{message}, unless that is new", severity="warning")
        else:
            yield Finding(node.span, message, (respelt(node, meant),) if meant else ())
    elif shape.most_characters and len(collapse(node.value)) > shape.most_characters:
        yield Finding(node.span, f"{label} is longer than {shape.most_characters:,} characters")


def _object(node: Mapping, shape: shapes.Object) -> Iterator[Finding]:
    unknown = [entry for entry in node.entries if entry.name not in shape.keys]
    missing = [key for key in shape.required if not node.get(key) and not _is_replaced(node, key)]
    for key in missing:
        slips = (e for e in unknown if meant_word(e.name, [key]) or f"{e.name}s" == key)
        if slip := next(slips, None):
            message = f"{shown(slip.name)} should be spelt `{key}`, which is required"
            yield Finding(slip.key.span, message, (respelt(slip.key, key),))
        else:
            values = getattr(shape.keys.get(key), "values", ())
            choice = f": {_choice(values)}" if values else ""
            yield Finding(_head_of(node), f"This object needs `{key}`{choice}")
    if shape.one_of and sum(bool(node.get(key)) for key in shape.one_of) != 1:
        keys = series([f"`{key}`" for key in shape.one_of])
        yield Finding(_head_of(node), f"This object needs exactly one of {keys}")
    for entry in unknown:
        if shape.other_keys and isinstance(entry.key, Scalar):
            yield from _text(entry.key, shape.other_keys, "A key here")
        elif shape.is_closed and not meant_word(entry.name, missing):
            yield _not_allowed(entry, meant_word(entry.name, shape.keys))


def _not_allowed(entry: Entry, meant: str | None) -> Finding:
    span, message = entry.key.span, f"{shown(entry.name)} is not allowed here"
    if meant:
        return Finding(span, f"{message}; did you mean `{meant}`?", (respelt(entry.key, meant),))
    return Finding(span, f"{message}, unless it is new", severity="warning")


def _is_replaced(node: Mapping, key: str) -> bool:
    """A file of hooks may register modules in place of handlers."""
    return key == "hooks" and node.get("modules") is not None


def _choice(values: tuple[str, ...]) -> str:
    return series([f"`{value}`" for value in values], "or")


def _head_of(node: Node) -> Span:
    """A scalar, the first key of a YAML block, or the sign that opens a list or an object."""
    if isinstance(node, Scalar):
        return node.span
    if isinstance(node, Mapping) and not node.flow:
        return node.entries[0].key.span
    return Span(node.span.start, node.span.start + 1)
