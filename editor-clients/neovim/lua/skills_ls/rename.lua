-- A rename also edits files such as AGENTS.md, to which the server is not attached. It would plan
-- on their saved text, and Neovim would apply the edits to the unsaved one.

local M = {}

local RENAME = "textDocument/rename"

local function unseen_drafts(client)
  local drafts = {}
  for _, info in ipairs(vim.fn.getbufinfo({ bufmodified = 1 })) do
    local buffer = info.bufnr
    local is_markdown_file = vim.bo[buffer].buftype == "" and info.name:lower():find("%.md$")
    if is_markdown_file and not client.attached_buffers[buffer] then
      table.insert(drafts, {
        uri = vim.uri_from_bufnr(buffer),
        languageId = "markdown",
        version = 0,
        text = table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), "\n") .. "\n",
      })
    end
  end
  return drafts
end

---If there are such drafts, shows them to the server and asks again.
---@type lsp.Handler
function M.on_result(err, result, context)
  local client = vim.lsp.get_client_by_id(context.client_id)
  local drafts = client and not err and unseen_drafts(client) or {}
  if #drafts == 0 then
    if err then
      return require("skills_ls.ui").complain(err.message)
    end
    return vim.lsp.handlers[RENAME](nil, result, context)
  end
  for _, draft in ipairs(drafts) do
    client:notify("textDocument/didOpen", { textDocument = draft })
  end
  client:request(RENAME, context.params, function(...)
    for _, draft in ipairs(drafts) do
      client:notify("textDocument/didClose", { textDocument = { uri = draft.uri } })
    end
    vim.lsp.handlers[RENAME](...)
  end, context.bufnr)
end

return M
