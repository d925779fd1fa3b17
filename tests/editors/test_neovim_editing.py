"""Writing a skill in Neovim, with its default keys."""

import codecs
import re

import pytest

from tests.support.trees import add_skill, skill, write

RENAMED = ".agents/skills/minutes"


def test_a_diagnostic_is_at_its_column_and_a_quick_fix_clears_it(start, project):
    before = "description: 회의록 😀 정리. Fixes bug"
    file = add_skill(project, "notes", "회의록 😀 정리. Fixes bug #123 and more.")
    nvim = start(project, file)

    found = nvim.until(lambda: nvim.diagnostics().get("value-cut-by-comment"))
    assert (found["source"], found["lnum"]) == ("skills-ls", 2)
    assert found["col"] == len(f"{before} ".encode())

    nvim.type("3Ggra")
    nvim.choose("uote")
    nvim.until(lambda: not nvim.diagnostics())
    assert '"회의록 😀 정리. Fixes bug #123 and more."' in nvim.text()


def test_typing_brings_a_diagnostic(start, project):
    nvim = start(project)
    nvim.edit(add_skill(project, "notes"))
    nvim.type("3Goallowed_tools: Read<Esc>")
    assert nvim.until(lambda: nvim.diagnostics().get("field-misspelt"))["lnum"] == 3


def test_completion_and_hover(start, project):
    nvim = start(project)
    nvim.edit(add_skill(project, "notes", "회의록 😀 정리를 요청받으면 사용하세요."))

    nvim.command("set completeopt=menuone,noinsert")
    nvim.type("3Goallowed-t<C-x><C-o>")
    nvim.until(lambda: nvim.lua("return vim.fn.pumvisible() == 1"))
    offered = [item["abbr"] for item in nvim.lua("return vim.fn.complete_info().items")]
    nvim.type("<Down>" * offered.index("allowed-tools") + "<C-y><Esc>")
    nvim.until(lambda: "\nallowed-tools:" in nvim.text())

    nvim.type("3G0K")
    hover = nvim.until(
        lambda: nvim.lua(
            "local window = vim.b.lsp_floating_preview;"
            " return window and vim.fn.getbufline(vim.fn.winbufnr(window), 1, '$')"
        )
    )
    assert "회의록 😀 정리" in "\n".join(hover)


def rename(nvim, name):
    nvim.type("2G$grn")
    nvim.answer(name)


@pytest.mark.parametrize("place", ["project", "linked project", "home"])
def test_rename_moves_the_folder_and_its_buffers(start, project, home, place):
    base = opened = home if place == "home" else project
    if place == "linked project":
        (opened := project.with_name("link")).symlink_to(project)
    file = add_skill(base, "notes", body="See [the form](form.md).\n")
    write(file.parent, {"form.md": "A form.\n"})
    other = add_skill(base, "other", body="먼저 😀 /notes 를 실행.\n")
    nvim = start(opened, ".agents/skills/notes/form.md")
    nvim.edit(opened / file.relative_to(base))

    rename(nvim, "minutes")
    nvim.until(lambda: nvim.name() == str(base / RENAMED / "SKILL.md"))
    nvim.command("wall")
    assert not file.parent.exists()
    assert "name: minutes\n" in (base / RENAMED / "SKILL.md").read_text("utf-8")
    assert "먼저 😀 /minutes 를" in other.read_text("utf-8")
    listed = nvim.lua(
        "return vim.tbl_map(function(b) return b.name end, vim.fn.getbufinfo({ buflisted = 1 }))"
    )
    assert set(listed) == {str(other), *(str(base / RENAMED / n) for n in ("SKILL.md", "form.md"))}

    nvim.type("3Goallowed_tools: Read<Esc>")
    nvim.until(lambda: list(nvim.diagnostics()) == ["field-misspelt"])


def test_rename_edits_unsaved_files_as_they_stand(start, project):
    file = add_skill(project, "notes")
    write(project, {"AGENTS.md": "Run /notes first.\n"})
    nvim = start(project, "AGENTS.md")
    nvim.command("call append(0, 'A new first line, not yet saved.')")
    nvim.edit(file)
    for name in ("memo", "minutes"):
        rename(nvim, name)
        nvim.until(lambda name=name: nvim.name().endswith(f"/{name}/SKILL.md"))
        expected = f"A new first line, not yet saved.\nRun /{name} first."
        assert nvim.text(project / "AGENTS.md") == expected
        nvim.until(lambda: [s["location"] for s in nvim.call("list")["skills"]] == [nvim.name()])


def test_rename_refuses_a_collision(start, project):
    file = add_skill(project, "notes")
    add_skill(project, "minutes")
    nvim = start(project)
    nvim.edit(file)
    rename(nvim, "minutes")
    nvim.notice("minutes")
    assert nvim.name() == str(file)
    assert nvim.text() == skill("notes").strip()


