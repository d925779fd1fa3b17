"""Manifests, commands, agents and bundled files in Neovim."""

import pytest

from tests.support.trees import add_skill, write

MANIFEST = ".claude-plugin/plugin.json"
PARTS = {
    MANIFEST: '{\n"name": "forms", "commands": "./prompts"\n}\n',
    "prompts/sign.md": "Sign it.\n",
    "agents/clerk.md": "---\nname: clerk\ndescription: Files forms.\n---\n",
    "hooks/hooks.json": '{"hooks": {}}\n',
    "skills/pdf/references/guide.md": "See [more](gone.md).\n",
    "skills/pdf/agents/openai.yaml": "policy: {}\n",
    "skills/pdf/scripts/fill.py": "print(1)\n",
    "skills/pdf/fields.unheard-of": "a\n",
    ".claude/commands/go.md": "Go.\n",
}
UNRELATED = {
    "README.md": "# Forms\n",
    "package.json": "{}\n",
    "ci.yaml": "a: 1\n",
    "docs/agents/intro.md": "# Agents\n",
    "docs/skills/intro.md": "# Skills\n",
}


@pytest.fixture
def plugin(project):
    add_skill(project, "pdf", root="skills", body="Read [the guide](references/guide.md).\n")
    return write(project, PARTS | UNRELATED)


def test_it_attaches_to_every_part_of_a_plugin_and_to_nothing_else(start, plugin):
    nvim = start(plugin)
    for file in UNRELATED:
        nvim.command(f"edit {file}")
    for file in PARTS:
        nvim.edit(plugin / file)
    assert nvim.roots() == [str(plugin)]
    attached = nvim.lua(
        "local buffers = vim.tbl_keys(vim.lsp.get_clients()[1].attached_buffers);"
        " return vim.tbl_map(vim.api.nvim_buf_get_name, buffers)"
    )
    assert sorted(attached) == sorted(str(plugin / file) for file in PARTS)


def test_completion_in_a_manifest(start, plugin):
    nvim = start(plugin)
    nvim.edit(plugin / MANIFEST)
    nvim.command("set completeopt=menuone,noinsert")
    nvim.type("o<C-x><C-o>")
    nvim.until(lambda: nvim.lua("return vim.fn.pumvisible() == 1"))
    offered = [item["abbr"] for item in nvim.lua("return vim.fn.complete_info().items")]
    nvim.type("<Down>" * offered.index("version") + "<C-y><Esc>")
    nvim.until(lambda: '"version":' in nvim.text())


def test_a_finding_in_a_reference_file_follows_the_typing(start, plugin):
    nvim = start(plugin)
    nvim.edit(plugin / "skills/pdf/references/guide.md")
    nvim.until(lambda: nvim.diagnostics().get("file-not-found"))
    nvim.type("ccNothing more.<Esc>")
    nvim.until(lambda: not nvim.diagnostics())


def test_a_script_leaves_renaming_and_formatting_to_its_own_server(start, plugin):
    nvim = start(plugin)
    nvim.edit(plugin / "skills/pdf/scripts/fill.py")
    offering = "return #vim.lsp.get_clients({ bufnr = 0, method = 'textDocument/' .. ... })"
    assert [nvim.lua(offering, each) for each in ("rename", "formatting", "hover")] == [0, 0, 1]
    assert nvim.lua("return { vim.bo.filetype, vim.bo.formatexpr }") == ["python", ""]
