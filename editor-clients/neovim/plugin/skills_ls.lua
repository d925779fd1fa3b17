if vim.g.loaded_skills_ls then
  return
end
vim.g.loaded_skills_ls = true

if vim.fn.has("nvim-0.11") == 0 then
  vim.notify("skills-ls needs Neovim 0.11 or newer.", vim.log.levels.WARN)
  return
end

vim.api.nvim_create_user_command("Skills", function(command)
  require("skills_ls.command").run(command.args)
end, {
  desc = "Pick, preview, create and trust Agent Skills",
  nargs = "*",
  complete = function(lead, line, column)
    return require("skills_ls.command").complete(lead, line:sub(1, column))
  end,
})

-- Neovim does not take SKILL.MD for Markdown, and the server has something to say about that name.
vim.filetype.add({ pattern = { ["[Ss][Kk][Ii][Ll][Ll]%.[Mm][Dd]"] = "markdown" } })

vim.api.nvim_create_autocmd("FileType", {
  desc = "Say so if skills-ls is missing, which vim.lsp only logs",
  group = vim.api.nvim_create_augroup("skills_ls", {}),
  pattern = "markdown",
  callback = function(event)
    local problem = require("skills_ls.project").is_skill(event.buf)
      and require("skills_ls.program").problem()
    if problem then
      vim.notify_once("skills-ls: " .. problem, vim.log.levels.WARN)
    end
  end,
})

vim.api.nvim_create_autocmd("BufReadPost", {
  desc = "Offer vim.lsp a file with no filetype too, since a skill may bundle one",
  group = "skills_ls",
  callback = vim.schedule_wrap(function(event)
    if vim.api.nvim_buf_is_loaded(event.buf) and vim.bo[event.buf].filetype == "" then
      require("skills_ls.attach").without_filetype(event.buf)
    end
  end),
})

vim.lsp.enable("skills_ls")
