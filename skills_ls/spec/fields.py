"""The one table of frontmatter fields, which feeds rules, completion and hover.

Sources: the Agent Skills specification at 69ef37e, and Claude Code's documentation for 2.1.304.
Which assistants honour a field is in their profiles.
"""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Literal, NamedTuple

from skills_ls.spec import limits

FieldType = Literal["text", "boolean", "list", "map", "any"]
"""A `list` may also be written as one string."""


class Field(NamedTuple):
    key: str
    shape: FieldType
    meaning: str
    values: Mapping[str, str] = MappingProxyType({})
    """Known values and what each means."""
    closed: bool = False
    """Whether `values` are the only valid ones."""
    max_length: int | None = None
    required: bool = False
    in_spec: bool = False


_MODELS = {
    "inherit": "Keep the session's model.",
    "default": "The account's default model.",
    "best": "The most capable model available.",
    "fable": "The latest Fable model.",
    "opus": "The latest Opus model.",
    "sonnet": "The latest Sonnet model.",
    "haiku": "The latest Haiku model.",
    "opus[1m]": "Opus with a context of a million tokens.",
    "sonnet[1m]": "Sonnet with a context of a million tokens.",
    "opusplan": "Opus to plan, Sonnet to carry the plan out.",
}

_TABLE = (
    Field(
        "name",
        "text",
        "What the skill is listed and invoked as. Use lower-case letters, digits and single "
        "hyphens, and the same name as the folder.",
        max_length=limits.NAME_LENGTH,
        required=True,
        in_spec=True,
    ),
    Field(
        "description",
        "text",
        "What the skill does and when to use it. The model picks skills by this text alone.",
        max_length=limits.DESCRIPTION_LENGTH,
        required=True,
        in_spec=True,
    ),
    Field("when_to_use", "text", "More triggers, added after the description in the catalog."),
    Field(
        "allowed-tools",
        "list",
        "Tools that may run without a permission prompt while the skill is active. It is a "
        "pre-approval and restricts nothing.",
        in_spec=True,
    ),
    Field("disallowed-tools", "list", "Tools taken away while the skill is active."),
    Field("argument-hint", "text", 'Shown while the user types the command: `"[file] [format]"`.'),
    Field("arguments", "list", "Names for the positional arguments, used as `$name` in the body."),
    Field(
        "disable-model-invocation",
        "boolean",
        "Keeps the skill out of the model's catalog, so that only the user can invoke it.",
        {"true": "Only the user can invoke it.", "false": "The model may invoke it (default)."},
    ),
    Field(
        "user-invocable",
        "boolean",
        "Whether the user can invoke the skill as `/name`.",
        {"true": "The user may invoke it (default).", "false": "Only the model can invoke it."},
    ),
    Field("model", "text", "The model to use while the skill runs: an alias or an id.", _MODELS),
    Field(
        "effort",
        "text",
        "How much the model reasons while the skill runs.",
        {
            "low": "The least reasoning, and the quickest answers.",
            "medium": "Moderate reasoning.",
            "high": "Thorough reasoning.",
            "xhigh": "More reasoning than `high`.",
            "max": "The most reasoning.",
        },
        closed=True,
    ),
    Field(
        "context",
        "text",
        "Where the skill runs. Without it, in the current conversation.",
        {"fork": "In a subagent that does not see the conversation."},
        closed=True,
    ),
    Field(
        "agent",
        "text",
        "The subagent for `context: fork`: a built-in one, or one from `.claude/agents/`.",
        {
            "general-purpose": "Has every tool (default).",
            "Explore": "Searches and reads, and changes nothing.",
            "Plan": "Researches and proposes a plan.",
        },
    ),
    Field(
        "background",
        "boolean",
        "Whether the subagent of `context: fork` runs in the background.",
        {"true": "The conversation goes on (default).", "false": "Wait for the result."},
    ),
    Field("hooks", "map", "Handlers to register on invocation, by event."),
    Field("paths", "list", "Globs: the skill loads by itself only for work on matching files."),
    Field(
        "shell",
        "text",
        "The shell for commands embedded in the body.",
        {"bash": "Run them in Bash (default).", "powershell": "Run them in PowerShell."},
        closed=True,
    ),
    Field("license", "text", "A licence's name, or the bundled file that holds it.", in_spec=True),
    Field(
        "compatibility",
        "text",
        "What the skill needs: products, programs, network access.",
        max_length=limits.COMPATIBILITY_LENGTH,
        in_spec=True,
    ),
    Field("metadata", "map", "Your own keys, with strings as values.", in_spec=True),
    Field("version", "text", "The skill's version, for people and registries."),
    Field(
        "mode",
        "boolean",
        "Marks a skill that changes how the assistant works. skills-ls lists these first.",
        {"true": "List it first in the catalog.", "false": "List it by name (default)."},
    ),
)

FIELDS: Mapping[str, Field] = {field.key: field for field in _TABLE}

SWITCHES: Mapping[str, bool] = {"disable-model-invocation": True, "user-invocable": False}
"""The fields on who may invoke a skill, each with the value that restricts."""

COMMAND_FIELDS: Mapping[str, Field] = {
    key: field._replace(required=False, max_length=None) for key, field in FIELDS.items()
}
"""A command is named by its path, and may go without any frontmatter."""

BOOLEANS: Mapping[str, bool] = {
    **dict.fromkeys(("true", "yes", "on", "1"), True),
    **dict.fromkeys(("false", "no", "off", "0"), False),
}
"""Every spelling that some assistant accepts, in lower case."""
