-- A skill's powers and its failed trigger tests, in the quickfix list.

local program = require("skills_ls.program")
local server = require("skills_ls.server")
local ui = require("skills_ls.ui")

local M = {}

---Set by `setup()` alone, so that no project can choose where the requests go.
---@type { model: string?, base_url: string? }
M.eval_options = {}

local function entry(skill, path, line, text)
  local file = vim.fs.normalize(vim.fs.dirname(skill.location) .. "/" .. path, {
    expand_env = false,
  })
  return {
    filename = file,
    module = ui.one_line(skill.name .. "/" .. path),
    lnum = line,
    text = ui.one_line(text),
  }
end

local function fill(title, items)
  vim.fn.setqflist({}, " ", { title = title, items = items })
  for _, item in ipairs(vim.fn.getqflist()) do
    if item.bufnr > 0 then
      ui.without_modelines(item.bufnr)
    end
  end
  vim.cmd(#items > 0 and "botright copen" or "cclose")
end

---@param audit table The result of `audit`.
---@param skills table[] Those of its skills to list.
local function list_powers(audit, skills)
  local items = {}
  for _, skill in ipairs(skills) do
    for _, power in ipairs(skill.powers) do
      local reach = power.unrestricted and " (any command)" or ""
      local text = ("%s: %s%s"):format(audit.titles[power.kind], power.detail, reach)
      table.insert(items, entry(skill, power.path, power.line, text))
    end
    for _, path in ipairs(skill.unread) do
      table.insert(items, entry(skill, path, 0, "Could not look into it"))
    end
  end
  if #items == 0 then
    table.insert(items, { text = "Nothing was recognised. That does not make it safe." })
  end
  table.insert(items, { text = audit.limits })
  fill("What skills can do", items)
end

---@param location string A skill's file, or a folder of skills.
---@param folder string
function M.audit(location, folder)
  server.request(
    "audit",
    { location = location, folder = folder },
    ui.or_complain(function(audit)
      list_powers(audit, audit.skills)
    end)
  )
end

---Lists the powers of the skills that trust would serve, if they have any.
---@param folder string
---@param done fun()
function M.audit_untrusted(folder, done)
  local function list(audit, listed)
    local is_untrusted = {}
    for _, skill in ipairs(listed.skills) do
      is_untrusted[skill.location] = skill.status == "untrusted"
    end
    local skills = vim.tbl_filter(function(skill)
      return is_untrusted[skill.location] and #skill.powers + #skill.unread > 0
    end, audit.skills)
    if #skills > 0 then
      list_powers(audit, skills)
      vim.cmd("wincmd p | redraw")
    end
    done()
  end
  local function with_audit(audit)
    server.request(
      "list",
      { folder = folder },
      ui.or_complain(function(listed)
        list(audit, listed)
      end)
    )
  end
  server.request("audit", { folder = folder }, ui.or_complain(with_audit))
end

local function outcome(case)
  if case.passed == nil then
    return ("No answer: %s %s"):format(case.query, case.error or "")
  elseif not case.shouldTrigger then
    return "Should not trigger: " .. case.query
  end
  local instead = case.chosenInstead and (" (chose %s)"):format(case.chosenInstead) or ""
  return ("Did not trigger%s: %s"):format(instead, case.query)
end

local function list_failures(output)
  local items, passed = {}, 0
  for _, skill in ipairs(vim.json.decode(output, { luanil = { object = true } }).skills) do
    passed = passed + skill.passed
    for _, case in ipairs(skill.cases) do
      if not case.passed then
        table.insert(items, entry(skill, case.path, case.line, outcome(case)))
      end
    end
  end
  fill("Trigger tests", items)
  ui.say(("%d of %d trigger tests passed."):format(passed, passed + #items))
end

---@param location string
---@param folder string
function M.eval(location, folder)
  local model, base_url = M.eval_options.model, M.eval_options.base_url
  if not model then
    return ui.complain("Trigger tests need a model. See :help :Skills-eval")
  end
  local arguments = { "eval", "--json", "--workspace", folder, "--model=" .. model, location }
  if base_url then
    table.insert(arguments, "--base-url=" .. base_url)
  end
  program.run(arguments, ui.or_complain(list_failures), {
    reports_failure = true,
    on_note = ui.say,
  })
end

return M
