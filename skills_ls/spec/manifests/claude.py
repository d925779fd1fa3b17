"""Claude Code's formats, by its manual and by what `claude plugin validate` 2.1.358 refuses."""

from collections.abc import Mapping
from dataclasses import replace

from skills_ls.spec.manifests.format import ABOUT, FILLED, Format, person
from skills_ls.spec.shapes import (
    Boolean,
    Command,
    Either,
    Events,
    ListOf,
    Number,
    Object,
    Path,
    Shape,
    Tagged,
    Text,
    free_object,
    one_or_more,
    texts,
)

RESERVED_PLUGIN = (
    r"(?i)(?:claude|anthropics?|cc[\W_]plugin)(?:[\W_].*)?"
    r"|.*(?:official[\W_](?:claude|anthropic)|(?:claude|anthropic)[\W_]official).*"
)
RESERVED_MARKETPLACE = (
    r"(?i)inline|builtin|skills-dir|synced|claude-plugin-test"
    r"|(?:claude|anthropic)[\W_]*(?:marketplace|plugins|official).*"
    r"|.*(?:official[\W_]*(?:claude|anthropic)|(?:claude|anthropic)[\W_]*official).*"
)
OFFICIAL_MARKETPLACES = frozenset(
    """
    claude-code-marketplace claude-code-plugins claude-plugins-official anthropic-marketplace
    anthropic-plugins agent-skills anthropic-agent-skills life-sciences knowledge-work-plugins
    claude-for-legal claude-for-financial-services financial-services-plugins first-party-plugins
    claude-tag-plugins claude-community claude-plugins-community healthcare
    anthropic-plugin-directory claude-plugin-directory
    """.split()  # noqa: SIM905
)
"""Anthropic's own. The files alone do not tell who hosts a marketplace, so these names pass."""

_ID = r"[A-Za-z0-9][A-Za-z0-9._-]*"
_ID_WORDS = "letters, digits, `.`, `_` and `-`, with a letter or digit first"
_JSON = Path(to="file", suffixes=(".json",))
_STRINGS = Object(others=Text())

_LOCAL_SERVER = Object(
    keys={
        "command": Command("The program to start.", pattern=FILLED, needs="a program"),
        "args": ListOf("Its arguments.", item=Command()),
        "env": replace(_STRINGS, meaning="Variables for it."),
    },
    required=("command",),
    others=Shape(),
)
_REMOTE_SERVER = Object(
    keys={
        "url": Text("Its address.", pattern=r"|\w+://.+|.*\$\{.*", needs="an absolute URL"),
        "headers": replace(_STRINGS, meaning="Headers to send."),
        "headersHelper": Text("A shell command that prints more headers."),
    },
    required=("url",),
    others=Shape(),
)
_REMOTE_TYPES = ("http", "streamable-http", "sse", "ws")
_MCP_SERVER = Tagged(
    tag="type",
    variants={"stdio": _LOCAL_SERVER, **dict.fromkeys(_REMOTE_TYPES, _REMOTE_SERVER)},
    default="stdio",
)
_MCP_SERVERS = Object("MCP servers, by name.", others=_MCP_SERVER)
# The validator passes an `sdk` server in a manifest, and fails one in `.mcp.json`.
_SDK_SERVER = Object(keys={"name": Text("The server's name.")}, required=("name",), others=Shape())
_INLINE_SERVER = replace(_MCP_SERVER, variants={**_MCP_SERVER.variants, "sdk": _SDK_SERVER})

