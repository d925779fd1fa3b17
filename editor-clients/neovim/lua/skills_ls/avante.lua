-- Skills in avante.nvim's sidebar. It has no hooks, so some of its functions are wrapped.

local sessions = require("skills_ls.assistants.session")

local M = {}

local RULE_NAMES = {
  bash = "Bash",
  view = "Read",
  read_global_file = "Read",
  read_file_toplevel_symbols = "Read",
  add_file_to_context = "Read",
  write_to_file = "Write",
  write_global_file = "Write",
  create = "Write",
  create_dir = "Write",
  str_replace = "Edit",
  replace_in_file = "Edit",
  edit_file = "Edit",
  insert = "Edit",
  undo_edit = "Edit",
  delete_path = "Edit",
  move_path = "Edit",
  copy_path = "Edit",
  grep = "Grep",
  glob = "Glob",
  ls = "Glob",
  fetch = "WebFetch",
  web_search = "WebSearch",
  dispatch_agent = "Agent",
}

---@type table<table, { file: string, session: skills_ls.Session?, more: string? }> By sidebar.
local records = setmetatable({}, { __mode = "k" })

local function fields_of(parameters)
  local fields = {}
  for name, property in vim.spairs(parameters.properties) do
    table.insert(fields, {
      name = name,
      type = property.type,
      description = property.description,
      items = property.items and { name = "item", type = property.items.type },
      optional = not vim.list_contains(parameters.required, name),
    })
  end
  return fields
end

---@param after_call function
local function tools_of(session, after_call)
  return vim.tbl_map(function(tool)
    return {
      name = tool.name,
      description = tool.description,
      param = { type = "table", fields = fields_of(tool.parameters) },
      returns = {},
      -- A function, since avante copies its tools.
      skills_ls_session = function()
        return session
      end,
      func = function(input, options)
        session:call(tool.name, input, function(reply)
          after_call()
          local text = sessions.text_of(reply)
          if reply.isError then
            options.on_complete(nil, text)
          else
            options.on_complete(text, nil)
          end
        end)
      end,
    }
  end, session:tools())
end

local function run_fork(fork, answer)
  local session = sessions.around(fork.chat)
  session:note(fork.prompt)
  local tools = vim.deepcopy(require("avante.llm_tools").get_tools(fork.prompt, {}))
  local said = ""
  require("avante.llm").agent_loop({
    system_prompt = "Do the task. Then give your result with attempt_completion.",
    user_input = fork.prompt,
    tools = vim.list_extend(tools, tools_of(session, function() end)),
    on_messages_add = function(messages)
      for _, each in ipairs(messages) do
        local content = each.message.content
        local item = type(content) == "table" and content[1] or {}
        if item.name == "attempt_completion" then
          said = vim.tbl_get(item, "input", "result") or said
        elseif each.message.role == "assistant" and type(content) == "string" then
          said = content
        end
      end
    end,
    on_complete = function(failure)
      answer(failure or said)
    end,
  })
end

local function record_of(sidebar)
  local record, history = records[sidebar], sidebar.chat_history
  return record and history and record.file == history.filename and record or {}
end

local function open_session(sidebar)
  local history = sidebar.chat_history
  local is_cleared = #require("avante.history").get_history_messages(history) == 0
  if is_cleared or not record_of(sidebar).session then
    local session = sessions.open(not is_cleared and history.skills_ls or nil, run_fork)
    records[sidebar] = { file = history.filename, session = session }
  end
  return record_of(sidebar).session
end

local function save(sidebar)
  local session = record_of(sidebar).session
  if session then
    sidebar.chat_history.skills_ls = session:saved()
    sidebar:save_history()
  end
end

local function is_avantes(request)
  local config = require("avante.config")
  local name = request:match("^/(%S+)")
  return request == ""
    or config.acp_providers[config.provider] ~= nil
    or vim.iter(require("avante.utils").get_commands()):any(function(command)
      return command.name == name and command.callback ~= nil
    end)
