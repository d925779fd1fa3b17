-- Gives each chat a session, and each request the tools and the skills of that session.

local server = require("skills_ls.server")
local sessions = require("skills_ls.assistants.session")

local M = {}

---@class skills_ls.ChatRecord
---@field session skills_ls.Session?
---@field chosen table<string, string> The lines that `/skill` has prepared, by their context's id.
---@field texts string[] For the next request, as are `images`.
---@field images table[]
---@field is_prepared boolean? The turn that is submitted next has been taken already.

---@type table<integer, skills_ls.ChatRecord> By buffer.
local records = {}

---@return skills_ls.ChatRecord
function M.record_of(chat)
  records[chat.bufnr] = records[chat.bufnr] or { chosen = {}, texts = {}, images = {} }
  return records[chat.bufnr]
end

---A fork is a chat of its own, so that its tools ask for approval where the user sees it.
local function run_fork(parent, fork, answer)
  local chat = require("codecompanion.interactions.chat").new({
    adapter = parent.adapter,
    buffer_context = parent.buffer_context,
    messages = { { role = "user", content = fork.prompt, opts = { visible = false } } },
    stop_context_insertion = true,
  })
  for name in pairs(parent.tool_registry.in_use) do
    chat.tool_registry:add(name)
  end
  local record = M.record_of(chat)
  record.session = sessions.around(fork.chat)
  record.session:note(fork.prompt)
  chat:add_callback("on_closed", function()
    answer("The user closed the subagent before it had finished.")
  end)
  chat:add_callback("on_completed", function()
    local last = chat.messages[#chat.messages]
    answer(last.role == "llm" and last.content or "The subagent failed.")
    vim.schedule(function()
      chat:close()
      parent.ui:open()
    end)
  end)
  chat:submit({ auto_submit = true })
end

---@return skills_ls.Session?
function M.session_of(chat)
  local record = M.record_of(chat)
  if not record.session and chat.adapter.type == "http" then
    local saved
    for _, message in ipairs(chat.messages) do
      saved = vim.tbl_get(message, "_meta", "skills_ls") or saved
    end
    record.session = sessions.open(saved, function(fork, answer)
      run_fork(chat, fork, answer)
    end)
  end
  return record.session
end

---The state goes with the messages, so that whatever saves a chat saves it too.
local function save(chat)
  local session, last = M.record_of(chat).session, chat.messages[#chat.messages]
  if session and last then
    for _, message in ipairs(chat.messages) do
      if message._meta then
        message._meta.skills_ls = nil
      end
    end
    last._meta = vim.tbl_extend("force", last._meta or {}, { skills_ls = session:saved() })
  end
end

---What the user typed, and then what `/skill` added and the user has not taken out again.
local function lines_of_turn(chat)
  local record = M.record_of(chat)
  local message = require("codecompanion.interactions.chat.parser").messages(chat, chat.header_line)
  local lines = { vim.trim(message and chat.context:remove(message).content or "") }
  for _, id in ipairs(chat.context:get_from_chat()) do
    table.insert(lines, record.chosen[id])
  end
  record.chosen = {}
  return lines
end

local function before_submit(chat)
  local record, session = M.record_of(chat), M.session_of(chat)
  if record.is_prepared or not session then
    record.is_prepared = false
    return
  end
  local lines = lines_of_turn(chat)
  if not vim.iter(lines):any(sessions.may_invoke) then
    record.texts = { session:user_turn_and_wait(lines[1]) }
    return
  end
  local turn = {}
  record.texts = turn
  local function take(index)
    if record.texts ~= turn then
      return -- the user has submitted again
    elseif not lines[index] then
      record.is_prepared = true
      return vim.api.nvim_buf_is_valid(chat.bufnr) and chat:submit()
    end
    session:user_turn(lines[index], function(more)
      table.insert(turn, more)
      take(index + 1)
    end, index > 1)
  end
  take(1)
  return false
end

---After all of a reply's tool results, as a provider allows nothing between them.
local function add_waiting_messages(chat, record, payload)
  local count = #chat.messages
  for _, text in ipairs(record.texts) do
    chat:add_message({ role = "user", content = text }, { visible = false })
  end
  for _, image in ipairs(record.images) do
    chat:add_image_message(image)
  end
  record.texts, record.images = {}, {}
  local added = vim.deepcopy(vim.list_slice(chat.messages, count + 1))
  vim.list_extend(payload.messages, chat.adapter:map_roles(added))
end

local function add_carry(session, payload)
  local texts = vim.tbl_map(function(message)
    return type(message.content) == "string" and message.content or ""
  end, payload.messages)
  session:keep_skills(texts)
  if session.carry then
    local first = 1
    while payload.messages[first] and payload.messages[first].role == "system" do
      first = first + 1
    end
    table.insert(payload.messages, first, { role = "user", content = session.carry })
  end
end

---CodeCompanion knows a tool by its name alone. What this chat's model is told of it comes here.
local function define_tools(session, payload)
  local schemas = vim.tbl_extend("force", {}, payload.tools[1] or {})
  local offered = {}
  for _, tool in ipairs(session and session.chat.tools or {}) do
    offered[tool["function"].name] = tool
  end
  for _, name in ipairs(sessions.TOOLS) do
    local id = ("<tool>%s</tool>"):format(name)
    schemas[id] = schemas[id] and vim.deepcopy(offered[name])
  end
  -- In a fixed order, which keeps the prompt cache.
  payload.tools = {}
  for id, schema in vim.spairs(schemas) do
    table.insert(payload.tools, { [id] = schema })
  end
end

---Since release 20, CodeCompanion may describe a skill to the model itself.
local function drop_second_offers(payload)
  local function offered_by(message)
    local id = message.role == "system" and vim.tbl_get(message, "context", "id")
    return id and id:match("^<skill>(.*)</skill>$")
  end
  if not vim.iter(payload.messages):any(offered_by) then
    return
  end
  local _, catalog = server.request_and_wait("catalog", { budget = 0 })
  local ours = {}
  for _, skill in ipairs(catalog and catalog.skills or {}) do
    ours[skill.name] = true
  end
  payload.messages = vim.tbl_filter(function(message)
    local name = offered_by(message)
    return not (name and ours[name])
  end, payload.messages)
end

local function on_submitted(chat, data)
  if chat.adapter.type ~= "http" then
    return
  end
  local record, payload = M.record_of(chat), data.payload
  if record.session then
    add_waiting_messages(chat, record, payload)
    add_carry(record.session, payload)
    save(chat)
  end
  define_tools(record.session, payload)
  if record.session and chat.tool_registry.in_use.activate_skill then
    drop_second_offers(payload)
  end
end

function M.follow()
  local group = vim.api.nvim_create_augroup("skills_ls.codecompanion", {})
  vim.api.nvim_create_autocmd("User", {
    group = group,
    pattern = "CodeCompanionChatCreated",
    callback = function(event)
      local chat = require("codecompanion").buf_get_chat(event.data.bufnr)
      chat:add_callback("on_before_submit", before_submit)
      chat:add_callback("on_submitted", on_submitted)
    end,
  })
  vim.api.nvim_create_autocmd("User", {
    group = group,
    pattern = { "CodeCompanionChatCleared", "CodeCompanionChatClosed" },
    callback = function(event)
      records[event.data.bufnr] = nil
    end,
  })
end

return M
