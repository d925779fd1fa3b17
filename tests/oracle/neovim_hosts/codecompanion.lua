-- Drives CodeCompanion. Each driver gives `host` the same functions.
local url = ...

require("codecompanion").setup({
  extensions = { skills_ls = {} },
  adapters = {
    http = {
      opts = { show_presets = false },
      scripted = function()
        return require("codecompanion.adapters").extend("openai", {
          name = "scripted",
          url = url .. "/chat/completions",
          env = { api_key = "none" },
        })
      end,
    },
  },
  interactions = {
    chat = { adapter = "scripted", tools = { opts = { default_tools = { "run_command" } } } },
    background = { adapter = "scripted", chat = { opts = { enabled = false } } },
  },
  rules = { opts = { chat = { enabled = false } } },
})

-- Its own question about a tool, which the scenario answers as it does ours.
require("codecompanion.interactions.chat.helpers.approval_prompt").request = function(_, request)
  vim.ui.select({ "Allow" }, { prompt = request.prompt }, function()
    request.choices[2].callback()
  end)
end

local chat
_G.host = { turns = 0 }

function host.open(saved)
  local messages = saved and vim.json.decode(saved)
  if messages then
    table.insert(messages, { role = "user", content = "", opts = { visible = true } })
  end
  chat = require("codecompanion").chat({ messages = messages, auto_submit = false })
  chat:add_callback("on_completed", function()
    host.turns = host.turns + 1
  end)
end

function host.say(text)
  vim.api.nvim_buf_set_lines(chat.bufnr, -1, -1, false, { "", text })
  chat:submit()
end

function host.compact()
  local compaction = require("codecompanion.interactions.chat.context_management.compaction")
  compaction.compact(chat, { min_token_savings = 0 })
end

function host.save()
  return vim.json.encode(chat.messages)
end
