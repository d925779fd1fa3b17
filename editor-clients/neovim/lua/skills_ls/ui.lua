-- All that reaches the screen. Skills are other people's text, and stay text here.

local M = {}

-- Control characters but tab and newline, and the marks that reorder or break a line.
local UNPRINTABLE = {
  "[%z\1-\8\11-\31\127]",
  "\194[\128-\159]",
  "\226\128[\168-\174]",
  "\226\129[\166-\169]",
}

local function printable(text)
  for _, pattern in ipairs(UNPRINTABLE) do
    text = text:gsub(pattern, function(character)
      return ("<U+%04X>"):format(vim.fn.char2nr(character == "\0" and "" or character))
    end)
  end
  return text
end

---@param text string
---@return string
function M.one_line(text)
  return vim.trim((printable(text):gsub("[ \t]*[\t\n][ \t\n]*", " ")))
end

---@param message string
---@param level? integer
function M.say(message, level)
  vim.notify("skills-ls: " .. M.one_line(message), level or vim.log.levels.INFO)
end

---@param message string
function M.complain(message)
  M.say(message, vim.log.levels.ERROR)
end

---A callback that reports an error, and passes a result on.
---@param use fun(result: any)
---@return skills_ls.Callback
function M.or_complain(use)
  return function(err, result)
    if err then
      return M.complain(err.message)
    end
    use(result)
  end
end

---The refusal comes first, so that a stray Enter grants nothing.
---@param question string
---@param consent string
---@param callback fun(agreed: boolean)
function M.confirm(question, consent, callback)
  local options = { prompt = M.one_line(question), kind = "skills_ls.confirm" }
  vim.ui.select({ "No", consent }, options, function(answer)
    callback(answer == consent)
  end)
end

---Replaces the text of a report.
---@param buffer integer
---@param text string
function M.fill(buffer, text)
  local lines = vim.split(printable(text:gsub("\r\n", "\n")), "\n")
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, lines)
  vim.bo[buffer].modifiable = false
end

---Shows text in a read-only split, in place of the last report.
---@param title string
---@param text string
---@param beside? boolean To the right, leaving the cursor where it is.
---@return integer buffer
function M.show(title, text, beside)
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.bo[buffer].modeline = false
  vim.bo[buffer].bufhidden = "wipe"
  M.fill(buffer, text)

  for _, other in ipairs(vim.api.nvim_list_bufs()) do
    if vim.bo[other].filetype == "skills_ls" then
      vim.api.nvim_buf_delete(other, { force = true })
    end
  end
  local place = { split = beside and "right" or "below", win = -1 }
  local window = vim.api.nvim_open_win(buffer, not beside, place)
  vim.api.nvim_buf_set_name(buffer, "skills-ls://" .. title)
  local options = vim.wo[window][0]
  options.conceallevel, options.wrap, options.linebreak, options.breakindent = 0, true, true, true
  vim.keymap.set("n", "q", "<Cmd>bwipeout<CR>", { buffer = buffer, desc = "Close the report" })
  -- Not `markdown`, as plugins that render it would hide some of what a model reads.
  vim.bo[buffer].filetype = "skills_ls"
  vim.bo[buffer].syntax = "markdown"
  return buffer
end

---@param buffer integer
function M.without_modelines(buffer)
  if not vim.api.nvim_buf_is_loaded(buffer) then
    vim.api.nvim_create_autocmd("BufReadPre", {
      buffer = buffer,
      once = true,
      command = "setlocal nomodeline",
    })
  end
end

---Edits a skill's file, without running its modelines.
---@param path string
function M.open(path)
  local buffer = vim.fn.bufadd(path)
  M.without_modelines(buffer)
  vim.bo[buffer].buflisted = true
  if vim.bo.filetype == "skills_ls" then
    vim.cmd.bwipeout()
  end
  vim.cmd.buffer({ buffer, mods = { confirm = true } })
end

return M
