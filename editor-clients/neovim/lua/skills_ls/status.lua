-- `:Skills status`: a report that follows the server, with keys that act on its lines.

local page = require("skills_ls.status_page")
local server = require("skills_ls.server")
local ui = require("skills_ls.ui")

local M = {}

local HIGHLIGHTS = {
  Title = [[/^# .*/]],
  Comment = [[/^<CR> .*\|  \zs\(off\|hidden\|shadowed\|unknown\)\>/]],
  DiagnosticWarn = [[/  \zs\(not-found\|[a-z-]\+!\|[1-9]\d* cut\)/]],
  DiagnosticError = [[/  \zsdropped\>/]],
}

local function draw(view)
  local lines
  lines, view.subjects = page.render(view.status, view)
  ui.fill(view.buffer, table.concat(lines, "\n"))
end

local function refresh(view)
  view.latest = view.latest + 1
  local turn = view.latest
  server.request(
    "status",
    { folder = view.folder, usage = view.usage },
    ui.or_complain(function(status)
      if turn == view.latest and vim.api.nvim_buf_is_valid(view.buffer) then
        view.status = status
        draw(view)
      end
    end)
  )
end

---Runs the steps, and says what each changed. If none did, the earlier change can still be undone.
local function take(view, steps)
  local undo_steps = {}
  for _, step in ipairs(steps) do
    local request =
      { folder = view.folder, names = step.names, targets = step.targets, remove = step.remove }
    server.request(
      step.operation,
      request,
      ui.or_complain(function(result)
        local sentences = vim.tbl_map(function(change)
          return change.message
        end, result.changes)
        if #result.undoSteps > 0 then
          table.insert(sentences, "`u` undoes it.")
          view.undo = vim.list_extend(undo_steps, result.undoSteps)
        end
        ui.say(table.concat(sentences, " "), not result.success and vim.log.levels.WARN or nil)
      end)
    )
  end
end

---Offers the items by their `title`.
local function choose(items, prompt, use)
  local function format_item(item)
    return item.title
  end
  vim.ui.select(items, { prompt = ui.one_line(prompt), format_item = format_item }, function(item)
    if item then
      use(item)
    end
  end)
end

local function open_or_mend(view, subject)
  local step = subject.step
  if subject.skill then
    ui.open(subject.skill.location)
  elseif step then
    local question = ("%s %s?"):format(step.operation, table.concat(step.names, ", "))
    ui.confirm(question, "Yes", function(agreed)
      if agreed then
        take(view, { step })
      end
    end)
  end
end

local function act(view, subject)
  local skill, steps = subject.skill, {}
  for _, assistant in ipairs(view.status.assistants) do
    local operation = skill and skill.actions[assistant.id]
    if operation then
      table.insert(steps, {
        title = ("%s for %s"):format(operation, assistant.title),
        operation = operation,
        names = { skill.location },
        targets = { assistant.id },
      })
    end
  end
  if #steps == 0 then
    return ui.say("Nothing on this line can be linked or switched.")
  end
  choose(steps, skill.name, function(step)
    take(view, { step })
  end)
end

local function undo(view)
  if #view.undo == 0 then
    return ui.say("There is nothing to undo.")
  end
  take(view, view.undo)
end

local function explain(view, subject)
  local skill = subject.skill
  if not skill then
    return
  end
  local lines = { skill.location }
  for _, copy in ipairs(skill.copies) do
    local how = #copy.differs > 0 and "differs" or "is identical"
    table.insert(lines, ("Its copy %s %s"):format(copy.location, how))
  end
  for _, assistant in ipairs(view.status.assistants) do
    local why = skill.reasons[assistant.id] or skill.states[assistant.id]
    table.insert(lines, ("%s: %s"):format(assistant.title, why))
  end
  vim.lsp.util.open_floating_preview(vim.tbl_map(ui.one_line, lines), "text")
end

local function sort(view)
  choose(page.columns(view.status), "Sort by", function(column)
    view.order = column.title
    draw(view)
  end)
end

local function filter(view)
  vim.ui.input({ prompt = "Only rows with: ", default = view.filter }, function(words)
    view.filter = words or view.filter
    draw(view)
  end)
end

local function count_uses(view)
  view.usage = not view.usage
  refresh(view)
end

local KEYS = {
  ["<CR>"] = { open_or_mend, "Open the skill, or mend this" },
  a = { act, "Link, enable or disable the skill" },
  u = { undo, "Undo the last change" },
  K = { explain, "Say why the skill is in each state" },
  s = { sort, "Sort the skills" },
  f = { filter, "Filter the skills" },
  U = { count_uses, "Count uses, from the assistants' logs" },
}

local function open(view)
  view.buffer = ui.show("status", "")
  view.width = vim.api.nvim_win_get_width(0) - vim.fn.getwininfo(vim.fn.win_getid())[1].textoff
  draw(view)
  -- A wrapped grid cannot be read, and Markdown would colour parts of names.
  vim.wo[0][0].wrap = false
  vim.bo[view.buffer].syntax = ""
  for group, pattern in pairs(HIGHLIGHTS) do
    vim.cmd.syntax("match " .. group .. " " .. pattern)
  end
  for key, action in pairs(KEYS) do
    vim.keymap.set("n", key, function()
      action[1](view, view.subjects[vim.fn.line(".")] or {})
    end, { buffer = view.buffer, desc = action[2], nowait = true })
  end
  vim.api.nvim_create_autocmd("User", {
    group = vim.api.nvim_create_augroup("skills_ls.status", {}),
    pattern = "SkillsLsChanged",
    callback = function()
      if not vim.api.nvim_buf_is_valid(view.buffer) then
        return true -- which removes the autocommand
      end
      refresh(view)
    end,
  })
end

---@param folder string
---@param words string Only the rows that hold these.
function M.show(folder, words)
  server.request(
    "status",
    { folder = folder },
    ui.or_complain(function(status)
      open({ folder = folder, filter = words, status = status, latest = 0, undo = {} })
    end)
  )
end

return M
