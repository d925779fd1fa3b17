-- The compatibility report.

local project = require("skills_ls.project")
local ui = require("skills_ls.ui")

local M = {}

local WORST_FIRST = { dropped = 1, altered = 2, unknown = 3, loads = 4 }

local function report(skill)
  local assistants = vim.tbl_values(skill.assistants)
  table.sort(assistants, function(a, b)
    if a.verdict ~= b.verdict then
      return (WORST_FIRST[a.verdict] or 0) < (WORST_FIRST[b.verdict] or 0)
    end
    return a.title:lower() < b.title:lower()
  end)
  local lines =
    { "# " .. ui.one_line(skill.name), "", ui.one_line(skill.location) .. ", as saved", "" }
  for _, assistant in ipairs(assistants) do
    local verdict = assistant.verdict .. (assistant.found and "" or ", but is not found")
    local source = ("%s, %s"):format(assistant.evidence, assistant.version)
    table.insert(lines, ("- %s: %s (%s)"):format(assistant.title, verdict, source))
    for index, reason in ipairs(assistant.reasons) do
      table.insert(lines, "  - " .. ui.one_line(reason))
      if assistant.remedies[index] ~= "" then
        table.insert(lines, "    Fix: " .. ui.one_line(assistant.remedies[index]))
      end
    end
    if assistant.whyNotFound then
      table.insert(lines, "  - " .. ui.one_line(assistant.whyNotFound))
    end
  end
  return table.concat(lines, "\n")
end

---@param location string
---@param folder? string
function M.show(location, folder)
  local params = { location = location, folder = folder or project.current() }
  require("skills_ls").compat(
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
