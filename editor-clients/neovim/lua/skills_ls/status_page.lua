-- The lines of `:Skills status`, made from the server's answer.

local ui = require("skills_ls.ui")

local M = {}

local BAR_CELLS = 10
local WORST_FIRST =
  vim.split("dropped omitted not-found name-only shortened shadowed off hidden unknown full", " ")
local KEYS = "<CR> open or mend · a act · u undo · K why · s sort · f filter · U count uses"

---@class skills_ls.Column
---@field title string
---@field text fun(skill: table): string
---@field rank fun(skill: table): string|number The least comes first.

local function times_used(skill)
  local times, last = 0, ""
  for _, uses in pairs(skill.uses or {}) do
    times = times + uses.model + uses.user
    if uses.last and uses.last > last then
      last = uses.last
    end
  end
  return times, last:sub(1, #"2000-01-01")
end

---@return skills_ls.Column
local function assistant_column(assistant)
  local id = assistant.id
  return {
    title = assistant.title,
    text = function(skill)
      local cut = vim.list_contains(skill.cutIn, id) and "!" or ""
      local tokens = skill.tokensIn[id] > 0 and " " .. skill.tokensIn[id] or ""
      return skill.states[id] .. cut .. tokens
    end,
    rank = function(skill)
      -- The fraction puts the costliest first among those of one state.
      return vim.fn.index(WORST_FIRST, skill.states[id]) + 1 / (2 + skill.tokensIn[id])
    end,
  }
end

local function text_column(title, text)
  return { title = title, text = text, rank = text }
end

---@return skills_ls.Column[]
function M.columns(status)
  local columns = vim.tbl_map(assistant_column, status.assistants)
  local name = text_column("Skill", function(skill)
    return skill.name
  end)
  table.insert(columns, 1, name)
  table.insert(columns, {
    title = "Body",
    text = function(skill)
      return tostring(skill.bodyTokens)
    end,
    rank = function(skill)
      return -skill.bodyTokens
    end,
  })
  local has_logs = vim.iter(status.assistants):any(function(assistant)
    return assistant.logs ~= nil
  end)
  if has_logs then
    table.insert(columns, {
      title = "Uses",
      text = function(skill)
        return ("%d %s"):format(times_used(skill))
      end,
      rank = function(skill)
        return -times_used(skill)
      end,
    })
  end
  local origin = text_column("From", function(skill)
    return skill.origin or skill.scope
  end)
  table.insert(columns, origin)
  return columns
end

local function aligned(rows)
  local widths = {}
  for _, cells in ipairs(rows) do
    for index, cell in ipairs(cells) do
      widths[index] = math.max(widths[index] or 0, vim.api.nvim_strwidth(cell))
    end
  end
  return vim.tbl_map(function(cells)
    local padded = {}
    for index, cell in ipairs(cells) do
      padded[index] = cell .. (" "):rep(widths[index] - vim.api.nvim_strwidth(cell))
    end
    return vim.trim(table.concat(padded, "  "))
  end, rows)
end

local function wrapped(text, width)
  local lines = {}
  for word in text:gmatch("[^ ]+") do
    local longer = lines[1] and lines[#lines] .. " " .. word
    if longer and vim.api.nvim_strwidth(longer) <= width then
      lines[#lines] = longer
    else
      table.insert(lines, word)
    end
  end
  return lines
end

local function budget_cells(assistant, counts_uses)
  if not assistant.listed then
    return { assistant.title, "not measured" }
  end
  local bar = "no limit"
  if assistant.budget then
    local share = assistant.size / assistant.budget
    local filled = math.min(BAR_CELLS, math.ceil(share * BAR_CELLS))
    local cells = ("█"):rep(filled) .. ("░"):rep(BAR_CELLS - filled)
    bar = ("%s %d%%"):format(cells, math.ceil(100 * share))
  end
  local use = counts_uses and "no log, so use is unknown" or ""
  if assistant.logs then
    local unread = assistant.logs.skippedLogs + assistant.logs.skippedRecords
    use = "uses since " .. assistant.logs.since:sub(1, #"2000-01-01")
    if unread > 0 then
      use = ("%s; %d logs or records unread"):format(use, unread)
    end
  end
  return {
    assistant.title,
    bar,
    ("%d listed"):format(assistant.listed),
    ("%d cut"):format(assistant.cut),
    ("%d tokens a prompt"):format(assistant.tokens),
    use,
  }
end

local function holds_all(cells, filter)
  local text = vim.fn.tolower(table.concat(cells, " "))
  return vim.iter(vim.gsplit(vim.fn.tolower(filter), "%s+")):all(function(word)
    return text:find(word, 1, true) ~= nil
  end)
end

---@param column skills_ls.Column
local function sorted_by(column, skills)
  local ranks = {}
  for _, skill in ipairs(skills) do
    ranks[skill] = column.rank(skill)
  end
  local sorted = vim.list_slice(skills)
  table.sort(sorted, function(a, b)
    if ranks[a] ~= ranks[b] then
      return ranks[a] < ranks[b]
    elseif a.name ~= b.name then
      return a.name < b.name
    end
    return a.location < b.location
  end)
  return sorted
end

---The skills that pass the filter, in order, and the table's lines with its heading first.
local function grid(status, choice)
  local columns = M.columns(status)
  local order = vim.iter(columns):find(function(column)
    return column.title == choice.order
  end) or columns[1]
  local sorted = sorted_by(order, status.skills)
  local titles = vim.tbl_map(function(column)
    return column.title
  end, columns)
  local skills, rows = {}, { titles }
  for _, skill in ipairs(sorted) do
    local cells = vim.tbl_map(function(column)
      return ui.one_line(column.text(skill))
    end, columns)
    if holds_all(cells, choice.filter) then
      table.insert(skills, skill)
      table.insert(rows, cells)
    end
  end
  return skills, aligned(rows)
end

---@param status table
---@param choice { filter: string, order: string?, usage: boolean?, width: integer }
---@return string[] lines
---@return table<integer, { skill: table?, step: table? }> subjects What each line is about.
function M.render(status, choice)
  local lines = aligned(vim.tbl_map(function(assistant)
    return budget_cells(assistant, choice.usage)
  end, status.assistants))
  local subjects = {}
  local function add(line, subject)
    table.insert(lines, line)
    subjects[#lines] = subject
  end

  add("")
  add(#status.attention + #status.warnings > 0 and "# Needs attention" or "# Nothing to mend")
  for _, concern in ipairs(status.attention) do
    local offer = concern.step and (" <CR> to %s."):format(concern.step.operation) or ""
    for index, line in ipairs(wrapped(ui.one_line(concern.message) .. offer, choice.width - 2)) do
      add((index == 1 and "- " or "  ") .. line, { step = concern.step })
    end
  end
  for _, warning in ipairs(status.warnings) do
    add("- " .. ui.one_line(warning))
  end

  local skills, rows = grid(status, choice)
  add("")
  add(("# %d of %d skills. Amounts are tokens, and ! marks a cut"):format(#skills, #status.skills))
  add(KEYS)
  add("")
  for index, row in ipairs(rows) do
    add(row, { skill = skills[index - 1] })
  end
  return lines, subjects
end

return M