end

local function handle_submit(submit, sidebar, request)
  local session = not is_avantes(request) and open_session(sidebar)
  if not session then
    return submit(sidebar, request)
  end
  local record = record_of(sidebar)
  session:user_turn(request, function(more, is_invocation)
    record.more = more
    -- After a blank, avante does not take it for a command that it lacks.
    submit(sidebar, is_invocation and (" " .. request) or request)
    record.more = nil
    save(sidebar)
  end)
end

local function prompt_options(get_options, sidebar, request, use)
  local record = record_of(sidebar)
  if record.more then
    local message = require("avante.history").Message:new("user", record.more, { visible = false })
    record.more = nil
    sidebar:add_history_messages({ message })
  end
  return get_options(sidebar, request, function(options)
    if record.session then
      vim.list_extend(
        options.tools,
        tools_of(record.session, function()
          save(sidebar)
        end)
      )
    end
    return use and use(options)
  end)
end

local function messages_to_send(get_messages, sidebar, options)
  local messages, session = get_messages(sidebar, options), record_of(sidebar).session
  if not session or (options and options.all) then
    return messages
  end
  local carry = session.carry
  session:keep_skills(vim.tbl_map(function(each)
    local content = each.message.content
    content = type(content) == "table" and content[1] and content[1].content or content
    return type(content) == "string" and content or ""
  end, messages))
  if session.carry ~= carry then
    save(sidebar)
  end
  if session.carry then
    local History = require("avante.history")
    table.insert(messages, 1, History.Message:new("user", session.carry, { visible = false }))
  end
  return messages
end

local function as_rules_see(use)
  local given = type(use.input) == "table" and use.input or {}
  if not RULE_NAMES[use.name] then
    return { tool = use.name, input = given }
  end
  local root = require("avante.utils").get_project_root()
  local path = given.path or given.rel_path or given.abs_path or given.source_path
  path = sessions.absolute(path, root)
  if use.name == "bash" then
    return { tool = "Bash", input = { command = given.command }, cwd = path }
  end
  -- With a second path no pattern allows the call, and avante's own setting decides.
  local input = { file_path = path, path = sessions.absolute(given.destination_path, root) }
  input.url, input.pattern = given.url, given.pattern
  return { tool = RULE_NAMES[use.name], input = input }
end

local function process_tool_use(process, tools, use, options)
  -- A subagent that avante starts has other tools, and the same context.
  local context = options.session_ctx or {}
  for _, tool in ipairs(tools) do
    context.skills_ls_session = tool.skills_ls_session or context.skills_ls_session
  end
  local session = context.skills_ls_session and context.skills_ls_session()
  if not (session and session:has_skills()) or session.chat:handles(use.name) then
    return process(tools, use, options)
  elseif options.streaming then
    return -- an edit is shown only once it has been judged
  end
  session:authorize(as_rules_see(use), function(is_allowed, refusal)
    if refusal then
      return options.on_complete(nil, refusal)
    end
    if is_allowed then
      local once = setmetatable({ always_yes = true }, { __index = context, __newindex = context })
      options = vim.tbl_extend("force", options, { session_ctx = once })
    end
    local result, failure = process(tools, use, options)
    if result ~= nil or failure ~= nil then
      options.on_complete(result, failure)
    end
  end)
end

local function wrap(owner, name, wrapper)
  local original = owner[name]
  owner[name] = function(...)
    return wrapper(original, ...)
  end
end

local is_set_up = false

function M.setup()
  if is_set_up then
    return
  end
  is_set_up = true
  local Sidebar = require("avante.sidebar")
  wrap(Sidebar, "handle_submit", handle_submit)
  wrap(Sidebar, "get_generate_prompts_options", prompt_options)
  wrap(Sidebar, "get_history_messages_for_api", messages_to_send)
  wrap(require("avante.llm_tools"), "process_tool_use", process_tool_use)
end

return M
