-- The CodeCompanion extension: `@{skills}` for the model, and `/name` or `/skill` for the user.

local M = {}

---@param options? { always: boolean? } With `always = false`, a chat needs `@{skills}`.
function M.setup(options)
  local chats = require("codecompanion._extensions.skills_ls.chats")
  local tools = require("codecompanion._extensions.skills_ls.tools")
  local names = require("skills_ls.assistants.session").TOOLS
  local config = require("codecompanion.config").interactions.chat
  local function register(entries, name, entry)
    entries[name] = vim.tbl_deep_extend("keep", entries[name] or {}, entry)
  end

  for _, name in ipairs(names) do
    register(config.tools, name, {
      description = "One of the tools of @{skills}",
      callback = function()
        return tools.define(name)
      end,
    })
  end
  register(config.tools.groups, "skills", {
    description = "Let the model use your Agent Skills",
    prompt = "your skills",
    tools = names,
  })
  register(config.slash_commands, "skill", {
    description = "Add an Agent Skill to the chat",
    callback = function(chat)
      require("codecompanion._extensions.skills_ls.slash_command").run(chat)
    end,
  })
  local defaults = config.tools.opts.default_tools or {}
  if (options or {}).always ~= false and not vim.list_contains(defaults, "skills") then
    config.tools.opts.default_tools = vim.list_extend({ "skills" }, defaults)
  end
  tools.apply_rules()
  chats.follow()
end

return M
