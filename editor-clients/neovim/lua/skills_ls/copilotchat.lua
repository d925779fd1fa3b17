-- Skills in CopilotChat.nvim. It has no hooks, so three of its functions are wrapped.

local sessions = require("skills_ls.assistants.session")

local M = {}

local RULE_NAMES = {
  bash = "Bash",
  file = "Read",
  edit = "Edit",
  grep = "Grep",
  glob = "Glob",
  url = "WebFetch",
}

---@type skills_ls.Session?
local session
---The state as it was last put on a message. Any other means that another chat has been loaded.
local last_saved
---What the user has just submitted. In the chat's text, a tool's output can forge a turn.
local typed

---Waits in the coroutine that CopilotChat runs a request in.
local function await(start)
  require("CopilotChat.utils").schedule_main()
  return require("plenary.async").wrap(start, 1)()
end

local function follow_history(history)
  local saved
  for _, message in ipairs(history) do
    saved = message.skills_ls or saved
  end
  if not (session and saved and vim.deep_equal(saved, last_saved)) then
    session = sessions.open(saved)
  end
end

local function save(history)
  for _, message in ipairs(history) do
    message.skills_ls = nil
  end
  last_saved = session:saved()
  history[#history].skills_ls = last_saved
end

---Without the sticky lines that stand on top.
local function own_words(prompt)
  local lines = vim.split(prompt, "\n")
  while lines[1] and (lines[1]:find("^> ") or not lines[1]:find("%S")) do
    table.remove(lines, 1)
  end
  return table.concat(lines, "\n")
end

local function with_skills(history)
  return vim.tbl_map(function(message)
    local more = message.skills_ls_text
    if not more then
      return message
    end
    return vim.tbl_extend("force", message, { content = message.content .. "\n\n" .. more })
  end, history)
end

---The texts of the newest messages that fit, as CopilotChat will drop the others.
local function texts_that_stay(client, request)
  local count = require("CopilotChat.tiktoken")
  local history = request.history
  local room = vim.tbl_get(client:models(), request.model, "max_input_tokens") or math.huge
  room = room - count:count(request.system_prompt .. (session.carry or ""))
  room = room - count:count(history[#history].content)
  for _, resource in ipairs(request.resources) do
    room = room - count:count(resource.data or "")
  end
  local texts = {}
  for index = #history, 1, -1 do
    room = room - count:count(history[index].content)
    if room < 0 and index < #history then
      break
    end
    table.insert(texts, history[index].content)
  end
  return texts
end

local function prepare(client, request)
  local history, last = request.history, request.history[#request.history]
  local prompt = typed
  typed = nil
  require("CopilotChat.utils").schedule_main()
  follow_history(history)
  if not session then
    return request
  end
  if prompt and last.role == "user" then
    last.skills_ls_text = await(function(done)
      session:user_turn(own_words(prompt), done)
    end)
  end
  request = vim.tbl_extend("force", request, { history = with_skills(history) })
  local carry
  repeat -- the carry takes room too, and so may push out another skill
    carry = session.carry
    local texts = texts_that_stay(client, request)
    require("CopilotChat.utils").schedule_main()
    session:keep_skills(texts)
  until session.carry == carry
  save(history)
  request.system_prompt = table.concat({ request.system_prompt, carry }, "\n\n")
  request.tools = vim.tbl_filter(function(tool)
    return not session.chat:handles(tool.name)
  end, request.tools)
  for _, tool in ipairs(session:tools()) do
    table.insert(
      request.tools,
      { name = tool.name, description = tool.description, schema = tool.parameters }
    )
  end
  return request
end

local function call(name, input)
  if not session then
    error("The skills cannot be reached.", 0)
  end
  local reply = await(function(done)
    session:call(name, input, done)
  end)
  -- Not on the user's message that lists the calls to run, as that is about to be removed.
  local history = require("CopilotChat").chat:get_messages()
  local last = history[#history].role == "user" and #history - 1 or #history
  save(vim.list_slice(history, 1, last))
  return { { data = sessions.text_of(reply) } }
end

local function refusal_of(name, given, source)
  local host_call = { tool = name, input = given }
  if RULE_NAMES[name] then
    require("CopilotChat.utils").schedule_main()
    local path = sessions.absolute(given.path or given.filename, source.cwd())
    local input =
      { command = given.command, file_path = path, url = given.url, pattern = given.pattern }
    host_call = { tool = RULE_NAMES[name], input = input, cwd = source.cwd() }
  end
  local _, refusal = await(function(done)
    session:authorize(host_call, done)
  end)
  return refusal
end

local is_set_up = false

function M.setup()
  if is_set_up then
    return
  end
  is_set_up = true
  local chat, client = require("CopilotChat"), require("CopilotChat.client")
  local prompts = require("CopilotChat.prompts")
  for _, name in ipairs(sessions.TOOLS) do
    require("CopilotChat.config").functions[name] = {
      description = "One of the tools of skills-ls, which every chat has",
      trusted = true, -- it asks for itself, where a skill needs that
      resolve = function(input)
        return call(name, input)
      end,
    }
  end

  local ask, send, execute = chat.ask, client.ask, prompts.execute_tool_call
  chat.ask = function(prompt, config)
    if not (config and config.headless) then
      typed = prompt
    end
    return ask(prompt, config)
  end
  client.ask = function(self, request)
    return send(self, request.headless and request or prepare(self, request))
  end
  prompts.execute_tool_call = function(name, input, config, source)
    -- What the user attaches, as in `#file:a`, comes as a string.
    local is_judged = session and type(input) == "table" and not session.chat:handles(name)
    local refusal = is_judged and refusal_of(name, input, source)
    if refusal then
      return false, refusal
    end
    return execute(name, input, config, source)
  end
end

return M
