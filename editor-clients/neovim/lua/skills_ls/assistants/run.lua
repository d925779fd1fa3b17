-- Runs a skill's directives and scripts, once the server has said that they may run.

local M = {}

local PATIENCE_SECONDS = 120
local MOST_BYTES = 30000

---JSON cannot hold a byte that is not UTF-8. Vim reads one as Latin-1.
local function as_text(bytes)
  return vim.fn.list2str(vim.fn.str2list((bytes:gsub("%z", ""))))
end

---All that it printed would go to the model, and could fill its input.
local function output_of(done)
  local bytes = (done.stdout or "") .. (done.stderr or "")
  if #bytes <= MOST_BYTES then
    return as_text(bytes)
  end
  local first_dropped = MOST_BYTES + 1 + vim.str_utf_start(bytes, MOST_BYTES + 1)
  return as_text(bytes:sub(1, first_dropped - 1)) .. "\n(The rest of the output was cut.)"
end

---A program that a signal ended has the exit status 0.
local function failure_of(done)
  if done.code ~= 0 then
    return ("\n(exit status %d)"):format(done.code)
  end
  return done.signal ~= 0 and ("\n(ended by signal %d)"):format(done.signal) or ""
end

local function run(command, cwd, answer)
  local options = { cwd = cwd, text = true, timeout = PATIENCE_SECONDS * 1000 }
  local is_started, failure = pcall(
    vim.system,
    command,
    options,
    vim.schedule_wrap(function(done)
      answer(output_of(done) .. failure_of(done))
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
