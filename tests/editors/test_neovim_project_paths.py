"""A project's paths, in Neovim."""

from tests.support.trees import add_skill, write

# What a file manager, such as oil.nvim, does before it moves a file.
ANNOUNCE_MOVE = """
local old, new = ...
local client = vim.lsp.get_clients({ name = 'skills_ls' })[1]
local files = { { oldUri = vim.uri_from_fname(old), newUri = vim.uri_from_fname(new) } }
local reply = client:request_sync('workspace/willRenameFiles', { files = files }, 20000)
vim.lsp.util.apply_workspace_edit(reply.result, client.offset_encoding)
vim.lsp.util.rename(old, new)
"""


def test_a_path_completes_opens_and_follows_its_file(start, project):
    source = write(project, {"src/count.py": "total = 1\n"}) / "src/count.py"
    file = add_skill(project, "stock")
    nvim = start(project)
    nvim.edit(file)
    nvim.command("set completeopt=menuone,noinsert")
    nvim.type("GoRead `src/co<C-x><C-o>")
    nvim.until(lambda: nvim.lua("return vim.fn.pumvisible() == 1"))
    nvim.type("<C-y>`<Esc>")
    nvim.until(lambda: "Read `src/count.py`" in nvim.text())

    nvim.type(":write<CR>Fc<C-]>")
    nvim.until(lambda: nvim.name() == str(source))

    nvim.lua(ANNOUNCE_MOVE, str(source), str(source.with_name("tally.py")))
    assert "Read `src/tally.py`" in nvim.text(file)
