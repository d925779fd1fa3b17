"""Installing the plugin: finding the server, `:checkhealth` and the help."""

import os
import re
import shlex
import shutil

import pytest

from tests.editors.neovim import PLUGIN
from tests.support.doors import COMMAND
from tests.support.needs import not_on_windows
from tests.support.trees import add_skill, write


@pytest.fixture
def clone(tmp_path):
    shutil.copytree(PLUGIN, tmp_path / "clone/editor-clients/neovim")
    return tmp_path / "clone"


@pytest.fixture
def start_bare(start, clone, tmp_path):
    """With no `setup()`, and nothing on PATH but what the test puts in `bin`."""
    env = {**os.environ, "PATH": str(tmp_path / "bin")}
    return lambda *args: start(*args, cmd=None, plugin=clone / "editor-clients/neovim", env=env)


def health(nvim):
    nvim.command("checkhealth skills_ls")
    nvim.until(lambda: "Server ~" in nvim.text())
    return nvim.text()


@not_on_windows("runs no shell script")
@pytest.mark.parametrize("folder", ["bin", "clone/.venv/bin"])
def test_the_runtime_path_is_enough(start_bare, project, tmp_path, folder):
    write(tmp_path / folder, {"skills-ls": f'#!/bin/sh\nexec {shlex.join(COMMAND)} "$@"\n'})
    (tmp_path / folder / "skills-ls").chmod(0o755)
    nvim = start_bare(project, add_skill(project, "notes", "Use when: asked for notes."))
    nvim.until(lambda: "unquoted-value" in nvim.diagnostics())
    assert nvim.lua("return notices") == []


def test_a_missing_server_is_explained(start_bare, project):
    write(project, {"README.md": "# Hello\n"})
    nvim = start_bare(project, "README.md")
    assert nvim.lua("return notices") == []
    nvim.lua("vim.cmd.edit(vim.fn.fnameescape(...))", str(add_skill(project, "notes")))
    nvim.notice(":help skills-ls-install")
    nvim.start_call("list", {})
    assert "not found" in nvim.reply()["err"]["message"]
    assert "ERROR `skills-ls` was not found" in health(nvim)


def test_checkhealth_reports_the_server_and_trust(start, project):
    add_skill(project, "notes")
    report = health(start(project))
    assert f"serves {project}" in report
    assert "Skills served: 0 of 1" in report
    assert ":Skills trust" in report
    assert "ERROR" not in report


def test_setup_names_an_unknown_option(start, project):
    code = "return select(2, pcall(require('skills_ls').setup, { targets = {} }))"
    assert "`targets`" in start(project).lua(code)


def test_the_help_is_current(start, project, clone):
    nvim = start(project)
    folder = clone / "editor-clients/neovim/doc"
    nvim.lua("vim.cmd.helptags(vim.fn.fnameescape(...))", str(folder))
    assert (folder / "tags").read_text("utf-8") == (PLUGIN / "doc/tags").read_text("utf-8")

    functions = nvim.lua("return vim.tbl_keys(require('skills_ls'))")
    subcommands = nvim.lua("return vim.fn.getcompletion('Skills ', 'cmdline')")
    links = re.findall(r"\|(\S+)\|", (folder / "skills-ls.txt").read_text("utf-8"))
    tags = [*(f"skills_ls.{f}()" for f in functions), *(f":Skills-{s}" for s in subcommands)]
    nvim.command("help skills-ls")
    for tag in [*tags, *links]:
        assert tag in nvim.lua("return vim.fn.getcompletion(..., 'help')", tag)
