---A lens opens a report on its skill, from the server of that skill's project.
local function lens(module, name)
  return function(command)
    require(module)[name](command.arguments[1].location, require("skills_ls.project").current())
  end
end

---@type vim.lsp.Config
return {
  cmd = { require("skills_ls.program").find() },

  root_dir = function(buffer, attach)
    require("skills_ls.attach").decide(buffer, attach)
  end,

  on_init = function(client)
    require("skills_ls.attach").yield_to_other_servers(client)
  end,

  capabilities = { experimental = { skillsLs = { heldFiles = true, applyEdit = true } } },

  handlers = {
    ["skillsLs/heldFiles"] = function(_, params)
      return require("skills_ls.refactoring").held_files(params.suffixes)
    end,
    ["skillsLs/didChangeCatalog"] = function(_, params, context)
      local client = vim.lsp.get_client_by_id(context.client_id)
      vim.api.nvim_exec_autocmds("User", {
        pattern = "SkillsLsCatalogChanged",
        modeline = false,
        data = { revision = params.revision, folder = client and client.root_dir },
      })
    end,
    ["skillsLs/didChangeSkills"] = function()
      vim.api.nvim_exec_autocmds("User", { pattern = "SkillsLsChanged", modeline = false })
    end,
    ["textDocument/rename"] = function(err, edit, context)
      if err then
        require("skills_ls.ui").complain(err.message)
      elseif edit then
        require("skills_ls.refactoring").apply(edit, context)
      end
    end,
  },

  commands = {
    ["skillsLs.applyEdit"] = function(command, context)
      require("skills_ls.refactoring").apply(command.arguments[1], context, command.arguments[2])
    end,
    ["skillsLs.showCompat"] = lens("skills_ls.compat", "show"),
    ["skillsLs.showPreview"] = lens("skills_ls.preview", "show"),
    ["skillsLs.showAudit"] = lens("skills_ls.review", "audit"),
    -- The server would rewrite the file under the buffer, and the next :write would undo that.
    ["skillsLs.removeByteOrderMark"] = function(_, context)
      vim.bo[context.bufnr].bomb = false
      require("skills_ls.ui").say("The byte-order mark goes when you :write.")
    end,
  },
}
