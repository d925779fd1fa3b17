"""The shape of `hooks`, from the Claude Agent SDK's types for Claude Code 2.1.358."""

from collections.abc import Mapping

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

HANDLERS: Mapping[str, tuple[str, ...]] = {
    "command": ("command",),
    "http": ("url",),
    "mcp_tool": ("server", "tool"),
    "prompt": ("prompt",),
    "agent": ("prompt",),
}
"""Each handler `type`, and the keys that it requires."""


HOOK_KEYS: Mapping[str, str] = {
    "matcher": "A pattern for when these handlers run: for a tool's events, the tool's name.",
    "hooks": "The handlers to run.",
    "type": f"The kind of handler: `{'`, `'.join(HANDLERS)}`.",
    "command": "The shell command to run.",
    "url": "Where the event is posted.",
    "server": "The MCP server to call.",
    "tool": "The MCP tool to call.",
    "prompt": "What a model is asked about the event.",
    "timeout": "The most seconds that the handler may take.",
    "once": "Run the handler only the first time.",
}

TOOL_EVENTS = frozenset(
    {"PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest", "PermissionDenied"}
)
"""Those whose `matcher` takes a tool's name."""

GUARDING_EVENTS = frozenset({"PreToolUse", "PermissionRequest"})
"""If a hook for one of these cannot be read, nothing else in its file is applied."""