_LSP_OPTIONS = """
    args transport env initializationOptions settings workspaceFolder startupTimeout
    shutdownTimeout requestTimeout restartOnCrash maxRestarts diagnostics
"""
_LSP_SERVER = Object(
    keys={
        "command": Text("The program to start."),
        "extensionToLanguage": replace(_STRINGS, meaning="A language id for each file extension."),
        **dict.fromkeys(_LSP_OPTIONS.split(), Shape()),
    },
    required=("command", "extensionToLanguage"),
    is_closed=True,
)
_OPTION = Object(
    keys={
        "type": Text(
            "The kind of value.",
            values=("string", "number", "boolean", "directory", "file"),
            may_grow=True,
        ),
        "title": Text("Its label."),
        "description": Text("Its help text."),
        "required": Boolean("Whether the user must set it."),
        "sensitive": Boolean("Whether it is kept as a secret."),
        "multiple": Boolean("Whether it takes several values."),
        "default": Shape("Its value until the user sets one."),
        "min": Number("The least number allowed."),
        "max": Number("The greatest number allowed."),
        "options": Shape("The values to choose from."),
    },
    required=("type", "title", "description"),
    is_closed=True,
)
_MONITOR = Object(
    keys=dict.fromkeys(("name", "command", "description", "when"), Text()),
    required=("name", "command", "description"),
    is_closed=True,
)
_EXPERIMENTAL: Mapping[str, Shape] = {
    "themes": one_or_more("Colour themes, in place of `themes/`.", Path()),
    "monitors": Either(
        "Commands to run in the background.", options=(_JSON, ListOf(item=_MONITOR))
    ),
}
_COMMAND = Object(
    keys={"source": Path("The command's file."), "content": Text("The command's text.")},
    one_of=("source", "content"),
    others=Shape(),
)
_DEPENDENCY = Either(
    options=(
        Text(pattern=r"\S+", needs="`name` or `name@marketplace`"),
        Object(keys={"name": Text()}, required=("name",), others=Shape()),
    )
)

_PLUGIN_KEYS: Mapping[str, Shape] = {
    "name": Text(
        "The plugin's name, which prefixes its skills as `name:skill`.",
        pattern=r"[^ \x00-\x1f\u202a-\u202e\u2066-\u2069]+",
        needs="a name without spaces, such as `pdf-tools`",
    ),
    **ABOUT,
    "homepage": Text(ABOUT["homepage"].meaning, pattern=r"[A-Za-z][\w+.-]*:.+", needs="a URL"),
    "displayName": Text("The name shown to people."),
    "skills": one_or_more(
        "Skills, or folders of skills, beside those in `skills/`.",
        Path(to="folder", may_be_dot=True),
    ),
    "commands": one_or_more(
        "Commands, or folders of them, in place of `commands/`.",
        Path(),
        or_else=Object(others=_COMMAND),
    ),
    "agents": one_or_more(
        "Agents' files, in place of `agents/`.", Path(to="file", suffixes=(".md",))
    ),
    "hooks": one_or_more("Hooks beside those in `hooks/hooks.json`.", _JSON, Events()),
    "mcpServers": one_or_more(
        "MCP servers beside those in `.mcp.json`.",
        Path(to="file", suffixes=(".json", ".mcpb", ".dxt"), may_be_url=True),
        replace(_MCP_SERVERS, others=_INLINE_SERVER),
    ),
    "lspServers": one_or_more(
        "Language servers beside those in `.lsp.json`.", _JSON, Object(others=_LSP_SERVER)
    ),
    "outputStyles": one_or_more("Output styles, in place of `output-styles/`.", Path()),
    "workflows": one_or_more("Workflows, in place of `workflows/`.", Path()),
    "types": Path("A TypeScript declaration file.", to="file", suffixes=(".d.ts",)),
    "dependencies": ListOf("Plugins that this one needs.", item=_DEPENDENCY),
    "userConfig": Object(
        "Options that the user is asked for, used as `${user_config.KEY}`.",
        others=_OPTION,
        other_keys=Text(pattern=r"[A-Za-z_][A-Za-z0-9_]*", needs="letters, digits and `_`"),
    ),
    "channels": ListOf(
        "MCP servers that send messages into the session.",
        item=Object(keys={"server": Text()}, required=("server",), others=Shape()),
    ),
    "defaultEnabled": Boolean("Whether the plugin is on once it is installed."),
    "settings": free_object("Settings that apply while the plugin is on."),
    "metadata": Object("Your own data.", others=Shape(), is_optional_data=True),
    "experimental": Object(
        "Parts whose format may still change.",
        keys={**_EXPERIMENTAL, "evals": Shape("The folder of its evals.")},
        is_optional_data=True,
    ),
    **_EXPERIMENTAL,
}
_FOR_THE_DIRECTORY = (
    "icon",
    "privacyPolicyUrl",
    "supportUrl",
    "documentationUrl",
    "termsOfServiceUrl",
)

