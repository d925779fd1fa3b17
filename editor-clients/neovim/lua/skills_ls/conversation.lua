-- A conversation's state, held for an assistant. `:help skills-ls-conversation` describes it.

local server = require("skills_ls.server")

local M = {}

local CALLBACKS =
  { approval = "confirm", shell = "run_shell", fork = "run_fork", script = "run_script" }

---@class skills_ls.Conversation
---@field state table Save it with the messages, and never show it to the model.
---@field tools table[] They stay the same until `compacted` or `renew_tools`.
---@field system string?
---@field tools_changed boolean
local Conversation = {}
Conversation.__index = Conversation

---@param options table `state`, the parameters of `start` but `can`, and the callbacks.
---@param callback fun(err: skills_ls.Error?, chat: skills_ls.Conversation?)
function M.start(options, callback)
  local chat = setmetatable({ _callbacks = {}, _queue = {}, state = options.state }, Conversation)
  chat._folder = options.folder or vim.fn.getcwd()
  local event = vim.tbl_extend("force", options, { event = "start", can = {} })
  for kind, name in pairs(CALLBACKS) do
    chat._callbacks[name], event[name] = options[name], nil
    if options[name] then
      table.insert(event.can, kind)
    end
  end
  chat:_handle(event, function(err, result)
    chat._handles = result and result.handles
    callback(err, not err and chat or nil)
  end)
end

---@param tool string
---@return boolean
function Conversation:handles(tool)
  return vim.list_contains(self._handles, tool)
end

---It cancels every event that has not ended, as when the user left a question unanswered.
---@param turn { text: string, files: string[]?, same_turn: boolean? }
---@param callback skills_ls.Callback
function Conversation:user_turn(turn, callback)
  local cancelled = self._queue
  self._queue = {}
  for _, job in ipairs(cancelled) do
    job.callback({ message = "The user has gone on." })
  end
  local event = { event = "user", text = turn.text, files = turn.files, sameTurn = turn.same_turn }
  self:_handle(event, callback)
end

---@param callback skills_ls.Callback
function Conversation:call(tool, input, callback)
  self:_handle({ event = "call", tool = tool, input = input }, callback)
end

---It changes no state, and so waits for no other event.
---@param callback skills_ls.Callback
function Conversation:authorize(tool, input, callback)
  self:_send({ event = "authorize", tool = tool, input = input }, callback)
end

---@param options { budget: integer? }
---@param callback skills_ls.Callback
function Conversation:compacted(options, callback)
  self:_handle({ event = "compacted", budget = options.budget }, callback)
end

---@param callback skills_ls.Callback
function Conversation:renew_tools(callback)
  self:_handle({ event = "start" }, callback)
end

function Conversation:_send(event, callback)
  local params = vim.tbl_extend("force", event, { folder = self._folder, state = self.state })
  server.request("conversation", params, callback)
end

function Conversation:_handle(event, callback)
  table.insert(self._queue, { event = event, callback = callback })
  if #self._queue == 1 then
    self:_step(self._queue[1])
  end
end

function Conversation:_step(job, answer, fork_state)
  local answered = { answer = answer, forkState = fork_state }
  self:_send(vim.tbl_extend("force", job.event, answered), function(err, result)
    if self._queue[1] ~= job then
      return
    elseif err then
      return self:_finish(job, err)
    end
    self.state = result.state
    if result.tools then
      self.tools, self.system, self.tools_changed = result.tools, result.system, false
    elseif result.toolsChanged ~= nil then
      self.tools_changed = result.toolsChanged
    end
    if result.needs then
      return self:_ask_host(job, result.needs)
    end
    self:_finish(job, nil, result)
  end)
end

function Conversation:_finish(job, err, result)
  if self._queue[1] == job then
    table.remove(self._queue, 1)
    if self._queue[1] then
      self:_step(self._queue[1])
    end
    job.callback(err, result)
  end
end

function Conversation:_ask_host(job, needs)
  local function fail(why)
    self:_finish(job, { message = tostring(why) })
  end
  local function ask(about, kind, use)
    local is_answered = false
    local ok, failure = pcall(self._callbacks[CALLBACKS[needs.kind]], about, function(answer)
      if is_answered or self._queue[1] ~= job then
        return
      end
      is_answered = true
      if type(answer) ~= kind then
        return fail(("The answer must be a %s, not %s."):format(kind, type(answer)))
      end
      use(answer)
    end)
    if not ok then
      fail(failure)
    end
  end
  local function go_on(answer)
    self:_step(job, answer)
  end

  if needs.kind == "approval" then
    ask(needs.prompt, "boolean", go_on)
  elseif needs.kind == "script" then
    ask(needs, "string", go_on)
  elseif needs.kind == "shell" then
    local outputs = {}
    local function run(index)
      local command = needs.commands[index]
      if not command then
        return go_on(outputs)
      end
      ask({ command = command, cwd = needs.cwd }, "string", function(output)
        outputs[command] = output
        run(index + 1)
      end)
    end
    run(1)
  else
    local options = { folder = self._folder, state = needs.state }
    M.start(vim.tbl_extend("force", self._callbacks, options), function(err, chat)
      if err then
        return fail(err.message)
      end
      ask(vim.tbl_extend("force", needs, { chat = chat }), "string", function(answer)
        self:_step(job, answer, chat.state)
      end)
    end)
  end
end

return M
