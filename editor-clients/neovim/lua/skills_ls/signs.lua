-- Generated from skills_ls/index/kinds.py: run the tests with UPDATE_GENERATED=1.

return {
  SKILL_SIGNS = {
    "SKILL.md",
    "skill.md",
    "Skill.md",
    "SKILL.MD",
  },
  PLUGIN_SIGNS = {
    { ".claude-plugin" },
    { ".codex-plugin" },
    { "gemini-extension.json" },
    { ".plugin" },
    { ".github/plugin" },
    { ".cursor-plugin" },
    { ".agents/plugins" },
    { "plugin.json", "skills" },
    { "plugin.json", "commands" },
    { "plugin.json", "agents" },
    { "plugin.json", "hooks" },
    { "plugin.json", "mcp.json" },
  },
  HOST_FOLDERS = {
    ".claude/commands",
    ".claude/agents",
    ".agents/skills",
    ".claude/skills",
    ".codex/skills",
    ".gemini/skills",
    ".opencode/skills",
    ".opencode/skill",
    ".github/skills",
    ".cursor/skills",
    ".goose/skills",
  },
}
