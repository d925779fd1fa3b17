-- Runs the Lua that arrives on standard input, a JSON line at a time, in Neovim's main loop.
-- It also plays the part of a picker and a notification plugin, so that a test can read and answer.

_G.notices, _G.questions, _G.replies = {}, {}, {}

vim.notify = function(message)
  table.insert(notices, message)
end

vim.ui.select = function(items, options, on_choice)
  local rows = vim.tbl_map(options.format_item or tostring, items)
  table.insert(questions, {
    shown = { prompt = options.prompt, rows = rows },
    answer = function(index)
      on_choice(items[index], index)
    end,
  })
end

vim.ui.input = function(options, on_confirm)
  table.insert(questions, { shown = { prompt = options.prompt }, answer = on_confirm })
end

local channel
local function serve(line)
  local request = vim.json.decode(line, { luanil = { object = true } })
  local ok, value = xpcall(function()
    return assert(loadstring(request.code))(unpack(request.args))
  end, debug.traceback)
  vim.fn.chansend(channel, vim.json.encode({ ok = ok, value = value }) .. "\n")
end

local partial = ""
channel = vim.fn.stdioopen({
  on_stdin = function(_, lines)
    if #lines == 1 and lines[1] == "" then
      return vim.cmd("qall!")
    end
    lines[1] = partial .. lines[1]
    partial = table.remove(lines)
    for _, line in ipairs(lines) do
      vim.schedule(function()
        serve(line)
      end)
    end
  end,
})