def test_the_byte_order_mark_goes_with_the_next_write(start, project):
    file = add_skill(project, "notes")
    file.write_bytes(codecs.BOM_UTF8 + (clean := file.read_bytes()))
    nvim = start(project, file)
    nvim.until(lambda: "byte-order-mark" in nvim.diagnostics())
    nvim.type("gra")
    nvim.choose("Remove")
    nvim.notice(":write")
    assert file.read_bytes().startswith(codecs.BOM_UTF8)

    nvim.command("write")
    assert file.read_bytes() == clean
    nvim.until(lambda: not nvim.diagnostics())


@pytest.mark.parametrize("name", ["skill.md", "SKILL.MD"])
def test_a_file_name_in_another_case_is_fixed(start, project, name):
    folder = write(project / ".agents/skills/notes", {name: skill("notes")})
    nvim = start(project, folder / name)
    nvim.until(lambda: "file-name-case" in nvim.diagnostics())
    nvim.type("gra")
    nvim.choose("SKILL.md")
    nvim.until(lambda: nvim.name() == str(folder / "SKILL.md") and not nvim.diagnostics())
    assert [file.name for file in folder.iterdir()] == ["SKILL.md"]


def run_lens(nvim, title):
    nvim.lua(
        "local lens = vim.lsp.codelens;"
        " if lens.enable then lens.enable() else lens.refresh({ bufnr = 0 }) end"
    )
    has_lenses = (
        "local lens = vim.lsp.codelens; return #lens.get(lens.enable and { bufnr = 0 } or 0) > 0"
    )
    nvim.until(lambda: nvim.lua(has_lenses))
    nvim.lua("vim.lsp.codelens.run()")
    nvim.choose(title)


def test_the_audit_lens_asks_the_server_of_its_own_project(start, project, tmp_path):
    elsewhere = write(tmp_path / "elsewhere", {"notes.txt": ""})
    nvim = start(elsewhere)
    nvim.edit(add_skill(project, "deploy", None, "allowed-tools: Bash"))
    run_lens(nvim, "What it can do")
    nvim.until(lambda: nvim.lua("return #vim.fn.getqflist() > 0"))
    assert nvim.roots() == [str(project)]


def test_the_compatibility_lens_opens_the_report(start, project):
    nvim = start(project)
    nvim.edit(add_skill(project, "notes"))
    run_lens(nvim, "oads")
    report = nvim.report("compat")
    assert re.search(r"## Its targets\n\n- .*Codex, .*: loads\n", report)
    assert re.search(r"- Claude Code: will not load here\n.*\n +Fix: .*link notes", report)


def test_a_file_far_from_any_skill_starts_no_server(start, project):
    write(project, {"README.md": "# Hello\n", "MYSKILL.md": "# Hello\n"})
    nvim = start(project, "README.md")
    nvim.command("edit MYSKILL.md")
    nvim.command("edit archive://old/SKILL.md")
    nvim.edit(add_skill(project, "notes"))
    assert nvim.roots() == [str(project)]
    assert nvim.lua("return vim.tbl_count(vim.lsp.get_clients()[1].attached_buffers)") == 1


def test_a_skill_outside_any_project_is_checked(start, tmp_path, home):
    file = write(tmp_path, {"notes/SKILL.md": skill("memo")}) / "notes/SKILL.md"
    nvim = start(home, file)
    nvim.until(lambda: "name-mismatch" in nvim.diagnostics())
    assert nvim.roots() == [False]


def test_a_hover_shows_no_escapes(start, project):
    file = add_skill(project, "notes", None, "allowed-tools: Read", body="See my_notes.md.\n")
    write(file.parent, {"my_notes.md": "Notes."})
    nvim = start(project)
    floating = (
        "local window = vim.b.lsp_floating_preview;"
        " return window and vim.api.nvim_win_is_valid(window)"
        " and vim.fn.getbufline(vim.api.nvim_win_get_buf(window), 1)[1] or nil"
    )
    for line, title in ((4, "**`allowed-tools`**"), (6, "**`my_notes.md`**")):
        nvim.edit(file, line, 6)
        nvim.type("K")
        nvim.until(lambda title=title: nvim.lua(floating) == title)


def test_the_preview_lens_opens_beside_the_skill_and_follows_it(start, project):
    nvim = start(project)
    nvim.edit(file := add_skill(project, "notes", "Takes notes.", root=".claude/skills"))
    run_lens(nvim, "Preview")
    preview = "skills-ls://preview"
    nvim.until(lambda: nvim.lua("return vim.fn.bufwinnr(...) == 2", preview))
    assert nvim.name() == str(file) and "- notes: Takes notes." in nvim.text(preview)
    nvim.type("3GA Fast.<Esc>")
    nvim.until(lambda: "- notes: Takes notes. Fast." in nvim.text(preview))
    for number in range(30):
        add_skill(project, f"a{number}", "x" * 1000, root=".claude/skills")
    nvim.until(lambda: "Shown by name only (7)" in nvim.text(preview))
    nvim.command("Skills preview codex")
    nvim.until(lambda: nvim.lua("return vim.fn.getbufline(..., 1)[1]:find('Codex')", preview))
