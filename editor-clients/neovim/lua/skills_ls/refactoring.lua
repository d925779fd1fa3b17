-- Edits that span files. Neovim undoes one buffer at a time and never a move, so an undo or a redo
-- in the buffer where the edit began is passed on to the rest.

local ui = require("skills_ls.ui")

local M = {}

---The server's limit for a file.
local MOST_BYTES = 4 * 1024 * 1024

---For each buffer, the edits that began there, oldest first.
local histories = {}

---What the loaded files hold. Even an unmodified one may differ from the disk.
---@param suffixes string[]
function M.held_files(suffixes)
  local files = {}
  for _, info in ipairs(vim.fn.getbufinfo({ bufloaded = 1 })) do
    local buffer, suffix = info.bufnr, info.name:lower():match("%.%w+$")
    local is_wanted = vim.bo[buffer].buftype == "" and vim.list_contains(suffixes, suffix)
    if is_wanted and vim.api.nvim_buf_get_offset(buffer, info.linecount) <= MOST_BYTES then
      local lines = vim.api.nvim_buf_get_lines(buffer, 0, -1, true)
      local text = table.concat(lines, "\n") .. "\n"
      table.insert(files, { uri = vim.uri_from_bufnr(buffer), text = text })
    end
  end
  return files
end

local function undo_state(buffer)
  return vim.fn.undotree(buffer).seq_cur
end

local function run_in(buffer, command)
  vim.api.nvim_buf_call(buffer, function()
    vim.cmd(command)
  end)
end

---Ends the buffer's current undo step, and returns its number.
local function close_undo_step(buffer)
  run_in(buffer, "let &l:undolevels = &l:undolevels")
  return undo_state(buffer)
end

---Those on the way to a file, the innermost first.
local function missing_folders(file)
  local is_missing = function(folder)
    return not vim.uv.fs_stat(folder)
  end
  return vim.iter(vim.fs.parents(file)):filter(is_missing):totable()
end

local function remove_if_empty(folders)
  for _, folder in ipairs(folders) do
    vim.uv.fs_rmdir(folder)
  end
end

local function create(file)
  vim.fn.mkdir(vim.fs.dirname(file.path), "p")
  local handle = assert(vim.uv.fs_open(file.path, "wx", tonumber("666", 8)))
  assert(vim.uv.fs_write(handle, file.text))
  vim.uv.fs_close(handle)
end

---A new file goes only once its text is on disk again, in the file that it came from.
local function remove_undone_files(record)
  if record.side == "after" or vim.bo[record.origin].modified then
    return
  end
  for _, file in ipairs(record.created) do
    local buffer = vim.fn.bufexists(file.path) == 1 and vim.uri_to_bufnr(file.uri)
    local is_edited = buffer and vim.bo[buffer].modified
    if not is_edited and vim.uv.fs_stat(file.path) and vim.fn.readblob(file.path) == file.text then
      vim.fn.delete(file.path)
      remove_if_empty(file.new_folders)
    end
  end
end

local function undo_or_redo_buffer(buffer, states, from, to)
  local state = vim.api.nvim_buf_is_loaded(buffer) and undo_state(buffer)
  if state == states[from] then
    run_in(buffer, "silent undo " .. states[to])
  elseif state ~= states[to] then
    local name = vim.fn.fnamemodify(states.name, ":~:.")
    ui.complain(name .. " has changed since, so it stays as it is.")
  end
end

---Takes the other buffers and the files from one side of an edit to the other.
local function undo_or_redo(record, from, to)
  record.side = to
  for buffer, states in pairs(record.buffers) do
    if buffer ~= record.origin then
      undo_or_redo_buffer(buffer, states, from, to)
    end
  end
  for _, move in ipairs(record.moves) do
    vim.lsp.util.rename(move[from], move[to])
    remove_if_empty(move.new_folders)
  end
  for _, file in ipairs(record.created) do
    if to == "after" and not vim.uv.fs_stat(file.path) then
      create(file)
    end
  end
  remove_undone_files(record)
end

local function follow_undo(origin)
  local state, records = undo_state(origin), histories[origin]
  for record in vim.iter(records):rev() do
    if record.side == "after" and state < record.buffers[origin].after then
      undo_or_redo(record, "after", "before")
    end
  end
  for _, record in ipairs(records) do
    if record.side == "before" and state == record.buffers[origin].after then
      undo_or_redo(record, "before", "after")
    end
  end
end

local function remember(record)
  local origin = record.origin
  if not histories[origin] then
    histories[origin] = {}
    vim.api.nvim_create_autocmd("TextChanged", {
      desc = "Undo or redo the rest of a refactoring",
      buffer = origin,
      nested = true,
      callback = function()
        follow_undo(origin)
      end,
    })
    vim.api.nvim_create_autocmd("BufWritePost", {
      desc = "Remove the files of a refactoring that was undone",
      buffer = origin,
      callback = function()
        follow_undo(origin) -- TextChanged waits while keys are pending
        vim.iter(histories[origin]):each(remove_undone_files)
      end,
    })
    -- Unloading a buffer ends its undo history.
    vim.api.nvim_create_autocmd("BufUnload", {
      buffer = origin,
      callback = function()
        histories[origin] = {}
      end,
    })
  end
  table.insert(histories[origin], record)
end

---@param edit lsp.WorkspaceEdit
---@param context { bufnr: integer, client_id: integer }
---@param more? { newFiles: { uri: string, text: string }[], notices: string[] }
function M.apply(edit, context, more)
  more = more or { newFiles = {}, notices = {} }
  local record = { origin = context.bufnr, side = "after", buffers = {}, moves = {}, created = {} }
  for _, change in ipairs(edit.documentChanges or {}) do
    if change.kind == "rename" then
      local old, new = vim.uri_to_fname(change.oldUri), vim.uri_to_fname(change.newUri)
      table.insert(record.moves, { before = old, after = new, new_folders = missing_folders(new) })
    else
      local buffer = vim.uri_to_bufnr(change.textDocument.uri)
      vim.fn.bufload(buffer)
      local name = vim.api.nvim_buf_get_name(buffer)
      record.buffers[buffer] = { name = name, before = close_undo_step(buffer) }
    end
  end

  for _, file in ipairs(more.newFiles) do
    file.path = vim.uri_to_fname(file.uri)
    file.new_folders = missing_folders(file.path)
    create(file)
    table.insert(record.created, file)
  end

  local client = assert(vim.lsp.get_client_by_id(context.client_id))
  vim.lsp.util.apply_workspace_edit(edit, client.offset_encoding)

  for buffer, states in pairs(record.buffers) do
    states.after = close_undo_step(buffer)
  end
  vim.iter(more.notices):each(ui.complain)
  local own = record.buffers[record.origin]
  if own and own.after ~= own.before then
    remember(record)
  end
end

return M
