"""The roots whose skills skills-ls serves to assistants, strongest first.

This list is not derived from the profiles: a new one must not turn library skills into served ones.
"""

_SHARED = (".agents/skills", ".claude/skills", ".codex/skills", ".gemini/skills")

SERVED_PROJECT_ROOTS = (
    *_SHARED,
    ".opencode/skills",
    ".opencode/skill",
    ".github/skills",
    ".cursor/skills",
    ".goose/skills",
)
SERVED_USER_ROOTS = (
    *_SHARED,
    ".config/opencode/skills",
    ".config/opencode/skill",
    ".opencode/skills",
    ".opencode/skill",
    ".copilot/skills",
    ".cursor/skills",
    ".config/goose/skills",
    ".config/agents/skills",
)
