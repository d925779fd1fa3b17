-- `/skill`: the user's own invocation.

local approval = require("skills_ls.approval")
local picker = require("skills_ls.picker")
local project = require("skills_ls.project")
local skills = require("skills_ls")
local tools = require("codecompanion._extensions.skills_ls.tools")
local trust = require("skills_ls.trust")
local ui = require("skills_ls.ui")

local M = {}

local function add(chat, folder, name, arguments)
  local params = { folder = folder, name = name, arguments = arguments, invokedBy = "user" }
  skills.activate(
    params,
    ui.or_complain(function(result)
      if not result.success then
        return ui.complain(approval.explain(result))
      end
      -- The id becomes a line of the chat buffer, where other tags have a meaning.
      local id = ("<skill>%s</skill>"):format((ui.one_line(name):gsub("[<>]", "")))
      tools.note_invocation(chat, result.commandName)
      chat:add_context({ role = "user", content = result.content }, "skills_ls", id)
    end)
  )
end

function M.run(chat)
  local folder = project.current()
  trust.offer(folder, function(listed)
    local invocable = vim.tbl_filter(function(skill)
      return skill.status == "active" and skill.userInvocable
    end, listed)
    picker.choose(invocable, "Add a skill to the chat", function(skill)
      if not skill.argumentHint then
        return add(chat, folder, skill.name)
      end
      vim.ui.input(
        { prompt = ui.one_line("Arguments " .. skill.argumentHint) .. ": " },
        function(typed)
          if typed then
            add(chat, folder, skill.name, typed)
          end
        end
      )
    end)
  end)
end

return M