_PINNED: Mapping[str, Shape] = {
    "ref": Text("A branch or tag."),
    "sha": Text("A commit.", pattern="[0-9a-f]{40}", needs="a commit's 40 lower-case hex digits"),
}


def _source(required: Mapping[str, Shape], optional: Mapping[str, Shape] = _PINNED) -> Object:
    return Object(keys={**required, **optional}, required=tuple(required), others=Shape())


_GIT_URL = Text("The repository's address.")
_REMOTE_SOURCE = Tagged(
    tag="source",
    variants={
        "github": _source({"repo": Text("The repository, as `owner/name`.")}),
        "url": _source({"url": _GIT_URL}),
        "git-subdir": _source({"url": _GIT_URL, "path": Text("The plugin's folder in it.")}),
        "npm": _source({"package": Text("The package's name.")}, {"version": Text()}),
        "archive": _source({"url": Text(pattern="https://.+", needs="an `https` URL")}, {}),
        "command": _source({"command": Text("A command that prints the plugin's folder.")}, {}),
    },
)
_ENTRY = Object(
    keys={
        **_PLUGIN_KEYS,
        "name": Text("The name that users install it by.", pattern=_ID, needs=_ID_WORDS),
        "source": Either(
            "Where the plugin is: `./folder`, or another repository.",
            options=(Path(to="plugin", may_be_dot=True), _REMOTE_SOURCE),
        ),
        "strict": Boolean("If false, the entry and a `plugin.json` must not both list parts."),
        "category": Text("The heading that it is listed under."),
        "tags": texts("Words to find it by."),
        "relevance": Object(
            "When to suggest it.",
            keys={"signals": free_object()},
            required=("signals",),
            others=Shape(),
            is_optional_data=True,
        ),
        "headers": free_object("Headers for fetching it."),
        "headersHelper": Text("A shell command that prints such headers."),
    },
    required=("name", "source"),
)
_SUMMARY: Mapping[str, Shape] = {
    "description": Text("What the marketplace offers."),
    "version": Text("The marketplace's version."),
}
_MARKETPLACE = Object(
    keys={
        "name": Text("The name after `@` in `plugin@name`.", pattern=_ID, needs=_ID_WORDS),
        "owner": person("Who keeps the marketplace."),
        "plugins": ListOf("The plugins that it offers.", item=_ENTRY),
        "$schema": ABOUT["$schema"],
        **_SUMMARY,
        "metadata": Object(
            "More about the marketplace.",
            keys={**_SUMMARY, "pluginRoot": Text("The folder for each `source` that has no `/`.")},
            others=Shape(),
        ),
        "renames": Shape("The new name, or `null`, for each plugin that is gone."),
        "forceRemoveDeletedPlugins": Boolean("Whether to uninstall plugins that leave the list."),
        "allowCrossMarketplaceDependenciesOn": texts("Marketplaces that its plugins may need."),
    },
    required=("name", "owner", "plugins"),
)

_PLUGIN = Object(
    keys={**_PLUGIN_KEYS, **dict.fromkeys(_FOR_THE_DIRECTORY, Shape("For the plugin directory."))},
    required=("name",),
)
_HOOKS = Object(
    keys={
        "hooks": Events("The handlers, by event."),
        "description": Text("What the hooks are for."),
        "modules": Shape("Modules that register hooks."),
    },
    required=("hooks",),
    others=Shape(),
)
# A plugin may leave out the `mcpServers` around its servers.
_SERVERS = Object(keys={"mcpServers": _MCP_SERVERS, "$schema": Shape()}, others=_MCP_SERVER)

_HOST = "Claude Code"
FORMATS = (
    Format(
        "claude-plugin",
        "plugin",
        _HOST,
        (".claude-plugin/plugin.json",),
        _PLUGIN,
        refuses_faults=True,
    ),
    Format(
        "claude-marketplace",
        "marketplace",
        _HOST,
        (".claude-plugin/marketplace.json",),
        _MARKETPLACE,
        refuses_faults=True,
    ),
    Format("claude-hooks", "hooks", _HOST, ("hooks/hooks.json",), _HOOKS, refuses_faults=True),
    Format("claude-servers", "servers", _HOST, (".mcp.json",), _SERVERS, refuses_faults=True),
)
