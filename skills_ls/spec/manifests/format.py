"""What a manifest format is, and the keys that most of them share."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from skills_ls.spec.shapes import Object, Shape, Text, texts

FILLED = r"(?s).+"


class Format(NamedTuple):
    id: str
    role: Literal["plugin", "marketplace", "hooks", "servers"]
    host: str
    """Whose format it is, for messages."""
    paths: tuple[str, ...]
    """Where it lies, from the root of the plugin or marketplace."""
    shape: Shape
    refuses_faults: bool = False
    """The host is known to refuse a file that has another shape. Otherwise a fault is a warning."""


def person(meaning: str) -> Object:
    keys = {
        "name": Text("The person or team.", pattern=FILLED, needs="a name"),
        "email": Text("An address for contact."),
        "url": Text("A page about them."),
    }
    return Object(meaning, keys=keys, required=("name",), others=Shape())


ABOUT: Mapping[str, Shape] = {
    "$schema": Text("The address of a JSON Schema, for editors."),
    "version": Text("The plugin's version. Users get an update only when it changes."),
    "description": Text("What the plugin is for, as shown in lists of plugins."),
    "author": person("Who wrote the plugin."),
    "homepage": Text("The address of its documentation."),
    "repository": Text("The address of its source."),
    "license": Text("Its licence, as an SPDX id such as `MIT`."),
    "keywords": texts("Words to find it by."),
}
