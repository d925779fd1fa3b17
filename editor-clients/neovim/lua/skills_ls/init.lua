-- The public API. `:help skills-ls-api` describes it; every other module is private.

local M = {}

---@class skills_ls.Options
---@field cmd? string[] The server's program and arguments.
---@field settings? table The server's settings.
---@field eval? { model: string, base_url: string? } The model that trigger tests ask.

---@class skills_ls.Error
---@field message string
---@field code? integer The JSON-RPC code, if the server answered.

---@alias skills_ls.Callback fun(err: skills_ls.Error?, result: table?)

---@param options? skills_ls.Options
function M.setup(options)
  options = options or {}
  for key in pairs(options) do
    if key ~= "cmd" and key ~= "settings" and key ~= "eval" then
      error(("skills-ls: unknown option `%s`; use `cmd`, `settings` or `eval`"):format(key), 2)
    end
  end
  vim.validate("cmd", options.cmd, vim.islist, true, "a list of strings")
  vim.validate("settings", options.settings, "table", true)
  vim.validate("eval", options.eval, "table", true)
  if options.eval then
    require("skills_ls.review").eval_options = options.eval
  end

  local settings = options.settings and { skillsLs = options.settings }
  vim.lsp.config("skills_ls", { cmd = options.cmd, settings = settings })
  if settings then
    for _, client in ipairs(vim.lsp.get_clients({ name = "skills_ls" })) do
      client.settings = vim.lsp.config.skills_ls.settings
      client:notify("workspace/didChangeConfiguration", { settings = client.settings })
    end
  end
  -- A plugin manager may have added this folder too late for Neovim to load it.
  vim.cmd.runtime("plugin/skills_ls.lua")
  vim.lsp.enable("skills_ls")
end

---@param name string
---@return fun(params: table|skills_ls.Callback|nil, callback: skills_ls.Callback?)
local function operation(name)
  return function(params, callback)
    if callback == nil and vim.is_callable(params) then
      params, callback = nil, params
    end
    vim.validate("params", params, "table", true)
    vim.validate("callback", callback, "callable")
    require("skills_ls.server").request(name, params or {}, callback)
  end
end

M.list = operation("list")
M.catalog = operation("catalog")
M.search = operation("search")
M.conversation = operation("conversation")
M.tools = operation("tools")
M.call = operation("call")
M.authorize = operation("authorize")
M.tool = operation("tool")
M.activate = operation("activate")
M.read_resource = operation("readResource")
M.inspect_context = operation("inspectContext")
M.compat = operation("compat")
M.status = operation("status")
M.link = operation("link")
M.disable = operation("disable")
M.enable = operation("enable")
M.preview = operation("preview")
M.audit = operation("audit")
M.trigger_tests = operation("triggerTests")
M.check = operation("check")

return M
