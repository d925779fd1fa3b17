"""The other hosts' formats, from their documents and source. `docs/plugins.md` names each."""

from collections.abc import Mapping

from skills_ls.spec.manifests.format import ABOUT, Format, person
from skills_ls.spec.shapes import (
    Either,
    ListOf,
    Object,
    Path,
    Shape,
    Tagged,
    Text,
    free_object,
    one_or_more,
    texts,
)

_NAME = "The plugin's name."
_SKILLS = "Skills, or folders of skills, in place of `skills/`."
_HOOKS, _SERVERS = "Hooks: a file, or the hooks themselves.", "MCP servers: a file, or the servers."
_PLAIN_PATH = Path(needs_dot=False)
_DOTTED_NAME = Text(
    _NAME,
    pattern=r"[a-z0-9](?:[a-z0-9.-]*[a-z0-9])?",
    needs="a-z, 0-9, `.` and `-`, with a letter or digit at each end",
)
_LISTED: Mapping[str, Shape] = {
    "category": Text("The heading that it is listed under."),
    "tags": texts("Words to find it by."),
}


def _marketplace(source: Shape, **entry_keys: Shape) -> Object:
    keys = {"name": Text(_NAME), "source": source, **entry_keys}
    entry = Object(keys=keys, required=("name", "source"), others=Shape())
    plugins = ListOf("The plugins that it offers.", item=entry)
    return Object(
        keys={"name": Text("The marketplace's name."), "plugins": plugins},
        required=("name", "plugins"),
        others=Shape(),
    )


_CODEX_INTERFACE = Object(
    "How the plugin is shown.",
    keys={
        "displayName": Text("The name shown to people."),
        "shortDescription": Text("One line about it."),
        "longDescription": Text("A paragraph about it."),
        "developerName": Text("Who made it."),
        "category": _LISTED["category"],
        "brandColor": Text("Its colour, as `#RRGGBB`."),
        **dict.fromkeys(("composerIcon", "logo", "logoDark"), Path("An image.", to="file")),
        "screenshots": ListOf("Images of it at work.", item=Path(to="file")),
        "defaultPrompt": one_or_more("Up to three prompts to start with.", Text()),
    },
    others=Shape(),
)
_CODEX_PLUGIN = Object(
    keys={
        "name": Text(f"{_NAME} By default, its folder's."),
        **{key: Shape(shape.meaning) for key, shape in ABOUT.items()},
        **{key: ABOUT[key] for key in ("version", "description", "keywords")},
        "skills": one_or_more(_SKILLS, Path(to="folder")),
        "commands": one_or_more("Commands, or folders of them.", Path()),
        "hooks": one_or_more(_HOOKS, Path(to="file"), free_object()),
        "mcpServers": Either(_SERVERS, options=(Path(to="file"), free_object())),
        "apps": Path("The file that lists its apps.", to="file"),
        "interface": _CODEX_INTERFACE,
    }
)
_CODEX_SOURCE = Tagged(
    tag="source",
    variants={
        "local": Object(
            keys={"path": Path("The plugin's folder.", to="plugin", may_be_dot=True)},
            required=("path",),
        ),
        **dict.fromkeys(("url", "git-subdir", "npm"), free_object()),
    },
)
_CODEX_POLICY = Object(
    "Who may install it, and when they sign in.",
    keys={
        "installation": Text(values=("AVAILABLE", "NOT_AVAILABLE", "INSTALLED_BY_DEFAULT")),
        "authentication": Text(values=("ON_INSTALL", "ON_USE")),
        "products": texts("The products that offer it."),
    },
)
_WHERE = "Where the plugin is."
_CODEX_MARKETPLACE = _marketplace(
    Either(_WHERE, options=(Path(to="plugin", may_be_dot=True), _CODEX_SOURCE)),
    policy=_CODEX_POLICY,
    category=_LISTED["category"],
)

_GEMINI_EXTENSION = Object(
    keys={
        "name": Text(_NAME, pattern="[A-Za-z0-9-]+", needs="letters, digits and `-`"),
        "version": ABOUT["version"],
        "description": ABOUT["description"],
        "mcpServers": free_object("MCP servers, by name."),
        "contextFileName": one_or_more(
            "Files for every prompt.", Path(to="file", needs_dot=False, is_optional_data=True)
        ),
        "excludeTools": texts("Tools to take away from the model."),
        "settings": ListOf("Options that the user is asked for.", item=free_object()),
        "themes": ListOf("Colour themes.", item=free_object()),
        "plan": Shape("Settings for planning."),
        "migratedTo": Text("The extension's new home."),
    },
    required=("name", "version"),
)

