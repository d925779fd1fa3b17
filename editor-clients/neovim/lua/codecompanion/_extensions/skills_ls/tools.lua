-- The tools that a model calls. The server defines them, and takes each call as it came.

local approval = require("skills_ls.approval")
local server = require("skills_ls.server")
local skills = require("skills_ls")
local trust = require("skills_ls.trust")
local ui = require("skills_ls.ui")

local M = {}

local PATIENCE_SECONDS = 30

local invoked_by_user = setmetatable({}, { __mode = "k" })

---By tool. Every chat keeps these very tables, so a change reaches those that are open.
local schemas = { activate_skill = {}, read_skill_resource = {}, search_skills = {} }

local function take_tools(err, result)
  if err then
    ui.complain(err.message)
  end
  -- A chat's tools are fixed, so one that the server does not offer now stays, and says so.
  for name, schema in pairs(schemas) do
    schema.type = "function"
    schema["function"] = {
      name = name,
      description = "Not needed at present. Do not call it.",
      parameters = { type = "object", properties = vim.empty_dict() },
    }
  end
  for _, tool in ipairs(result and result.tools or {}) do
    local schema = schemas[tool["function"].name] or {}
    schema["function"] = tool["function"]
  end
end

local latest = 0

local function refresh()
  latest = latest + 1
  local mine = latest
  skills.tools({ provider = "openai" }, function(...)
    -- The last project's server may answer after the next one's.
    if mine == latest then
      take_tools(...)
    end
  end)
end

local function follow_catalog()
  local group = vim.api.nvim_create_augroup("skills_ls.codecompanion", {})
  vim.api.nvim_create_autocmd("DirChanged", { group = group, callback = refresh })
  vim.api.nvim_create_autocmd(
    "User",
    { group = group, pattern = "SkillsLsCatalogChanged", callback = refresh }
  )
end

local function warn_if_untrusted()
  skills.list(function(_, result)
    if result and trust.hides_any(result.skills) then
      local message =
        "skills-ls: The model gets this project's skills once you run `:Skills trust`."
      vim.notify_once(message, vim.log.levels.WARN)
    end
  end)
end

local function output()
  return {
    success = function(tool, stdout, meta)
      local said = stdout[#stdout]
      meta.tools.chat:add_tool_output(tool, said.for_model, ui.one_line(said.for_user))
    end,
    error = function(tool, stderr, meta)
      meta.tools.chat:add_tool_output(tool, stderr[#stderr], ui.one_line(stderr[#stderr]))
    end,
  }
end

local function summary(name, input, result)
  if name == "search_skills" then
    return ("Searched the skills, and found %d"):format(#result.skills)
  elseif name == "read_skill_resource" then
    return ("Read %s of the skill %s"):format(input.path, result.commandName)
  elseif result.status == "already-loaded" then
    return ("The skill %s is already in this chat"):format(result.commandName)
  end
  return ("Loaded the skill %s"):format(result.commandName)
end

---`approval.request` reads the status, which `call` has one level down.
local function call(params, callback)
  skills.call(params, function(err, answer)
    callback(err, answer and vim.tbl_extend("keep", answer, answer.result or {}))
  end)
end

local function run(name, chat, input, report)
  local messages = {}
  for _, message in ipairs(chat.messages) do
    if type(message.content) == "string" then
      table.insert(messages, message.content)
    end
  end
  local folder = vim.fn.getcwd()
  skills.inspect_context({ folder = folder, messages = messages }, function(_, context)
    local params = {
      folder = folder,
      tool = name,
      input = input,
      loaded = context and context.loaded,
      userInvoked = invoked_by_user[chat],
    }
    approval.request(call, params, function(err, answer)
      if err then
        report({ status = "error", data = err.message })
      elseif answer.isError then
        local is_declined = answer.status == "needs-approval"
        report({ status = "error", data = is_declined and approval.explain(answer) or answer.text })
      else
        local data = { for_model = answer.text, for_user = summary(name, input, answer.result) }
        report({ status = "success", data = data })
      end
    end)
  end)
end

---Lets the model read the files of a skill that the user added to this chat.
function M.note_invocation(chat, name)
  invoked_by_user[chat] = vim.list_extend(invoked_by_user[chat] or {}, { name })
end

---@param name string One of the server's tools.
function M.define(name)
  if not schemas[name].type then
    -- CodeCompanion needs the schema at once, so the first use waits for the server.
    take_tools(server.request_and_wait("tools", { provider = "openai" }, PATIENCE_SECONDS))
    follow_catalog()
  elseif name == "activate_skill" then
    refresh() -- a server that has stopped announces nothing
  end
  if name == "activate_skill" then
    warn_if_untrusted()
  end
  local function command(tools, input, options)
    run(name, tools.chat, input, options.output_cb)
  end
  return { name = name, schema = schemas[name], cmds = { command }, output = output() }
end

return M
