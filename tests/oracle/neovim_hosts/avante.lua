-- Drives avante.nvim.
local url = ...

-- Its prompts are rendered by a library in Rust, which a clone lacks until it is built.
if not pcall(require, "avante_templates") then
  package.loaded.avante_templates = {
    initialize = function() end,
    render = function(template, context)
      return template == "_memory.avanterules" and context.memory or "You are an assistant."
    end,
  }
end

math.randomseed(vim.uv.hrtime()) -- or its messages get the same ids after a restart
vim.cmd.runtime("plugin/avante.lua")
require("avante").setup({
  provider = "scripted",
  providers = {
    scripted = { __inherited_from = "openai", endpoint = url, model = "any", api_key_name = "" },
  },
  behaviour = {
    auto_approve_tool_permissions = false,
    confirmation_ui_style = "inline_buttons",
    enable_token_counting = false,
  },
})
require("skills_ls.avante").setup()

require("avante.llm_tools.helpers").confirm_inline = function(answer)
  vim.ui.select({ "Allow" }, { prompt = "Run the command?" }, function()
    answer("allow_once")
  end)
end

local sidebar
_G.host = { turns = 0 }

local stream = require("avante.llm").stream
require("avante.llm").stream = function(options)
  local on_stop = options.on_stop
  options.on_stop = function(...)
    on_stop(...)
    host.turns = host.turns + 1
  end
  stream(options)
end

---It saves each chat by itself, and opens the last one.
function host.open()
  require("avante").open_sidebar({})
  sidebar = require("avante").get()
end

function host.say(text)
  sidebar:handle_submit(text)
end

function host.compact()
  sidebar:compact_history_messages("", function()
    host.say("Go on.")
  end)
end

function host.save()
  vim.wait(1500) -- it saves a second after the last change
end
