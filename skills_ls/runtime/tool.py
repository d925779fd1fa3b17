"""The activation tool's definition, in each provider's shape."""

from typing import Any, Literal

from skills_ls.index.snapshot import Snapshot
from skills_ls.runtime.catalog import build_catalog, offered

Style = Literal["activate_skill", "Skill"]
Provider = Literal["anthropic", "openai", "mcp"]

_OPENING = (
    "Loads a skill: instructions for a particular kind of task.\n"
    "When a task matches a skill's description, call this with its name before you start, then "
    "follow what it returns."
)


def build_tool(
    snapshot: Snapshot, style: Style, provider: Provider, budget: int
) -> dict[str, Any] | None:
    """None without skills, as providers reject an empty enum."""
    names = [skill.name for skill in offered(snapshot)]
    if not names:
        return None
    description = build_catalog(snapshot, "xml", "tool", budget, _OPENING).text or _OPENING
    key = "name" if style == "activate_skill" else "command"
    properties = {key: {"type": "string", "enum": names, "description": "The skill's name."}}
    if style == "activate_skill":
        properties["arguments"] = {"type": "string", "description": "Its arguments, if any."}
    schema = {
        "type": "object",
        "properties": properties,
        "required": [key],
        "additionalProperties": False,
    }
    tool = {"name": style, "description": description}
    if provider == "openai":
        return {"type": "function", "function": {**tool, "parameters": schema}}
    return {**tool, ("input_schema" if provider == "anthropic" else "inputSchema"): schema}
