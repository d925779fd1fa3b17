-- `:Skills`.

local approval = require("skills_ls.approval")
local compat = require("skills_ls.compat")
local picker = require("skills_ls.picker")
local preview = require("skills_ls.preview")
local program = require("skills_ls.program")
local project = require("skills_ls.project")
local review = require("skills_ls.review")
local server = require("skills_ls.server")
local skills = require("skills_ls")
local status = require("skills_ls.status")
local trust = require("skills_ls.trust")
local ui = require("skills_ls.ui")

local M = {}

local NOT_FOR_USER = 8
local COMPLETION_SECONDS = 3
local SEARCH_RESULTS = 10

local function first_word(text)
  return text:match("^%s*(%S*)%s*(.-)%s*$")
end

local function is_active(skill)
  return skill.status == "active"
end

local function is_skill_file(skill)
  return skill.kind == "skill"
end

local function current_skill_file()
  return project.is_skill(0) and vim.api.nvim_buf_get_name(0) or nil
end

local function names_of(is_wanted)
  return function()
    local _, result =
      server.request_and_wait("list", { folder = project.current() }, COMPLETION_SECONDS)
    local names = {}
    for _, skill in ipairs(vim.tbl_filter(is_wanted, result and result.skills or {})) do
      if skill.name == ui.one_line(skill.name) and not skill.name:find(" ") then
        names[skill.name] = true
      end
    end
    return vim.tbl_keys(names)
  end
end

---The skill of this name; the user chooses if there is no name, or if several have it.
local function find(folder, name, is_wanted, prompt, use)
  skills.list(
    { folder = folder },
    ui.or_complain(function(result)
      local found = vim.tbl_filter(function(skill)
        return is_wanted(skill) and (name == "" or skill.name == name)
      end, result.skills)
      if name == "" or #found > 1 then
        picker.choose(found, prompt, use)
      elseif found[1] then
        use(found[1])
      else
        ui.complain(('There is no skill "%s".'):format(name))
      end
    end)
  )
end

local function any()
  return true
end

local function open(skill)
  ui.open(skill.location)
end

local function show_payload(params)
  approval.request(
    skills.activate,
    params,
    ui.or_complain(function(result)
      if result.success then
        ui.show("payload", result.content)
      elseif result.error and result.error.code == NOT_FOR_USER then
        show_payload(vim.tbl_extend("force", params, { invokedBy = "model" }))
      elseif result.error then
        ui.complain(approval.explain(result))
      end
    end)
  )
end

---@type table<string, { run: fun(folder: string, rest: string), words: (fun(): string[])? }>
local subcommands = {}

subcommands.pick = {
  words = names_of(any),
  run = function(folder, name)
    find(folder, name, any, "Open a skill", open)
  end,
}

subcommands.search = {
  run = function(folder, typed)
    local function search(query)
      skills.search(
        { folder = folder, query = query, limit = SEARCH_RESULTS, all = true },
        ui.or_complain(function(result)
          if #result.skills == 0 then
            return ui.say("No skill has those words.")
          end
          picker.choose(result.skills, "Open a skill", open)
        end)
      )
    end
    if typed ~= "" then
      return search(typed)
    end
    vim.ui.input({ prompt = "Find skills for the task: " }, function(query)
      if query then
        search(query)
      end
    end)
  end,
}

