-- Choosing a skill.

local ui = require("skills_ls.ui")

local M = {}

local NAME_COLUMN = 32

---@param skills table[] As `list` gives them.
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
    local about = skill.status == "active" and skill.description
      or ("[%s] %s"):format(skill.status, skill.reason or "")
    local padding = (" "):rep(width - vim.api.nvim_strwidth(name))
    return ("%s%s  %-7s  %s"):format(name, padding, skill.scope, ui.one_line(about))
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
