-- The compatibility report.

local skills = require("skills_ls")
local ui = require("skills_ls.ui")

local M = {}

local WORST_FIRST = { "dropped", "absent", "altered", "unknown", "loads" }
local WORDING = { absent = "will not load here" }

local function explanation(assistant)
  local lines = {}
  local function explain(reason, remedy)
    table.insert(lines, "\n  - " .. ui.one_line(reason))
    table.insert(lines, remedy ~= "" and "\n    Fix: " .. ui.one_line(remedy) or "")
  end
  for index, reason in ipairs(assistant.reasons) do
    explain(reason, assistant.remedies[index])
  end
  if assistant.whyNotFound then
    explain(assistant.whyNotFound, assistant.placeRemedy)
  end
  return table.concat(lines)
end

---Assistants that do the same for the same reasons share a row.
local function rows(assistants)
  local lines = {}
  for _, outcome in ipairs(WORST_FIRST) do
    local titles = vim.defaulttable()
    for _, assistant in ipairs(assistants) do
      if assistant.outcome == outcome then
        local mark = assistant.evidence == "measured" and "" or "*"
        table.insert(titles[explanation(assistant)], assistant.title .. mark)
      end
    end
    for why, agreeing in vim.spairs(titles) do
      table.sort(agreeing)
      local words = WORDING[outcome] or outcome
      table.insert(lines, ("- %s: %s%s"):format(table.concat(agreeing, ", "), words, why))
    end
  end
  return table.concat(lines, "\n")
end

local function report(skill)
  local parts = { "# " .. ui.one_line(skill.name), ui.one_line(skill.location) }
  for _, are_targets in ipairs({ true, false }) do
    local assistants = vim.tbl_filter(function(assistant)
      return assistant.target == are_targets
    end, vim.tbl_values(skill.assistants))
    if #assistants > 0 then
      table.insert(parts, are_targets and "## Its targets" or "## Other assistants")
      table.insert(parts, rows(assistants))
    end
  end
  table.insert(parts, "A * marks what rests on documents, and was not measured.")
  return table.concat(parts, "\n\n")
end

---@param location string
---@param folder string
function M.show(location, folder)
  local params = { location = location, folder = folder, unsaved = true }
  skills.compat(
    params,
    ui.or_complain(function(result)
      if #result.skills == 0 then
        return ui.complain(location .. " is not a skill.")
      end
      ui.show("compat", table.concat(vim.tbl_map(report, result.skills), "\n\n"))
    end)
  )
end

return M