subcommands.catalog = {
  words = function()
    return { "xml", "markdown", "json", "compact" }
  end,
  run = function(folder, format)
    trust.offer(folder, function(listed)
      local params = { folder = folder, format = format ~= "" and format or nil }
      skills.catalog(
        params,
        ui.or_complain(function(result)
          local notes = {}
          if result.text then
            ui.show("catalog", result.text)
          else
            table.insert(notes, "The catalog is empty.")
          end
          if #result.shortened + #result.omitted > 0 then
            local cuts = "The budget shortened %d and left out %d."
            table.insert(notes, cuts:format(#result.shortened, #result.omitted))
          end
          if trust.hides_any(listed) then
            table.insert(notes, "The project's skills stay out until you run `:Skills trust`.")
          end
          if #notes > 0 then
            ui.say(table.concat(notes, " "))
          end
        end)
      )
    end)
  end,
}

subcommands.activate = {
  words = names_of(is_active),
  run = function(folder, rest)
    local name, arguments = first_word(rest)
    trust.offer(folder, function(listed)
      if name ~= "" then
        return show_payload({
          folder = folder,
          name = name,
          arguments = arguments,
          invokedBy = "user",
        })
      end
      picker.choose(vim.tbl_filter(is_active, listed), "Show the payload of", function(skill)
        show_payload({ folder = folder, name = skill.name, invokedBy = "user" })
      end)
    end)
  end,
}

subcommands.compat = {
  words = names_of(is_skill_file),
  run = function(folder, name)
    if name == "" and project.is_skill(0) then
      return compat.show(current_skill_file(), folder)
    end
    find(folder, name, is_skill_file, "Show the compatibility of", function(skill)
      compat.show(skill.location, folder)
    end)
  end,
}

subcommands.status = {
  words = names_of(any),
  run = status.show,
}

subcommands.preview = {
  words = function()
    local request = { folder = project.current() }
    local _, page = server.request_and_wait("previewPage", request, COMPLETION_SECONDS)
    return vim.tbl_map(function(assistant)
      return assistant.id
    end, page and page.assistants or {})
  end,
  run = function(folder, assistant)
    local chosen = assistant ~= "" and assistant or nil
    preview.show(current_skill_file(), folder, chosen)
  end,
}

---A subcommand on the named skill, or else the current one, or else the whole project.
local function on_skills(use)
  return {
    words = names_of(is_skill_file),
    run = function(folder, name)
      if name == "" then
        return use(current_skill_file() or folder, folder)
      end
      find(folder, name, is_skill_file, "Which skill", function(skill)
        use(skill.location, folder)
      end)
    end,
  }
end

subcommands.audit = on_skills(review.audit)
subcommands.eval = on_skills(review.eval)

---Asks until the server has nothing against the answer, which is kept for correction.
local function ask_for_new(request, key, prompt, use)
  vim.ui.input({ prompt = prompt, default = request[key] }, function(answer)
    if not answer then
      return
    end
    request[key] = vim.trim(answer)
    server.request(
      "checkNewSkill",
      request,
      ui.or_complain(function(result)
        if result.problem then
          ask_for_new(request, key, ("%s Try again: "):format(result.problem), use)
        else
          use()
        end
      end)
    )
  end)
end

subcommands.new = {
  run = function(folder, rest)
    local function create(name, description)
      local arguments =
        { "new", "--json", "--workspace", folder, "--description=" .. description, "--", name }
      program.run(
        arguments,
        ui.or_complain(function(output)
          ui.open(vim.json.decode(output).location)
        end)
      )
    end
    if rest ~= "" then
      return create(first_word(rest))
    end
    local request = { folder = folder }
    ask_for_new(request, "name", "Name (lower-case letters, digits and hyphens): ", function()
      ask_for_new(request, "description", "What it does, and when to use it: ", function()
        create(request.name, request.description)
      end)
    end)
  end,
}

subcommands.trust = {
  words = function()
    return { "revoke" }
  end,
  run = function(folder, rest)
    if rest == "" then
      trust.grant(folder)
    elseif rest == "revoke" then
      trust.revoke(folder)
    else
      ui.complain("Use `:Skills trust` or `:Skills trust revoke`.")
    end
  end,
}

local function starting_with(lead, words)
  return vim.fn.sort(vim.tbl_filter(function(word)
    return vim.startswith(word, lead)
  end, words))
end

---@param line string All that follows `:Skills`.
function M.run(line)
  local name, rest = first_word(line)
  local subcommand = subcommands[name == "" and "pick" or name]
  if not subcommand then
    local known = table.concat(starting_with("", vim.tbl_keys(subcommands)), ", ")
    return ui.complain(("There is no `:Skills %s`. Use one of %s."):format(name, known))
  end
  subcommand.run(project.current(), rest)
end

---@param lead string The word under the cursor.
---@param line string The command line up to the cursor.
---@return string[]
function M.complete(lead, line)
  local before = line:sub(1, #line - #lead)
  -- The command may follow a modifier, and may be cut short, as in `:silent Sk`.
  local name, rest = first_word(before:match("%f[%a]Sk?i?l?l?s?%s(.*)") or "")
  if name == "" then
    return starting_with(lead, vim.tbl_keys(subcommands))
  end
  local words = rest == "" and subcommands[name] and subcommands[name].words
  return words and starting_with(lead, words()) or {}
end

return M
