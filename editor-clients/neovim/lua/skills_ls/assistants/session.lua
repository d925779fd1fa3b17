-- What the adapters for Neovim's assistants share: one chat's conversation, and a record of the
-- skills that the model was given, so that none is lost when the assistant trims its messages.

local conversation = require("skills_ls.conversation")
local project = require("skills_ls.project")
local run = require("skills_ls.assistants.run")
local server = require("skills_ls.server")
local skills = require("skills_ls")
local trust = require("skills_ls.trust")
local ui = require("skills_ls.ui")

local M = {}

M.TOOLS = { "activate_skill", "read_skill_resource", "search_skills", "run_skill_script" }

local MOST_FILES = 50

---@class skills_ls.Session
---@field chat skills_ls.Conversation
---@field carry string? The skills that the assistant has dropped from its messages.
local Session = {}
Session.__index = Session

local function open_files()
  local files = {}
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    if vim.bo[buffer].buflisted and project.is_file(buffer) and #files < MOST_FILES then
      table.insert(files, vim.api.nvim_buf_get_name(buffer))
    end
  end
  return files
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

---For a fork, whose conversation has been started.
---@param chat skills_ls.Conversation
---@return skills_ls.Session
function M.around(chat)
  return setmetatable({ chat = chat, given = {} }, Session)
end

---It waits for the server, and says why if it fails. A saved state that is refused is left behind.
---@param saved table? What `Session:saved` gave.
---@param run_fork function?
---@return skills_ls.Session?
function M.open(saved, run_fork)
  local err, chat = server.wait_for(function(done)
    conversation.start({
      provider = "openai",
      files = open_files(),
      state = saved and saved.state,
      confirm = function(question, answer)
        ui.confirm(question, "Allow", answer)
      end,
      run_shell = run.shell,
      run_script = run.script,
      run_fork = run_fork,
    }, done)
  end)
  if err then
    ui.complain(err.message)
    return saved and M.open(nil, run_fork)
  end
  warn_if_untrusted()
  local session = M.around(chat)
  session.given, session.carry = saved and saved.given or {}, saved and saved.carry
  return session
end

---@return table saved JSON, to keep with the assistant's messages.
function Session:saved()
  return { state = self.chat.state, given = vim.deepcopy(self.given), carry = self.carry }
end

---@return { name: string, description: string, parameters: table }[]
function Session:tools()
  return vim.tbl_map(function(tool)
    return tool["function"]
  end, self.chat.tools)
end

---Whether a turn may run commands or a subagent, which nothing should wait for.
---@param text string
function M.may_invoke(text)
  return text:find("^%s*[/$]%S") ~= nil
end

---@param text string
---@param callback fun(more: string?, is_invocation: boolean) `more` goes to the model after `text`.
---@param same_turn boolean? It follows another line of the turn, whose skill's rules then stay.
function Session:user_turn(text, callback, same_turn)
  local turn = { text = text, files = open_files(), same_turn = same_turn and not self.is_lost }
  self.chat:user_turn(turn, function(err, result)
    -- Grants end with the turn, so without its end none can be trusted.
    self.is_lost = err ~= nil
    if err or result.error then
      ui.complain((err or result.error).message)
    end
    local more = table.concat(vim.list_slice(result and result.texts or {}, 2), "\n\n")
    self:note(more)
    local function finish()
      callback(more ~= "" and more or nil, not err and M.may_invoke(text) and more ~= "")
    end
    -- With no tools there is no cache to lose, as when the project has only now been trusted.
    if self.chat.tools_changed and #self.chat.tools == 0 then
      return self.chat:renew_tools(finish)
    end
    finish()
  end)
end

---@return string? more
function Session:user_turn_and_wait(text)
  local _, more = server.wait_for(function(done)
    self:user_turn(text, function(more)
      done(nil, more)
    end)
  end)
  return more
end

---@param callback fun(reply: { text: string, isError: boolean, image: table?, skill: string? })
function Session:call(tool, input, callback)
  self.chat:call(tool, input, function(err, reply)
    if reply and reply.skill then
      self:note(reply.text)
    end
    callback(reply or { text = err.message, isError = true })
  end)
end

---For an assistant whose tools cannot answer with an image.
function M.text_of(reply)
  return reply.image and (reply.text .. " This assistant cannot show it to you.") or reply.text
end

---@class skills_ls.HostCall
---@field tool string As the rules name it, such as `Bash`.
---@field input table
---@field cwd string? Where a command runs.

---@param call skills_ls.HostCall
---@param callback fun(is_allowed: boolean, refusal: string?) With neither, the assistant decides.
function Session:authorize(call, callback)
  if not self:has_skills() then
    return callback(false)
  end
  local input, folder = call.input, project.of_folder(self.chat._folder)
  -- The rules take a relative path to start at the project, unless the command has left it.
  if type(input.command) == "string" and call.cwd and vim.uv.fs_realpath(call.cwd) ~= folder then
    input = { command = "cd elsewhere && " .. input.command }
  end
  self.chat:authorize(call.tool, input, function(err, ruling)
    if err then
      callback(false, "The skills' rules cannot be checked: " .. err.message)
    elseif ruling.decision == "deny" then
      callback(false, ("A loaded skill forbids this, by its rule %s."):format(ruling.rule))
    else
      callback(ruling.decision == "allow" and not self.is_lost)
    end
  end)
end

---@return boolean is_allowed, string? refusal
function Session:authorize_and_wait(call)
  local err, ruling = server.wait_for(function(done)
    self:authorize(call, function(is_allowed, refusal)
      done(nil, { is_allowed = is_allowed, refusal = refusal })
    end)
  end)
  return not err and ruling.is_allowed, err and err.message or ruling.refusal
end

---Call it before each request, and then send `self.carry` too.
---@param texts string[] What the model is about to be sent.
function Session:keep_skills(texts)
  local sent = table.concat(texts, "\n")
  local function is_sent(opening)
    local _, after = sent:find(opening, 1, true)
    return after ~= nil and sent:find("</skill_content>", after, true) ~= nil
  end
  if vim.iter(self.given):all(is_sent) then
    return
  end
  local err, result = server.wait_for(function(done)
    self.chat:compacted({}, done)
  end)
  if err then
    return ui.complain(err.message)
  end
  self.given, self.carry = {}, result.carry
end

---@param text string What the model is given.
function Session:note(text)
  local opening = text:match("^<skill_content [^>]*>")
  if opening then
    table.insert(self.given, opening)
  end
end

function Session:has_skills()
  return #self.given > 0 or self.carry ~= nil
end

---@param path any
---@return string? absolute
function M.absolute(path, base)
  if type(path) ~= "string" then
    return nil
  end
  local is_relative = vim.fn.isabsolutepath(path) == 0
  return is_relative and vim.fs.joinpath(base or vim.fn.getcwd(), path) or path
end

return M
