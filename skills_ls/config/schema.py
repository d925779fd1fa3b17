"""The JSON Schema of `skills-ls.toml`, from which editors generate their settings too."""

from typing import Any

from skills_ls.config.keys import KEYS, PERMISSIONS_SCHEMA
from skills_ls.config.layers import FORMAT_VERSION

_MARKS = {"user": {"x-user-only": True}, "trusted": {}, "diagnostics": {"x-diagnostics": True}}


def settings_schema() -> dict[str, Any]:
    properties: dict[str, Any] = {
        name: {"description": key.description, **key.schema, **_MARKS[key.reach]}
        for name, key in KEYS.items()
    }
    properties["permissions"] = {
        "description": "Name globs of skills to allow, ask about or deny, and the `default` for "
        "the rest. `deny` beats `ask`, which beats `allow`.",
        **PERMISSIONS_SCHEMA,
        "default": {},
    }
    properties["version"] = {"description": "The file's format.", "const": FORMAT_VERSION}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "skills-ls settings",
        "type": "object",
        "properties": properties,
        "additionalProperties": False,
    }
