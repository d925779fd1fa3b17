-- `:checkhealth skills_ls`.

local program = require("skills_ls.program")
local project = require("skills_ls.project")
local server = require("skills_ls.server")
local ui = require("skills_ls.ui")

local health = vim.health

local M = {}

local PATIENCE_SECONDS = 35

local function check_skills(listed)
  local active = 0
  local untrusted = 0
  for _, skill in ipairs(listed.skills) do
    if skill.status == "active" then
      active = active + 1
    elseif skill.status == "untrusted" then
      untrusted = untrusted + 1
    elseif skill.status == "invalid" then
      health.warn(ui.one_line(("%s does not load. %s"):format(skill.location, skill.reason)))
    end
  end
  health.ok(("Skills served: %d of %d"):format(active, #listed.skills))
  if untrusted > 0 then
    health.warn(("Skills held back for want of trust: %d"):format(untrusted), "Run `:Skills trust`")
  end
  for _, warning in ipairs(listed.warnings) do
    health.warn(ui.one_line(warning))
  end
end

function M.check()
  health.start("Server")
  if vim.fn.has("nvim-0.11") == 0 then
    return health.error("Neovim 0.11 or newer is needed")
  end
  local problem = program.problem()
  if problem then
    local advice = "In %s, run: python3 -m venv .venv && .venv/bin/pip install -e ."
    return health.error(problem, advice:format(program.clone()))
  end
  health.info("Command: " .. vim.inspect(vim.lsp.config.skills_ls.cmd))

  local err, listed = server.request_and_wait("list", {}, PATIENCE_SECONDS)
  if err then
    return health.error(ui.one_line(err.message), "Read " .. vim.lsp.log.get_filename())
  end
  for _, client in ipairs(vim.lsp.get_clients({ name = "skills_ls" })) do
    local version = vim.tbl_get(client, "server_info", "version")
    health.ok(
      ui.one_line(("skills-ls %s serves %s"):format(version, client.root_dir or "your own skills"))
    )
  end

  health.start(ui.one_line("Skills in " .. (project.of_folder() or "no project")))
  check_skills(listed)
end

return M
