-- The tools that a model calls: ours, and CodeCompanion's under the rules of the loaded skills.

local chats = require("codecompanion._extensions.skills_ls.chats")
local sessions = require("skills_ls.assistants.session")
local ui = require("skills_ls.ui")

local M = {}

local RULE_NAMES = {
  run_command = "Bash",
  read_file = "Read",
  create_file = "Write",
  edit_file = "Edit",
  insert_edit_into_file = "Edit",
  delete_file = "Edit",
  grep_search = "Grep",
  file_search = "Glob",
  fetch_webpage = "WebFetch",
  web_search = "WebSearch",
}

local function add_output(chat, tool, for_model, for_user)
  for_user = ui.one_line(for_user)
  local release = vim.version.parse(require("codecompanion").version() or "")
  if release and release.major < 20 then
    return chat:add_tool_output(tool, for_model, for_user)
  end
  chat:add_tool_output(tool, { content = for_model, display = for_user })
end

local OUTPUT = {
  success = function(tool, stdout, meta)
    add_output(meta.tools.chat, tool, stdout[#stdout].for_model, stdout[#stdout].for_user)
  end,
  error = function(tool, stderr, meta)
    add_output(meta.tools.chat, tool, stderr[#stderr], stderr[#stderr])
  end,
}

local function summary(name, input)
  if name == "search_skills" then
    return ("Searched the skills for %s"):format(input.query)
  elseif name == "read_skill_resource" then
    return ("Read %s of the skill %s"):format(input.path, input.name)
  elseif name == "run_skill_script" then
    return ("Ran %s of the skill %s"):format(input.path, input.name)
  end
  return ("Used the skill %s"):format(input.name)
end

local function call(chat, name, input, report)
  local session = chats.session_of(chat)
  if not session then
    return report({ status = "error", data = "The skills cannot be reached." })
  end
  session:call(name, input, function(reply)
    if reply.isError then
      return report({ status = "error", data = reply.text })
    end
    local text = sessions.text_of(reply)
    if reply.image and chat.adapter.opts.vision then
      local id = ui.one_line(input.path):gsub("[<>]", "")
      local image = { id = id, base64 = reply.image.base64, mimetype = reply.image.mimeType }
      table.insert(chats.record_of(chat).images, image)
      text = reply.text
    end
    report({ status = "success", data = { for_model = text, for_user = summary(name, input) } })
  end)
end

---@param name string One of the server's tools. Each request replaces its schema.
function M.define(name)
  local function command(tools, input, options)
    call(tools.chat, name, input, options.output_cb)
  end
  local schema = { type = "function", ["function"] = { name = name } }
  return { name = name, schema = schema, cmds = { command }, output = OUTPUT }
end

local function as_rules_see(tool)
  local given = type(tool.args) == "table" and tool.args or {}
  if not RULE_NAMES[tool.name] then
    return { tool = tool.name, input = given }
  end
  local input =
    { command = given.cmd, file_path = sessions.absolute(given.filepath), url = given.url }
  input.pattern, input.glob = given.query, given.include_pattern
  return { tool = RULE_NAMES[tool.name], input = input, cwd = vim.fn.getcwd() }
end

local function judge(tool, chat)
  local session = chats.record_of(chat).session
  if not session or session.chat:handles(tool.name) then
    return
  end
  local is_allowed, refusal = session:authorize_and_wait(as_rules_see(tool))
  if is_allowed or refusal then
    tool.opts = vim.tbl_extend("force", tool.opts or {}, { require_approval_before = false })
  end
  if refusal then
    local function refuse()
      return { status = "error", data = refusal }
    end
    tool.cmds, tool.output = { refuse }, OUTPUT
  end
end

local is_applying = false

---CodeCompanion has no hook before a tool runs, but a tool's `setup` is called just then.
function M.apply_rules()
  if is_applying then
    return
  end
  is_applying = true
  local system = require("codecompanion.interactions.chat.tools")
  local resolve = system.resolve
  system.resolve = function(...)
    local resolved = resolve(...)
    if type(resolved) ~= "table" then
      return resolved
    end
    local handlers = resolved.handlers or {}
    local function setup(tool, meta)
      if handlers.setup then
        handlers.setup(tool, meta)
      end
      judge(tool, meta.tools.chat)
    end
    return vim.tbl_extend(
      "force",
      resolved,
      { handlers = vim.tbl_extend("force", handlers, { setup = setup }) }
    )
  end
end

return M
