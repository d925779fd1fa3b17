"""The shape of `hooks`, by the Claude Agent SDK's types and `claude plugin validate` 2.1.358."""

from collections.abc import Mapping

from skills_ls.spec.shapes import (
    Boolean,
    Command,
    ListOf,
    Number,
    Object,
    Shape,
    Tagged,
    Text,
    ToolMatcher,
    free_object,
    texts,
)

EVENTS: Mapping[str, str] = {
    "PreToolUse": "Before a tool runs.",
    "PostToolUse": "After a tool succeeds.",
    "PostToolUseFailure": "After a tool fails.",
    "PostToolBatch": "After a batch of tool calls.",
    "PermissionRequest": "When a permission prompt would appear.",
    "PermissionDenied": "When a tool call is denied.",
    "Notification": "When the assistant sends a notification.",
    "UserPromptSubmit": "When the user submits a prompt.",
    "UserPromptExpansion": "When a typed command expands into a prompt.",
    "SessionStart": "When a session starts or resumes.",
    "SessionEnd": "When a session ends.",
    "Setup": "When a project is set up.",
    "Stop": "When the assistant finishes its answer.",
    "StopFailure": "When a turn ends in an error.",
    "Interrupt": "When a turn is interrupted.",
    "SubagentStart": "When a subagent starts.",
    "SubagentStop": "When a subagent finishes.",
    "PreCompact": "Before the conversation is compacted.",
    "PostCompact": "After the conversation is compacted.",
    "PreModelSwitch": "Before the model changes.",
    "PostModelSwitch": "After the model changes.",
    "TeammateIdle": "When a teammate is about to go idle.",
    "TaskCreated": "When a task is created.",
    "TaskCompleted": "When a task is completed.",
    "Elicitation": "When an MCP server asks the user for input.",
    "ElicitationResult": "After the user answers an MCP server.",
    "ConfigChange": "When a configuration file changes.",
    "WorktreeCreate": "When a worktree is created.",
    "WorktreeRemove": "When a worktree is removed.",
    "InstructionsLoaded": "When an instruction file is loaded.",
    "CwdChanged": "When the working directory changes.",
    "FileChanged": "When a watched file changes.",
    "DirectoryAdded": "When a directory is added to the session.",
    "MessageDisplay": "When a message is displayed.",
    "PreSkillShellCommand": "Before a command embedded in a skill runs.",
}

TOOL_EVENTS = frozenset(
    {"PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest", "PermissionDenied"}
)
"""Those whose `matcher` takes a tool's name."""

GUARDING_EVENTS = frozenset({"PreToolUse", "PermissionRequest"})
"""If a hook for one of these cannot be read, nothing else in its file is applied."""

COMMAND_VARIABLES: Mapping[str, str] = {
    "${CLAUDE_PLUGIN_ROOT}": "The plugin's folder or, for a skill without a plugin, the skill's.",
    "${CLAUDE_PLUGIN_DATA}": "A folder for the plugin's data, which outlasts updates.",
    "${CLAUDE_PROJECT_DIR}": "The user's project.",
}

_ANY_HANDLER: Mapping[str, Shape] = {
    "if": Text("A permission rule, such as `Bash(git *)`, that the tool call must match."),
    "timeout": Number("The most seconds that the handler may take.", is_positive=True),
    "statusMessage": Text("What the user sees while the handler runs."),
    "once": Boolean("Run the handler only the first time."),
}
_ON_FAILURE = Text("What happens if the handler itself fails.", values=("continue", "block"))
_PROMPT = Text("What a model is asked about the event.")
_MODEL = Text("The model to ask.")


def _handler(required: Mapping[str, Shape], optional: Mapping[str, Shape]) -> Object:
    keys = {**required, **optional, **_ANY_HANDLER}
    return Object(keys=keys, required=tuple(required), others=Shape())


_HANDLERS = {
    "command": _handler(
        {"command": Command("The shell command to run.", pattern=r"(?s).*\S.*", needs="a command")},
        {
            "args": ListOf("Its arguments. With these, no shell runs it.", item=Command()),
            "shell": Text("The shell that runs the command.", values=("bash", "powershell")),
            "async": Boolean("Run it in the background."),
            "asyncRewake": Boolean("Run it in the background, and wake the model on exit code 2."),
            "onFailure": _ON_FAILURE,
        },
    ),
    "http": _handler(
        {"url": Text("Where the event is posted.", pattern=r"\w+://.+", needs="an absolute URL")},
        {
            "headers": Object("Headers to send.", others=Text()),
            "allowedEnvVars": texts("The variables that the headers may use."),
            "onFailure": _ON_FAILURE,
        },
    ),
    "mcp_tool": _handler(
        {"server": Text("The MCP server to call."), "tool": Text("The MCP tool to call.")},
        {"input": free_object("The tool's arguments."), "onFailure": _ON_FAILURE},
    ),
    "prompt": _handler(
        {"prompt": _PROMPT},
        {"model": _MODEL, "continueOnBlock": Boolean("Let the turn go on after a refusal.")},
    ),
    "agent": _handler({"prompt": _PROMPT}, {"model": _MODEL}),
}
_MATCHER = "A pattern for when these handlers run: for a tool's events, the tool's name."


def _groups(event: str, meaning: str) -> ListOf:
    keys = {
        "matcher": ToolMatcher(_MATCHER) if event in TOOL_EVENTS else Text(_MATCHER),
        "hooks": ListOf("The handlers to run.", item=Tagged(tag="type", variants=_HANDLERS)),
    }
    return ListOf(meaning, item=Object(keys=keys, required=("hooks",), others=Shape()))


HOOKS = Object(keys={event: _groups(event, meaning) for event, meaning in EVENTS.items()})

HOOK_KEYS: Mapping[str, str] = {
    "matcher": _MATCHER,
    "hooks": "The handlers to run.",
    "type": f"The kind of handler: `{'`, `'.join(_HANDLERS)}`.",
    **{key: shape.meaning for each in _HANDLERS.values() for key, shape in each.keys.items()},
}
"""What each key below an event means."""
