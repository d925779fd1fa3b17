-- Which folder a server gets as its workspace. Each project has a server of its own, so that no
-- catalog and no rename reaches into another. `nil` stands for none: the user's skills only.

local M = {}

local function real(path)
  return vim.fs.normalize(vim.uv.fs_realpath(path) or path, { expand_env = false })
end

---A server searches and watches its whole workspace, and these are far too large.
local function unless_home_or_root(folder)
  if folder and folder ~= real(vim.uv.os_homedir()) and folder ~= vim.fs.dirname(folder) then
    return folder
  end
end

local function has_own_skills(folder)
  for name in vim.fs.dir(folder) do
    local function holds(root)
      return vim.fn.isdirectory(vim.fs.joinpath(folder, name, root)) == 1
    end
    if name:find("^%.") and (holds("skills") or holds("commands")) then
      return true
    end
  end
  return false
end

local function enclosing(folder)
  local owner = (folder .. "/"):match("^(.+)/%.[^/]+/skills/")
  local repository = unless_home_or_root(vim.fs.root(folder, ".git"))
  if owner or not repository then
    return owner
  end
  -- The server looks in a workspace's parents, but does not serve the skills of its subfolders.
  while #folder > #repository and not has_own_skills(folder) do
    folder = vim.fs.dirname(folder)
  end
  return folder
end

---@param buffer integer
---@return boolean
function M.is_file(buffer)
  local name = vim.api.nvim_buf_get_name(buffer)
  return vim.bo[buffer].buftype == "" and name ~= "" and not name:find("^%a[%w+.-]+://")
end

---@param buffer integer
---@return boolean
function M.is_skill(buffer)
  return M.is_file(buffer)
    and vim.fs.basename(vim.api.nvim_buf_get_name(buffer)):lower() == "skill.md"
end

---@param folder? string By default, the working directory.
---@return string?
function M.of_folder(folder)
  folder = real(folder or vim.fn.getcwd())
  return unless_home_or_root(enclosing(folder) or folder)
end

---@param file string
---@return string?
function M.of_file(file)
  local folder, working = real(vim.fs.dirname(file)), real(vim.fn.getcwd())
  -- Never the skill's own folder, which a rename would move from under the server.
  local fallback = vim.startswith(folder, working .. "/") and working or nil
  return unless_home_or_root(enclosing(folder) or fallback)
end

---The `folder` for a request that the user makes from the current buffer.
---@return string
function M.current()
  local project
  if M.is_skill(0) then
    project = M.of_file(vim.api.nvim_buf_get_name(0))
  end
  return project or M.of_folder() or real(vim.uv.os_homedir())
end

return M
