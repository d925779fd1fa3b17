"""Codex's `agents/openai.yaml`, by `ext/skills/src/loader/metadata.rs` at 0b46453."""

from functools import partial

from skills_ls.spec.shapes import Boolean, ListOf, Object, Text

_PRODUCTS = ("codex", "chatgpt", "atlas")

_text = partial(Text, takes_any_scalar=True)
# In a plugin, `..` may lead to the plugin's own assets.
_icon = partial(
    _text, pattern=r"(?s)(?:\./)*(?:assets/(?!\.\./)|\.\./).+", needs="a path under `assets/`"
)

_INTERFACE = {
    "display_name": _text(
        "The name shown to people, of at most 64 characters.", most_characters=64
    ),
    "short_description": _text("One line about the skill, for people.", most_characters=1024),
    "default_prompt": _text(
        "The prompt that is filled in when a user picks the skill.", most_characters=1024
    ),
    "icon_small": _icon("An image under the skill's `assets/`."),
    "icon_large": _icon("A larger image under the skill's `assets/`."),
    "brand_color": _text(
        'A colour, as `"#RRGGBB"` in quotes.', pattern=r"\s*#[0-9A-Fa-f]{6}\s*", needs="`#RRGGBB`"
    ),
}
_PRODUCT = _text(
    values=_PRODUCTS, pattern=f"(?i){'|'.join(_PRODUCTS)}", needs="`codex`, `chatgpt` or `atlas`"
)
_POLICY = {
    "allow_implicit_invocation": Boolean("If false, only the user can invoke the skill."),
    "products": ListOf("The products that offer the skill.", item=_PRODUCT),
}
_TOOL = Object(
    keys={
        "type": _text("The kind of tool, such as `mcp`."),
        "value": _text("The tool's name."),
        "description": _text("What the skill needs it for."),
        "transport": _text("How to reach an MCP server."),
        "url": _text("An MCP server's address."),
    },
    required=("type", "value"),
)
SECTIONS = {
    "interface": Object("How the skill is shown.", keys=_INTERFACE),
    "policy": Object("Who may invoke the skill.", keys=_POLICY),
    "dependencies": Object(
        "What the skill needs.", keys={"tools": ListOf("The tools that it needs.", item=_TOOL)}
    ),
}
SIDECAR_SHAPE = Object(keys=SECTIONS)
