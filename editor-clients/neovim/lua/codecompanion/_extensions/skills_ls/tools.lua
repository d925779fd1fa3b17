-- The tools that a model calls. They pass on its name, arguments and path, and nothing else.

local approval = require("skills_ls.approval")
local server = require("skills_ls.server")
local skills = require("skills_ls")
local trust = require("skills_ls.trust")
local ui = require("skills_ls.ui")

local M = {}

local PATIENCE_SECONDS = 30

local function definition(name, description, properties)
  local required = vim.fn.sort(vim.tbl_keys(properties))
  local parameters = { type = "object", properties = properties, required = required }
  return { name = name, description = description, parameters = parameters }
end

local NAME = { type = "string", description = "The skill's name." }

---Holds the catalog. Every chat keeps this very table, so a change reaches those that are open.
local activation = { type = "function" }

local function take_catalog(err, result)
  if err then
    ui.complain(err.message)
  end
  activation["function"] = vim.tbl_get(result or {}, "tool", "function")
    or definition("activate_skill", "No skills are available now.", { name = vim.deepcopy(NAME) })
end

local latest = 0

local function refresh()
  latest = latest + 1
  local mine = latest
  skills.tool({ provider = "openai" }, function(...)
    -- The last project's server may answer after the next one's.
    if mine == latest then
      take_catalog(...)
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

---Strict function calling sends null for what the model leaves out.
local function given(args, key)
  if type(args) == "table" and args[key] ~= vim.NIL then
    return args[key]
  end
end

local function reply(options, describe)
  return function(err, result)
    if err or not result.success then
      return options.output_cb({
        status = "error",
        data = err and err.message or approval.explain(result),
      })
    end
    options.output_cb({ status = "success", data = describe(result) })
  end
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

local function activate(tools, args, options)
  local messages = {}
  for _, message in ipairs(tools.chat.messages) do
    if type(message.content) == "string" then
      table.insert(messages, message.content)
    end
  end
  local folder = vim.fn.getcwd()
  skills.inspect_context({ folder = folder, messages = messages }, function(_, context)
    local params = {
      folder = folder,
      name = given(args, "name"),
      arguments = given(args, "arguments"),
      loaded = context and context.loaded,
    }
    approval.request(
      skills.activate,
      params,
      reply(options, function(result)
        local summary = result.status == "already-loaded" and "The skill %s is already in this chat"
          or "Loaded the skill %s"
        return { for_model = result.content, for_user = summary:format(params.name) }
      end)
    )
  end)
end

local function read(_, args, options)
  local params =
    { folder = vim.fn.getcwd(), name = given(args, "name"), path = given(args, "path") }
  approval.request(
    skills.read_resource,
    params,
    reply(options, function(result)
      local binary = "This is a binary file (%s), which cannot be shown as text."
      return {
        for_model = result.text or binary:format(result.mimeType),
        for_user = ("Read %s of the skill %s"):format(params.path, params.name),
      }
    end)
  )
end

function M.activate_skill()
  if activation["function"] then
    refresh() -- a server that has stopped announces nothing
  else
    -- CodeCompanion needs the schema at once, so the first use waits for the server.
    take_catalog(server.request_and_wait("tool", { provider = "openai" }, PATIENCE_SECONDS))
    follow_catalog()
  end
  warn_if_untrusted()
  return {
    name = "activate_skill",
    schema = activation,
    cmds = { activate },
    output = output(),
  }
end

function M.read_skill_resource()
  return {
    name = "read_skill_resource",
    schema = {
      type = "function",
      ["function"] = definition("read_skill_resource", "Reads a file that a loaded skill lists.", {
        name = vim.deepcopy(NAME),
        path = { type = "string", description = "The file's path, relative to the skill's folder." },
      }),
    },
    cmds = { read },
    output = output(),
  }
end

return M
