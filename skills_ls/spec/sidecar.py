"""The keys of Codex's `agents/openai.yaml`, by its source at 0b46453."""

from skills_ls.spec.shapes import Boolean, ListOf, Object, Text

PRODUCTS = ("codex", "chatgpt", "atlas")

_INTERFACE = {
    "display_name": Text("The name shown to people, of at most 64 characters."),
    "short_description": Text("One line about the skill, for people."),
    "default_prompt": Text("The prompt that is filled in when a user picks the skill."),
    "icon_small": Text("An image under the skill's `assets/`."),
    "icon_large": Text("A larger image under the skill's `assets/`."),
    "brand_color": Text('A colour, as `"#RRGGBB"` in quotes.'),
}
_POLICY = {
    "allow_implicit_invocation": Boolean("If false, only the user can invoke the skill."),
    "products": ListOf("The products that offer the skill.", item=Text(values=PRODUCTS)),
}
_TOOL = Object(
    keys={
        "type": Text("The kind of tool, such as `mcp`."),
        "value": Text("The tool's name."),
        "description": Text("What the skill needs it for."),
        "transport": Text("How to reach an MCP server."),
        "url": Text("An MCP server's address."),
    }
)
SECTIONS = {
    "interface": Object("How the skill is shown.", keys=_INTERFACE),
    "policy": Object("Who may invoke the skill.", keys=_POLICY),
    "dependencies": Object(
        "What the skill needs.", keys={"tools": ListOf("The tools that it needs.", item=_TOOL)}
    ),
}
SIDECAR_SHAPE = Object(keys=SECTIONS)
