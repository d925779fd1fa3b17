-- The CodeCompanion extension: `@{skills}` for the model, and `/skill` for the user.

local M = {}

function M.setup()
  local chat = require("codecompanion.config").interactions.chat
  local function tool(name, description)
    return {
      description = description,
      callback = function()
        return require("codecompanion._extensions.skills_ls.tools").define(name)
      end,
    }
  end
  local function register(entries, name, entry)
    entries[name] = vim.tbl_deep_extend("keep", entries[name] or {}, entry)
  end

  register(chat.tools, "activate_skill", tool("activate_skill", "Load an Agent Skill"))
  register(chat.tools, "read_skill_resource", tool("read_skill_resource", "Read a skill's file"))
  register(chat.tools, "search_skills", tool("search_skills", "Find an Agent Skill"))
  register(chat.tools.groups, "skills", {
    description = "Let the model use your Agent Skills",
    prompt = "your skills",
    tools = { "activate_skill", "read_skill_resource", "search_skills" },
  })
  register(chat.slash_commands, "skill", {
    description = "Add an Agent Skill to the chat",
    callback = function(current)
      require("codecompanion._extensions.skills_ls.slash_command").run(current)
    end,
  })
end

return M
