-- Asking for trust. `skills-ls trust` keeps the record, which every client shares.

local program = require("skills_ls.program")
local project = require("skills_ls.project")
local review = require("skills_ls.review")
local skills = require("skills_ls")
local ui = require("skills_ls.ui")

local M = {}

local CATCH_UP_POLLS, POLL_MILLISECONDS = 100, 100

---@type table<string, true>
local asked = {}

---@param listed table[]
---@return boolean
function M.hides_any(listed)
  return vim.iter(listed):any(function(skill)
    return skill.status == "untrusted"
  end)
end

---A running server takes a moment to notice the record.
local function list_when_served(folder, polls, use)
  skills.list(
    { folder = folder },
    ui.or_complain(function(result)
      if polls == 0 or not M.hides_any(result.skills) then
        return use(result.skills)
      end
      vim.defer_fn(function()
        list_when_served(folder, polls - 1, use)
      end, POLL_MILLISECONDS)
    end)
  )
end

local function confirm(folder, on_trusted, on_refused)
  local question = ("Trust %s? Its skills will instruct your assistants."):format(folder)
  ui.confirm(question, "Trust", function(agreed)
    if not agreed then
      return on_refused()
    end
    program.run(
      { "trust", folder },
      ui.or_complain(function(output)
        on_trusted(output:match("[^\n]*")) -- the rest is the list that the user has seen
      end)
    )
  end)
end

---What the project's skills can do is in the quickfix list while the user decides.
local function ask(folder, on_trusted, on_refused)
  asked[folder] = true
  review.audit_untrusted(folder, function()
    confirm(folder, on_trusted, on_refused)
  end)
end

---Lists the skills, first offering to trust the project if that hides any and we have not asked yet.
---@param folder string
---@param use fun(skills: table[])
function M.offer(folder, use)
  skills.list(
    { folder = folder },
    ui.or_complain(function(result)
      if asked[folder] or not project.of_folder(folder) or not M.hides_any(result.skills) then
        return use(result.skills)
      end
      ask(folder, function()
        list_when_served(folder, CATCH_UP_POLLS, use)
      end, function()
        use(result.skills)
      end)
    end)
  )
end

---@param folder string
function M.grant(folder)
  if not project.of_folder(folder) then
    return ui.complain("This is not a project. Your own skills need no trust.")
  end
  ask(folder, ui.say, function() end)
end

---@param folder string
function M.revoke(folder)
  asked[folder] = true
  program.run({ "trust", "--revoke", folder }, ui.or_complain(ui.say))
end

return M
