-- What an assistant sends to its model, in a window beside the skill that follows its edits.

local server = require("skills_ls.server")
local ui = require("skills_ls.ui")

local M = {}

local PAUSE_MILLISECONDS = 300

---@param request { location: string?, folder: string, assistant: string? }
local function follow(buffer, request)
  local latest = 0
  local function refresh()
    local turn = latest
    server.request("previewPage", request, function(err, page)
      if turn == latest and vim.api.nvim_buf_is_valid(buffer) then
        ui.fill(buffer, err and err.message or page.text)
      end
    end)
  end
  local function soon()
    if not vim.api.nvim_buf_is_valid(buffer) then
      return true -- which removes the autocommand
    end
    latest = latest + 1
    local turn = latest
    vim.defer_fn(function()
      if turn == latest then
        refresh()
      end
    end, PAUSE_MILLISECONDS)
  end
  local group = vim.api.nvim_create_augroup("skills_ls.preview", {})
  local events = { "TextChanged", "TextChangedI", "BufWritePost" }
  vim.api.nvim_create_autocmd(events, { group = group, callback = soon })
  vim.api.nvim_create_autocmd(
    "User",
    { group = group, pattern = { "SkillsLsChanged", "SkillsLsCatalogChanged" }, callback = soon }
  )
end

---@param location? string A skill's file; without one, only the listing is shown.
---@param folder string
---@param assistant? string By default, the skill's first target.
function M.show(location, folder, assistant)
  local request = { location = location, folder = folder, assistant = assistant }
  server.request(
    "previewPage",
    request,
    ui.or_complain(function(page)
      follow(ui.show("preview", page.text, true), request)
    end)
  )
end

return M
