"""Tool definitions, in each provider's shape."""

from typing import Any, Literal, NamedTuple

from skills_ls.index.snapshot import Snapshot
from skills_ls.runtime.catalog import Wording, build_catalog, offered

Style = Literal["activate_skill", "Skill"]
Provider = Literal["anthropic", "openai", "openai-responses", "gemini", "bedrock", "mcp"]
CatalogIn = Literal["tool", "system"]

OPENING = (
    "Loads a skill: instructions for a particular kind of task.\n"
    "When a task matches a skill's description, call this with its name before you start, then "
    "follow what it returns."
)
LOADS_A_SKILL = f"{OPENING} The system prompt lists the skills."


class Definition(NamedTuple):
    name: str
    description: str
    schema: dict[str, Any]


def build_tool(
    snapshot: Snapshot, style: Style, provider: Provider, budget: int
) -> dict[str, Any] | None:
    """The one tool that loads a skill, with the catalog as its description.

    None without skills, as providers reject an empty enum.
    """
    names = [skill.name for skill in offered(snapshot)]
    if not names:
        return None
    description = build_catalog(snapshot, Wording(opening=OPENING), budget).text or OPENING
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
    return shaped(provider, style, description, schema)


def shaped(
    provider: Provider, name: str, description: str, schema: dict[str, Any]
) -> dict[str, Any]:
    tool = {"name": name, "description": description}
    match provider:
        case "anthropic":
            return {**tool, "input_schema": schema}
        case "openai":
            return {"type": "function", "function": {**tool, "parameters": schema}}
        case "openai-responses":  # its default, strict mode, has no optional parameters
            return {"type": "function", **tool, "parameters": schema, "strict": False}
        case "gemini":  # its `Schema` has no `additionalProperties`
            kept = {key: schema[key] for key in schema if key != "additionalProperties"}
            return {**tool, "parameters": kept}
        case "bedrock":
            return {"toolSpec": {**tool, "inputSchema": {"json": schema}}}
        case "mcp":
            return {**tool, "inputSchema": schema}
