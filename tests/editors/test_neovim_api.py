"""The Lua API, and how it finds a project's server."""

import sys

from skills_ls.operations.table import OPERATIONS
from tests.support.doors import run, run_json
from tests.support.trees import add_skill, write


def test_every_operation_answers_with_no_file_open(start, trusted):
    file = add_skill(trusted, "notes", body="Summarise $ARGUMENTS with [this](form.md).\n")
    write(file.parent, {"form.md": "양식\n"})
    nvim = start(trusted)
    assert nvim.roots() == []

    assert nvim.call("catalog") == run_json("catalog", cwd=trusted)
    assert [skill["location"] for skill in nvim.call("list")["skills"]] == [str(file)]
    assert nvim.call("tool", provider="mcp")["tool"]["name"] == "activate_skill"
    payload = nvim.call("activate", name="notes", arguments="회의 😀")
    assert "Summarise 회의 😀 with" in payload["content"]
    assert nvim.call("read_resource", name="notes", path="form.md")["text"] == "양식\n"
    context = nvim.call("inspect_context", messages=[payload["content"]])
    assert context["loaded"] == [payload["digest"]]
    assert nvim.call("compat")["skills"][0]["assistants"]["codex"]["verdict"] == "loads"
    assert nvim.call("check") == run_json("check", cwd=trusted)

    functions = nvim.lua("return vim.tbl_keys(require('skills_ls'))")
    assert {name.replace("_", "") for name in functions} == {"setup", *map(str.lower, OPERATIONS)}
    nvim.edit(file)
    assert nvim.roots() == [str(trusted)]


def test_null_is_nil_and_the_parameters_are_optional(start, project):
    nvim = start(project)
    nvim.lua(
        "require('skills_ls').catalog(function(_, result)"
        " table.insert(replies, type(result.text)) end)"
    )
    assert nvim.reply() == "nil"


def test_a_skill_added_on_disk_fires_the_autocommand(start, trusted):
    nvim = start(trusted)
    nvim.lua(
        "vim.api.nvim_create_autocmd('User', { pattern = 'SkillsLsCatalogChanged',"
        " callback = function(event) _G.change = event.data end })"
    )
    assert nvim.catalog() == []
    add_skill(trusted, "notes")
    change = nvim.until(lambda: nvim.lua("return change"))
    assert nvim.catalog() == ["notes"]
    assert change == {"folder": str(trusted), "revision": nvim.call("catalog")["revision"]}


def test_each_project_has_its_own_catalog(start, project, home):
    other = project.with_name("other")
    add_skill(project, "top")
    add_skill(project / "package", "inner")
    add_skill(other, "elsewhere")
    add_skill(home, "mine")
    (project / "src").mkdir()
    run("trust", project.parent, cwd=project)
    nvim = start(project / "src")
    nvim.edit(other / ".agents/skills/elsewhere/SKILL.md")

    assert nvim.catalog() == ["mine", "top"]
    assert nvim.catalog(folder=other.as_uri()) == ["elsewhere", "mine"]
    assert nvim.catalog(folder=str(project / "package")) == ["inner", "mine", "top"]
    nvim.command("cd ~")
    assert nvim.catalog() == ["mine"]
    assert set(nvim.roots()) == {str(project), str(project / "package"), str(other), False}


def test_settings_apply_at_the_start_and_later(start, project):
    add_skill(project, "notes")
    add_skill(project, "memo")
    nvim = start(project, settings={"trustedFolders": [str(project)]})
    assert nvim.catalog() == ["memo", "notes"]
    nvim.lua("require('skills_ls').setup({ settings = { disabled = { 'memo' } } })")
    assert nvim.catalog() == ["notes"]


def test_a_bad_request_gets_an_error(start, project):
    nvim = start(project)
    nvim.start_call("catalog", {"colour": "red"})
    error = nvim.reply()["err"]
    assert error["code"] == -32602
    assert "`colour`" in error["message"]
    nvim.start_call("list", {"folder": str(project / "missing")})
    assert "`folder`" in nvim.reply()["err"]["message"]


def test_a_server_that_ends_fails_the_call(start, project):
    nvim = start(project, cmd=[sys.executable, "-c", "input()"])
    nvim.start_call("list", {})
    assert "stopped" in nvim.reply()["err"]["message"]


def test_a_stopped_server_starts_again(start, trusted):
    add_skill(trusted, "notes")
    nvim = start(trusted)
    assert nvim.catalog() == ["notes"]
    nvim.lua("vim.lsp.get_clients()[1]:stop(true)")
    assert nvim.catalog() == ["notes"]
