-- Drives CopilotChat.nvim.
local url = ...

local chat = require("CopilotChat")
local copilot = require("CopilotChat.config.providers").copilot
local model = { id = "scripted", name = "Scripted", tools = true, streaming = true }
_G.host = { turns = 0 }

chat.setup({
  model = "scripted",
  providers = {
    copilot = { disabled = true },
    github_models = { disabled = true },
    scripted = {
      get_models = function()
        return { model }
      end,
      get_url = function()
        return url .. "/chat/completions"
      end,
      prepare_input = copilot.prepare_input,
      prepare_output = copilot.prepare_output,
    },
  },
  tools = "bash",
})
require("skills_ls.copilotchat").setup()

local function submit()
  require("CopilotChat.config.mappings").submit_prompt.callback(chat.chat:get_source())
end

-- It runs one round of calls by itself. For each further one, the user presses Enter.
local finish = chat.chat.finish
chat.chat.finish = function(self)
  finish(self)
  if self:get_message("user").content:find("#[%w_]+:call_") then
    vim.schedule(submit)
  elseif host.is_waiting then
    host.turns, host.is_waiting = host.turns + 1, false
  end
end

function host.open(saved)
  chat.open()
  if saved then
    chat.load(saved)
  end
end

function host.say(text)
  host.is_waiting = true
  vim.api.nvim_buf_set_lines(chat.chat.bufnr, -1, -1, false, { text })
  submit()
end

---It makes no summary, and drops the oldest messages that do not fit.
function host.compact()
  model.max_input_tokens = 1
  host.say("Go on.")
end

function host.save()
  chat.save("scenario")
  return "scenario"
end
