-- Requests to a project's server, which starts on demand.

local program = require("skills_ls.program")
local project = require("skills_ls.project")

local M = {}

local START_SECONDS = 60
local PATIENCE_SECONDS = 30
local POLL_MILLISECONDS = 20

---Neovim 0.11 decodes JSON's null as nil, and 0.12 as the truthy vim.NIL.
local function without_nulls(value)
  if type(value) == "table" then
    for key, item in pairs(value) do
      value[key] = without_nulls(item)
    end
  end
  if value ~= vim.NIL then
    return value
  end
end

---@return vim.lsp.Client?, string? problem
local function client_for(folder)
  if type(folder) == "string" and folder:find("^file:") then
    folder = vim.uri_to_fname(folder)
  end
  if folder ~= nil and (type(folder) ~= "string" or vim.fn.isdirectory(folder) == 0) then
    return nil, ("`folder` must be a folder, which %s is not."):format(vim.inspect(folder))
  end
  local problem = program.problem()
  if problem then
    return nil, problem
  end
  local config = vim.deepcopy(vim.lsp.config.skills_ls)
  config.root_dir = project.of_folder(folder)
  local id = vim.lsp.start(config, { attach = false })
  return id and vim.lsp.get_client_by_id(id), "The server did not start. See :checkhealth skills_ls"
end

local function send(operation, params, callback)
  local client, problem = client_for(params.folder)
  if not client then
    return callback({ message = problem })
  end
  local argument = vim.tbl_extend("force", vim.empty_dict(), params)
  argument.folder = client.root_dir
  local request = { command = "skillsLs." .. operation, arguments = { argument } }

  local is_sent, is_done = false, false
  local function finish(err, result)
    if not is_done then
      is_done = true
      callback(err and { code = err.code, message = err.message }, without_nulls(result))
    end
  end

  -- vim.lsp has no event for a client without a buffer, and drops the requests of one that ends.
  local deadline = vim.uv.now() + START_SECONDS * 1000
  local function watch()
    if is_done then
      return
    elseif client:is_stopped() then
      return finish({ message = "The server has stopped. See :checkhealth skills_ls" })
    elseif not client.initialized and vim.uv.now() > deadline then
      return finish({ message = ("The server did not start in %d s."):format(START_SECONDS) })
    elseif client.initialized and not is_sent then
      is_sent = true
      local ok, failure = pcall(client.request, client, "workspace/executeCommand", request, finish)
      if not ok then
        return finish({ message = tostring(failure) })
      end
    end
    vim.defer_fn(watch, POLL_MILLISECONDS)
  end
  watch()
end

---Calls back exactly once, and never before it returns.
---@param operation string
---@param params table
---@param callback skills_ls.Callback
function M.request(operation, params, callback)
  -- At once if possible, while the working directory is still the caller's.
  local run = vim.in_fast_event() and vim.schedule_wrap(send) or send
  run(operation, params, vim.schedule_wrap(callback))
end

---For the few callers that Neovim or a plugin gives no way to answer later.
---@param start fun(done: skills_ls.Callback)
---@param seconds? number
---@return skills_ls.Error?, any
function M.wait_for(start, seconds)
  seconds = seconds or PATIENCE_SECONDS
  local reply
  start(function(err, result)
    reply = { err = err, result = result }
  end)
  vim.wait(seconds * 1000, function()
    return reply ~= nil
  end, POLL_MILLISECONDS)
  reply = reply or { err = { message = ("The server did not answer in %d s."):format(seconds) } }
  return reply.err, reply.result
end

---@param operation string
---@param params table
---@param seconds? number
---@return skills_ls.Error?, table?
function M.request_and_wait(operation, params, seconds)
  return M.wait_for(function(done)
    M.request(operation, params, done)
  end, seconds)
end

return M