_PARTS: Mapping[str, Shape] = {
    "skills": one_or_more(_SKILLS, _PLAIN_PATH),
    "commands": one_or_more("Commands, or folders of them.", _PLAIN_PATH),
    "agents": one_or_more("Agents, or folders of them.", _PLAIN_PATH),
    "hooks": Either(_HOOKS, options=(_PLAIN_PATH, free_object())),
    "mcpServers": one_or_more(_SERVERS, _PLAIN_PATH, free_object()),
}
_COPILOT_PLUGIN = Object(
    keys={
        "name": Text(_NAME, pattern="[A-Za-z0-9-]{1,64}", needs="up to 64 letters, digits and `-`"),
        **ABOUT,
        **_LISTED,
        **_PARTS,
        "lspServers": Shape("Language servers."),
    },
    required=("name",),
)
_CURSOR_PLUGIN = Object(
    keys={
        "name": _DOTTED_NAME,
        "displayName": Text("The name shown to people."),
        **ABOUT,
        **_LISTED,
        **_PARTS,
        "rules": one_or_more("Rules, or folders of them.", _PLAIN_PATH),
        "logo": Path("An image.", to="file", needs_dot=False, may_be_url=True),
        "publisher": Text("Who publishes it."),
        "minClientVersions": Shape("The oldest releases that it works in."),
        "variables": Shape("Options that the user is asked for."),
    },
    required=("name",),
)
_ANY_SOURCE = Either(_WHERE, options=(Path(to="plugin", needs_dot=False), free_object()))

PORTABLE_SCHEMA = "agent-plugins.org/schemas/"
"""A root `plugin.json` is in the Agent Plugins format if its `$schema` holds this."""
_PORTABLE_PLUGIN = Object(
    keys={
        "name": Text(
            _NAME,
            pattern=rf"(?=.{{1,64}}\Z)(?!.*(?:--|\.\.)){_DOTTED_NAME.pattern}",
            needs=f"up to 64 of {_DOTTED_NAME.needs}, and no `--` or `..`",
        ),
        **ABOUT,
        "author": Object(ABOUT["author"].meaning, keys=person("").keys, is_closed=True),
        "extensions": Object("Data for single hosts.", others=Shape(), is_optional_data=True),
    },
    required=("$schema", "name"),
)

FORMATS = (
    Format("codex-plugin", "plugin", "Codex", (".codex-plugin/plugin.json",), _CODEX_PLUGIN),
    Format(
        "codex-marketplace",
        "marketplace",
        "Codex",
        (".agents/plugins/marketplace.json",),
        _CODEX_MARKETPLACE,
    ),
    Format(
        "gemini-extension", "plugin", "Gemini CLI", ("gemini-extension.json",), _GEMINI_EXTENSION
    ),
    Format(
        "copilot-plugin",
        "plugin",
        "Copilot",
        (".plugin/plugin.json", ".github/plugin/plugin.json", "plugin.json"),
        _COPILOT_PLUGIN,
    ),
    Format(
        "copilot-marketplace",
        "marketplace",
        "Copilot",
        (".plugin/marketplace.json", ".github/plugin/marketplace.json"),
        _marketplace(_ANY_SOURCE, version=ABOUT["version"]),
    ),
    Format("cursor-plugin", "plugin", "Cursor", (".cursor-plugin/plugin.json",), _CURSOR_PLUGIN),
    Format(
        "cursor-marketplace",
        "marketplace",
        "Cursor",
        (".cursor-plugin/marketplace.json",),
        _marketplace(_ANY_SOURCE),
    ),
    Format(
        "portable-plugin",
        "plugin",
        "the Agent Plugins format",
        ("plugin.json",),
        _PORTABLE_PLUGIN,
        refuses_faults=True,
    ),
    # Each host has events and handlers of its own, so only the JSON is checked.
    Format("other-hooks", "hooks", "the host", ("hooks/hooks.json",), free_object()),
    Format("other-servers", "servers", "the host", (".mcp.json",), free_object()),
)
