"""`agents/openai.yaml`, as Codex reads it (`ext/skills/src/loader/metadata.rs` at 0b46453)."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from skills_ls.rules.entries import shown
from skills_ls.spec.sidecar import PRODUCTS, SECTIONS
from skills_ls.syntax.compose import YamlError, compose
from skills_ls.syntax.nodes import Entry, Mapping, Node, Scalar, Sequence
from skills_ls.syntax.values import to_json
from skills_ls.text.slips import meant_word

_LENGTHS = {"display_name": 64, "short_description": 1024, "default_prompt": 1024}
_SECTIONS = {name: tuple(section.keys) for name, section in SECTIONS.items()}
_SECTION_OF = {key: section for section, keys in _SECTIONS.items() for key in keys}


class Fault(NamedTuple):
    offset: int
    cause: str
    whole_file: bool = False
    """Codex discards the whole file for it, and not only one value."""


def sidecar_faults(text: str) -> Iterator[Fault]:
    root = compose(text)
    if isinstance(root, YamlError):
        if not root.past_limit:
            yield Fault(root.offset, f"it is not valid YAML ({root.problem})", whole_file=True)
    elif root is not None:
        yield from _mapping(root, "the file", tuple(_SECTIONS), text)


def _mapping(node: Node, label: str, keys: tuple[str, ...], text: str) -> Iterator[Fault]:
    if not isinstance(node, Mapping):
        yield Fault(node.span.start, f"{label} is not made of `key: value` lines", whole_file=True)
        return
    seen = set[str]()
    for entry in node.entries:
        key, at = entry.name, entry.key.span.start
        if key in seen:
            yield Fault(at, f"`{key}` appears twice", whole_file=True)
        elif key in keys:
            seen.add(key)
            yield from _value(entry, text)
        elif key in _SECTION_OF:
            yield Fault(at, f"`{key}` belongs under `{_SECTION_OF[key]}`")
        elif meant := meant_word(key, keys):
            yield Fault(at, f"{shown(key)} should be spelt `{meant}`")


def _value(entry: Entry, text: str) -> Iterator[Fault]:
    key, value, at = entry.name, entry.value, entry.key.span.start
    if isinstance(value, Scalar) and value.is_null:
        if key == "brand_color" and text[value.span.end :].lstrip(" ").startswith("#"):
            yield Fault(at, "`brand_color` needs quotes, or its `#` starts a comment")
    elif key in _SECTIONS:
        yield from _mapping(value, f"`{key}`", _SECTIONS[key], text)
    elif key == "allow_implicit_invocation":
        if not isinstance(to_json(value), bool):
            yield Fault(at, f"`{key}` takes `true` or `false`, without quotes", whole_file=True)
    elif key in ("products", "tools"):
        if not isinstance(value, Sequence):
            yield Fault(at, f"`{key}` takes a list", whole_file=True)
        for item in value.items if isinstance(value, Sequence) else ():
            yield from _product(item) if key == "products" else _tool(item)
    elif not isinstance(value, Scalar):
        yield Fault(at, f"`{key}` takes text", whole_file=True)
    elif cause := _interface_fault(key, " ".join(value.value.split())):
        yield Fault(at, cause)


def _interface_fault(key: str, value: str) -> str | None:
    if limit := _LENGTHS.get(key):
        return f"`{key}` is longer than {limit:,} characters" if len(value) > limit else None
    if key == "brand_color":
        return None if re.fullmatch(r"#[0-9A-Fa-f]{6}", value) else f"`{key}` is not `#RRGGBB`"
    # In a plugin, `..` may lead to the plugin's own assets.
    is_asset = posixpath.normpath(value).startswith(("assets/", "../"))
    return None if is_asset else f"`{key}` is not a relative path under `assets/`"


def _product(item: Node) -> Iterator[Fault]:
    if not isinstance(item, Scalar) or item.value.lower() not in PRODUCTS:
        yield Fault(item.span.start, "a product is `codex`, `chatgpt` or `atlas`")


def _tool(item: Node) -> Iterator[Fault]:
    cause = "a tool needs `type` and `value`"
    if not isinstance(item, Mapping):
        yield Fault(item.span.start, cause, whole_file=True)
    elif not (item.get("type") and item.get("value")):
        yield Fault(item.span.start, cause)
