-- Choosing a skill.

local ui = require("skills_ls.ui")

local M = {}

local NAME_COLUMN = 32
local ROW_NUMBER_CELLS = 6
local FEWEST_CELLS = 20

---A description can fill ten lines, and Neovim's own picker would wrap them all.
local function cut(text, cells)
  if vim.api.nvim_strwidth(text) <= cells then
    return text
  end
  repeat
    text = vim.fn.strcharpart(text, 0, math.min(vim.fn.strchars(text, 1) - 1, cells), 1)
  until vim.api.nvim_strwidth(text .. "…") <= cells
  return text .. "…"
end

local function about(skill, cells)
  if skill.status == "active" then
    return cut(ui.one_line(skill.description), math.max(cells, FEWEST_CELLS))
  elseif skill.status == "untrusted" then
    return "[untrusted] Run `:Skills trust` to serve it."
  end
  local why = skill.reason or cut(skill.description or "", math.max(cells - 12, FEWEST_CELLS))
  return ui.one_line(("[%s] %s"):format(skill.status, why))
end

---@param skills table[] As `list` or `search` gives them.
---@param prompt string
---@param use fun(skill: table) Not called if the user cancels.
function M.choose(skills, prompt, use)
  if #skills == 0 then
    return ui.say("There is no skill to choose. `:Skills new` creates one.")
  end
  local width = 0
  for _, skill in ipairs(skills) do
    width = math.max(width, math.min(vim.api.nvim_strwidth(ui.one_line(skill.name)), NAME_COLUMN))
  end
  local function row(skill)
    local name = ui.one_line(skill.name)
    local padding = (" "):rep(width - vim.api.nvim_strwidth(name))
    local start = ("%s%s  %-7s  "):format(name, padding, skill.scope)
    return start .. about(skill, vim.o.columns - ROW_NUMBER_CELLS - vim.api.nvim_strwidth(start))
  end
  vim.ui.select(
    skills,
    { prompt = prompt, kind = "skills_ls.skill", format_item = row },
    function(skill)
      if skill then
        use(skill)
      end
    end
  )
end

return M
