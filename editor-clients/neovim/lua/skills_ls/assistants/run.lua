-- Runs a skill's directives and scripts, once the server has said that they may run.

local M = {}

local PATIENCE_SECONDS = 120

---JSON cannot hold a byte that is not UTF-8. Vim reads one as Latin-1.
local function as_text(bytes)
  return vim.fn.list2str(vim.fn.str2list((bytes:gsub("%z", ""))))
end

local function run(command, cwd, answer)
  local options = { cwd = cwd, text = true, timeout = PATIENCE_SECONDS * 1000 }
  local is_started, failure = pcall(
    vim.system,
    command,
    options,
    vim.schedule_wrap(function(done)
      local status = done.code ~= 0 and ("\n(exit status %d)"):format(done.code) or ""
      answer(as_text((done.stdout or "") .. (done.stderr or "")) .. status)
    end)
  )
  if not is_started then
    answer(("It could not be started: %s"):format(failure))
  end
end

---Directives are written for bash, whatever the user's own shell is.
function M.shell(directive, answer)
  run({ "bash", "-c", directive.command }, directive.cwd, answer)
end

function M.script(script, answer)
  run(script.command, script.cwd, answer)
end

return M
