"""What a plugin's or a marketplace's manifest declares, with the span of each part.

This is the only reader of manifests. Whether a path exists, or may be followed, is for the caller.
"""

import json
import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from skills_ls.syntax.json_tree import JsonError, parse_json
from skills_ls.syntax.nodes import Mapping, Node, Scalar, Sequence
from skills_ls.syntax.shaped import node_at, text_at, type_of
from skills_ls.text.edits import Span

_PART_KEYS = ("skills", "commands", "agents", "hooks", "mcpServers", "lspServers", "monitors")
_NOTHING = Mapping(Span(0, 0), (), flow=True)
_OPENING_OF_OBJECT = re.compile(r'\{(?=\s*")')
_PLUGIN_ROOT = re.compile(r'"pluginRoot"\s*:\s*"([^"]*)"')


class Part(NamedTuple):
    """One item under a key such as `skills` or `hooks`: a path, or the thing itself."""

    node: Node
    name: str = ""
    """The name that the manifest gives a command."""

    @property
    def path(self) -> str | None:
        """As written, from the plugin's root."""
        return text_at(self.node)


class Source(NamedTuple):
    """The folder of a marketplace's plugin."""

    span: Span
    """With its quotes."""
    written: str
    base: str
    """The folder that it starts from, below the marketplace's root. Mostly empty."""
    is_local: bool
    """Otherwise it is a folder of the repository that the entry names."""

    def folder(self, marketplace_root: str) -> str:
        """It may lie outside the marketplace."""
        return os.path.normpath(os.path.join(marketplace_root, self.base, self.written))


class Declaration(NamedTuple):
    """What a manifest's top level, or one entry of a marketplace, says of a plugin."""

    node: Mapping
    parts: dict[str, tuple[Part, ...]]
    """For each of the keys `skills`, `commands` and so on that it has."""
    source: Source | None = None

    @property
    def name(self) -> str | None:
        return text_at(self.node, "name")

    @property
    def version(self) -> str | None:
        return text_at(self.node, "version")

    @property
    def local_source(self) -> Source | None:
        return self.source if self.source and self.source.is_local else None


class Manifest(NamedTuple):
    own: Declaration
    entries: tuple[Declaration, ...] = ()
    """A marketplace's plugins."""
    problem: str | None = None
    """Why nothing of it could be read."""


UNDECLARED = Declaration(_NOTHING, {})


def read_manifest(text: str) -> Manifest:
    return manifest_of(parse_json(text))


def manifest_of(root: Node | JsonError) -> Manifest:
    """For a text that is parsed already."""
    if isinstance(root, JsonError):
        return Manifest(UNDECLARED, problem=root.problem)
    if not isinstance(root, Mapping):
        return Manifest(UNDECLARED, problem="it is not a JSON object")
    listed, plugin_root = node_at(root, "plugins"), text_at(root, "metadata", "pluginRoot") or ""
    items = listed.items if isinstance(listed, Sequence) else ()
    entries = (_entry(item, plugin_root) for item in items if isinstance(item, Mapping))
    return Manifest(Declaration(root, _parts(root)), tuple(entries))


def salvaged_entries(text: str) -> Iterator[Declaration]:
    """The entries that are whole in a marketplace that is half typed."""
    plugin_root, decoder = _PLUGIN_ROOT.search(text), json.JSONDecoder()
    for opening in _OPENING_OF_OBJECT.finditer(text):
        try:
            value, end = decoder.raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            continue
        if "name" in value and "source" in value:
            node = parse_json(text[opening.start() : end], base=opening.start())
            if isinstance(node, Mapping):
                yield _entry(node, plugin_root[1] if plugin_root else "")


def _entry(node: Mapping, plugin_root: str) -> Declaration:
    path = node_at(node, "source", "path") or node_at(node, "source")
    if not (isinstance(path, Scalar) and text_at(path)):
        return Declaration(node, _parts(node))
    is_bare = "/" not in path.value and path.value != "."
    is_local = text_at(node, "source", "source") in (None, "local")
    source = Source(path.span, path.value, plugin_root if is_bare else "", is_local)
    return Declaration(node, _parts(node), source)


def _parts(node: Mapping) -> dict[str, tuple[Part, ...]]:
    values = {entry.name: entry.value for entry in node.entries}
    parts = {
        key: tuple(_items(key, values[key]))
        for key in _PART_KEYS
        if key in values and type_of(values[key]) != "null"
    }
    if monitors := node_at(values.get("experimental"), "monitors"):
        parts["monitors"] = (*parts.get("monitors", ()), *_items("monitors", monitors))
    return parts


def _items(key: str, value: Node) -> Iterator[Part]:
    if key == "commands" and isinstance(value, Mapping):
        for name, command in {entry.name: entry.value for entry in value.entries}.items():
            yield Part(node_at(command, "source") or command, name)
    else:
        yield from map(Part, value.items if isinstance(value, Sequence) else (value,))
