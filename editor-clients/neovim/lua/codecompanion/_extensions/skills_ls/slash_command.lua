-- `/skill`: the user's own invocation.

local chats = require("codecompanion._extensions.skills_ls.chats")
local picker = require("skills_ls.picker")
local project = require("skills_ls.project")
local trust = require("skills_ls.trust")
local ui = require("skills_ls.ui")

local M = {}

---The skill loads as the message is sent, so that its grants hold for that turn.
local function add(chat, name, arguments)
  -- The id becomes a line of the chat buffer, where other tags have a meaning.
  local id = ("<skill>/%s</skill>"):format((ui.one_line(name):gsub("[<>]", "")))
  chats.record_of(chat).chosen[id] = ("/%s %s"):format(name, arguments or "")
  chat.context:add({ source = "skills_ls", id = id })
end

function M.run(chat)
  local folder = project.current()
  trust.offer(folder, function(listed)
    local invocable = vim.tbl_filter(function(skill)
      return skill.status == "active" and skill.userInvocable
    end, listed)
    picker.choose(invocable, "Add a skill to the chat", function(skill)
      if not skill.argumentHint then
        return add(chat, skill.name)
      end
      vim.ui.input(
        { prompt = ui.one_line("Arguments " .. skill.argumentHint) .. ": " },
        function(typed)
          if typed then
            add(chat, skill.name, typed)
          end
        end
      )
    end)
  end)
end

return M
