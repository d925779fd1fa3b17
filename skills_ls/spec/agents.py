"""The frontmatter of an agent, from Claude Code's documentation for 2.1.283."""

from collections.abc import Mapping

from skills_ls.spec.fields import FIELDS, Field

_YES_OR_NO = {"true": "It does.", "false": "It does not (default)."}
_COLOURS = ("red", "blue", "green", "yellow", "purple", "orange", "pink", "cyan")

_TABLE = (
    Field("name", "text", "What the agent is called. It must not hold `:`.", required=True),
    Field("description", "text", "When to hand work to this agent.", required=True),
    Field("tools", "list", "The only tools that the agent has. Without it, it has all."),
    Field("disallowedTools", "list", "Tools taken away from the agent."),
    Field("skills", "list", "Skills whose whole text the agent gets at the start."),
    FIELDS["model"]._replace(meaning="The agent's model: an alias or an id."),
    FIELDS["effort"]._replace(meaning="How much the agent's model reasons."),
    Field(
        "permissionMode",
        "text",
        "How the agent's tool calls are approved.",
        {
            "default": "Ask the user.",
            "manual": "The same as `default`.",
            "acceptEdits": "Edit files without asking.",
            "auto": "A classifier decides.",
            "dontAsk": "Refuse whatever would need asking.",
            "bypassPermissions": "Never ask.",
            "plan": "Only read and plan.",
        },
        closed=True,
    ),
    Field("maxTurns", "text", "The most turns that the agent may take."),
    Field("background", "boolean", "Whether the agent always runs in the background.", _YES_OR_NO),
    Field(
        "memory",
        "text",
        "Where the agent keeps notes between sessions.",
        {
            "user": "In the user's home.",
            "project": "In the project, to be committed.",
            "local": "In the project, not to be committed.",
        },
        closed=True,
    ),
    Field(
        "isolation",
        "text",
        "Where the agent works.",
        {"worktree": "In a git worktree of its own."},
        closed=True,
    ),
    Field("color", "text", "The agent's colour in the interface.", dict.fromkeys(_COLOURS, "")),
    Field("mcpServers", "any", "MCP servers for this agent: names, or whole definitions."),
    FIELDS["hooks"]._replace(meaning="Handlers that last while the agent runs, by event."),
    Field("initialPrompt", "text", "The first message, if the agent runs as the main session."),
    Field("omitClaudeMd", "boolean", "Whether the agent goes without `CLAUDE.md`.", _YES_OR_NO),
    Field("experimental", "any", "Settings that may still change, such as `cacheTtl`."),
)

AGENT_FIELDS: Mapping[str, Field] = {field.key: field for field in _TABLE}
IGNORED_IN_PLUGINS = ("permissionMode", "hooks", "mcpServers", "initialPrompt")
