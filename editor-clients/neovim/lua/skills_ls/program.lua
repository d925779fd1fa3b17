-- The `skills-ls` executable.

local M = {}

---The one on PATH, else the one in the `.venv` of the clone that holds this plugin.
---@return string
function M.find()
  if vim.fn.executable("skills-ls") == 1 then
    return "skills-ls"
  end
  local scripts = vim.fn.has("win32") == 1 and "Scripts" or "bin"
  local own = vim.fs.joinpath(M.clone(), ".venv", scripts, "skills-ls")
  return vim.fn.executable(own) == 1 and vim.fn.exepath(own) or "skills-ls"
end

---@return string
function M.clone()
  local this_file = debug.getinfo(1, "S").source:sub(2)
  return vim.fn.fnamemodify(vim.uv.fs_realpath(this_file) or this_file, ":h:h:h:h:h")
end

---Why the server cannot start, if it cannot.
---@return string?
function M.problem()
  local cmd = vim.lsp.config.skills_ls.cmd
  if type(cmd) == "table" and vim.fn.executable(cmd[1]) == 0 then
    return ("`%s` was not found. See :help skills-ls-install"):format(cmd[1])
  end
end

---@param arguments string[]
---@param callback fun(err: skills_ls.Error?, output: string?)
---@param how? { reports_failure: boolean?, on_note: fun(note: string)? } With `reports_failure`,
---any standard output is a result, whatever the exit status. Notes are passed on as they come.
function M.run(arguments, callback, how)
  how = how or {}
  callback = vim.schedule_wrap(callback)
  local config = vim.lsp.config.skills_ls
  local problem = M.problem() or type(config.cmd) ~= "table" and "This needs `cmd` to be a list."
  if problem then
    return callback({ message = problem })
  end
  local command = vim.list_extend(vim.list_slice(config.cmd), arguments)
  local said = ""
  local options = { text = true, env = config.cmd_env, cwd = config.cmd_cwd }
  function options.stderr(_, text)
    said = said .. (text or "")
    for level, note in (text or ""):gmatch("(%l+): ([^\r\n]+)") do
      if how.on_note and level ~= "error" then
        vim.schedule_wrap(how.on_note)(note)
      end
    end
  end
  local started, failure = pcall(vim.system, command, options, function(done)
    if done.signal == 0 and (done.code == 0 or how.reports_failure and done.stdout ~= "") then
      return callback(nil, done.stdout)
    end
    said = vim.trim(said)
    callback({ message = said ~= "" and said or ("`%s` failed."):format(command[1]) })
  end)
  if not started then
    callback({ message = failure })
  end
end

return M
