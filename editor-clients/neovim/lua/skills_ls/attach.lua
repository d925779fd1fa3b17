-- Which buffers the server gets: skills, their bundled files, manifests, commands and agents.

local project = require("skills_ls.project")
local signs = require("skills_ls.signs")

local M = {}

local FOR_SKILLS_ONLY = {
  ["textDocument/codeLens"] = true,
  ["textDocument/documentSymbol"] = true,
  ["textDocument/foldingRange"] = true,
  ["textDocument/references"] = true,
  ["textDocument/rename"] = true,
}

---Whether to start a server and ask it, and with which workspace. It has the last word.
---@return boolean is_near, string? root
local function near_skills(file)
  local may_be_part = file:lower():find("%.md$") or file:find("%.json$")
  for folder in vim.fs.parents(file) do
    local function holds(name)
      return vim.uv.fs_stat(vim.fs.joinpath(folder, name)) ~= nil
    end
    local function holds_all(names)
      return vim.iter(names):all(holds)
    end
    if vim.iter(signs.SKILL_SIGNS):any(holds) then
      return true, project.of_file(vim.fs.joinpath(folder, "SKILL.md"))
    elseif may_be_part and vim.iter(signs.PLUGIN_SIGNS):any(holds_all) then
      return true, project.of_file(file) or project.of_folder(folder)
    end
  end
  for _, place in ipairs(signs.HOST_FOLDERS) do
    local start = file:find("/" .. place .. "/", 1, true)
    if start then
      return true, project.of_folder(file:sub(1, start))
    end
  end
  return false
end

---The `root_dir` of the server's configuration.
---@param buffer integer
---@param attach fun(root: string?)
function M.decide(buffer, attach)
  local file = vim.fs.normalize(vim.api.nvim_buf_get_name(buffer), { expand_env = false })
  if project.is_skill(buffer) then
    return attach(project.of_file(file))
  elseif not project.is_file(buffer) then
    return
  end
  local is_near, root = near_skills(file)
  if is_near then
    local params = { location = file, folder = root or vim.uv.os_homedir() }
    require("skills_ls.server").request("kindOf", params, function(_, result)
      if result and result.kind and vim.api.nvim_buf_is_valid(buffer) then
        attach(root)
      end
    end)
  end
end

---`vim.lsp.enable()` waits for a filetype, which some files never get.
---@param buffer integer
function M.without_filetype(buffer)
  if vim.lsp.is_enabled and vim.lsp.is_enabled("skills_ls") then
    M.decide(buffer, function(root)
      local config = vim.deepcopy(vim.lsp.config.skills_ls)
      config.root_dir = root
      vim.lsp.start(config, { bufnr = buffer })
    end)
  end
end

---In a script or a manifest, rename, folds and the like are left to that language's own server.
---@param client vim.lsp.Client
function M.yield_to_other_servers(client)
  local supports = client.supports_method
  function client.supports_method(self, method, buffer)
    if FOR_SKILLS_ONLY[method] and type(buffer) == "number" and not project.is_skill(buffer) then
      return false
    end
    return supports(self, method, buffer)
  end
end

return M
