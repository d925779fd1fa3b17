"""Pairs each value of a tree with the shape that it should have."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Literal, NamedTuple

from skills_ls.spec import shapes
from skills_ls.spec.hooks import HOOKS
from skills_ls.spec.shapes import Shape
from skills_ls.syntax.nodes import Mapping, Node, Scalar, Sequence
from skills_ls.syntax.values import to_json

JsonType = Literal["text", "a number", "true or false", "a list", "an object", "null"]


class Shaped(NamedTuple):
    node: Node
    shape: Shape
    """An `Either` or `Tagged` only if the node's type fits none of it."""
    key: Node | None
    """The nearest key above it; None at the top."""
    parents: tuple[Mapping, ...]
    """The objects that hold it, outermost first."""

    @property
    def fits(self) -> bool:
        """Whether its type is the shape's. Its content may still be wrong."""
        if isinstance(self.shape, shapes.Text) and self.shape.takes_any_scalar:
            return isinstance(self.node, Scalar)
        return type_of(self.node) in types_of(self.shape)

    @property
    def name(self) -> str:
        return self.key.value if isinstance(self.key, Scalar) else ""


def shaped(
    node: Node, shape: Shape, key: Node | None = None, parents: tuple[Mapping, ...] = ()
) -> Iterator[Shaped]:
    """The node and all below it that the shape describes, in the order written."""
    shape = _chosen(node, shape)
    yield Shaped(node, shape, key, parents)
    if isinstance(shape, shapes.ListOf) and isinstance(node, Sequence):
        for item in node.items:
            yield from shaped(item, shape.item, key, parents)
    elif isinstance(shape, shapes.Object) and isinstance(node, Mapping):
        # Of a repeated key, only the last counts.
        for entry in {entry.name: entry for entry in node.entries}.values():
            if inner := shape.keys.get(entry.name, shape.others):
                yield from shaped(entry.value, inner, entry.key, (*parents, node))


def shapes_at(shape: Shape, keys: Iterable[str]) -> list[Shape]:
    """Whatever may stand under these nested keys, in a text too unfinished to have a tree."""
    found = list(_alternatives(shape))
    for key in keys:
        objects = (each for each in found if isinstance(each, shapes.Object))
        inner = filter(None, (each.keys.get(key, each.others) for each in objects))
        found = [alternative for each in inner for alternative in _alternatives(each)]
    return found


def text_at(node: Node | None, *keys: str) -> str | None:
    """The string under these nested keys, if that is what is there."""
    node = node_at(node, *keys)
    return node.value if isinstance(node, Scalar) and type_of(node) == "text" else None


def node_at(node: Node | None, *keys: str) -> Node | None:
    for key in keys:
        entry = node.get(key) if isinstance(node, Mapping) else None
        node = entry.value if entry else None
    return node


def type_of(node: Node) -> JsonType:
    if not isinstance(node, Scalar):
        return "a list" if isinstance(node, Sequence) else "an object"
    value = to_json(node)
    if isinstance(value, str):
        return "text"
    if isinstance(value, bool):
        return "true or false"
    return "null" if value is None else "a number"


def types_of(shape: Shape) -> tuple[JsonType, ...]:
    match shape:
        case shapes.Either():
            return tuple(
                dict.fromkeys(each for option in shape.options for each in types_of(option))
            )
        case shapes.Text():
            return ("text",)
        case shapes.Number():
            return ("a number",)
        case shapes.Boolean():
            return ("true or false",)
        case shapes.ListOf():
            return ("a list",)
        case shapes.Object() | shapes.Tagged() | shapes.Events():
            return ("an object",)
    return "text", "a number", "true or false", "a list", "an object", "null"


@lru_cache(maxsize=256)
def variant(shape: shapes.Tagged, name: str | None) -> shapes.Object:
    """The object for one value of the tag. For an unknown one, only the tag is described."""
    kinds = shapes.Text("Which kind it is.", values=tuple(shape.variants), may_grow=True)
    tag = {shape.tag: kinds}
    if known := shape.variants.get(name or ""):
        return replace(known, keys={**tag, **known.keys}, meaning=shape.meaning)
    return shapes.Object(shape.meaning, keys=tag, required=(shape.tag,), others=Shape())


def _chosen(node: Node, shape: Shape) -> Shape:
    if isinstance(shape, shapes.Either):
        option = next((each for each in shape.options if type_of(node) in types_of(each)), None)
        return _chosen(node, option) if option else shape
    if isinstance(shape, shapes.Tagged) and isinstance(node, Mapping):
        if node.get(shape.tag):
            return variant(shape, text_at(node, shape.tag))
        # With the keys of another kind, it is the tag that was forgotten.
        usual = variant(shape, shape.default)
        lacks_own = not all(map(node.get, usual.required))
        others = (each for each in shape.variants.values() if each.required)
        is_untagged = lacks_own and any(all(map(node.get, each.required)) for each in others)
        return variant(shape, None) if is_untagged else usual
    return shape


def _alternatives(shape: Shape) -> Iterator[Shape]:
    """Whatever may stand in its place, or as an item of it."""
    match shape:
        case shapes.Either():
            for option in shape.options:
                yield from _alternatives(option)
        case shapes.ListOf():
            yield from _alternatives(shape.item)
        case shapes.Tagged():
            yield from (variant(shape, name) for name in shape.variants)
        case shapes.Events():
            yield HOOKS
        case _:
            yield shape
