"""Edits that span files, in Neovim."""

import os

from tests.lsp.test_rename import plugin
from tests.support.trees import add_skill, skill, texts, write

SKILLS = ".agents/skills"


def rename(nvim, name, keys="2G$"):
    nvim.type(f"{keys}grn")
    nvim.answer(name)


def stands_in(nvim, file):
    nvim.until(lambda: nvim.name() == str(file))


def test_undo_and_redo_take_the_folder_and_the_mentions_along(start, project):
    file = add_skill(project, "notes")
    write(project, {"AGENTS.md": "Run /notes first.\n"})
    nvim = start(project, "AGENTS.md")
    nvim.command("call append(0, 'Not saved.')")
    nvim.edit(file)
    rename(nvim, "minutes")
    stands_in(nvim, renamed := project / SKILLS / "minutes/SKILL.md")

    nvim.type("u")
    stands_in(nvim, file)
    assert file.read_text() == skill("notes")
    assert not renamed.parent.exists()
    assert nvim.text(project / "AGENTS.md") == "Not saved.\nRun /notes first."

    nvim.type("<C-r>")
    stands_in(nvim, renamed)
    assert nvim.text(project / "AGENTS.md") == "Not saved.\nRun /minutes first."


def test_undo_spares_a_file_that_has_changed_since(start, project):
    file = add_skill(project, "notes")
    write(project, {"AGENTS.md": "Run /notes first.\n"})
    nvim = start(project)
    nvim.edit(file)
    rename(nvim, "minutes")
    stands_in(nvim, project / SKILLS / "minutes/SKILL.md")
    nvim.command("call appendbufline('AGENTS.md', 0, 'Typed later.')")
    nvim.type("u")
    nvim.notice("AGENTS.md has changed since")
    assert nvim.text(project / "AGENTS.md") == "Typed later.\nRun /minutes first."


def test_a_buffer_that_is_behind_the_disk_is_edited_as_it_stands(start, project):
    file = add_skill(project, "notes")
    write(project, {"AGENTS.md": "Run /notes first.\n"})
    nvim = start(project, "AGENTS.md")
    nvim.command("set noautoread")
    nvim.edit(file)
    write(project, {"AGENTS.md": "From elsewhere. Run /notes first.\n"})
    rename(nvim, "minutes")
    stands_in(nvim, project / SKILLS / "minutes/SKILL.md")
    assert nvim.text(project / "AGENTS.md") == "Run /minutes first."


def test_a_second_rename_before_any_save_finds_the_mentions(start, project):
    write(project, {"AGENTS.md": "/deploy, $deploy, Skill(deploy)\n"})
    nvim = start(project)
    nvim.edit(add_skill(project, "deploy"))
    for name in ("shipit", "launch"):
        rename(nvim, name)
        stands_in(nvim, project / SKILLS / name / "SKILL.md")
        nvim.until(lambda: nvim.lua("return #vim.lsp.get_clients({ bufnr = 0 }) > 0"))
    assert nvim.text(project / "AGENTS.md") == "/launch, $launch, Skill(launch)"


def test_a_rename_reaches_across_a_plugin_and_one_undo_takes_it_back(start, project):
    def saved():
        nvim.command("silent wall")
        return {path: text.rstrip() for path, text in texts(project).items() if ".git" not in path}

    def published(name):
        return {path: text.rstrip() for path, text in plugin(name).items()}

    nvim = start(write(project, plugin("a")))
    nvim.edit(project / "p/skills/a/SKILL.md")
    rename(nvim, "z")
    stands_in(nvim, project / "p/skills/z/SKILL.md")
    assert saved() == published("z")
    nvim.type("u")
    stands_in(nvim, project / "p/skills/a/SKILL.md")
    assert saved() == published("a")


def test_a_rename_starts_from_a_tool_rule(start, project):
    add_skill(project, "deploy")
    nvim = start(project)
    nvim.edit(add_skill(project, "notes", None, "allowed-tools: Skill(deploy)"))
    rename(nvim, "ship", keys="4G$h")
    nvim.until(lambda: "Skill(ship)" in nvim.text())
    assert (project / SKILLS / "ship/SKILL.md").is_file()


def test_a_section_moves_to_references_and_one_undo_brings_it_back(start, project):
    steps = "Fill in each field in order, and check the total before you sign the last page of it."
    file = add_skill(project, "notes", body=f"## Forms\n\n{steps}\n")
    moved = file.parent / "references/forms.md"
    nvim = start(project)
    nvim.edit(file)
    nvim.type("5Ggra")
    nvim.choose('Move "Forms"')
    nvim.until(lambda: "(references/forms.md)" in nvim.text() and not nvim.diagnostics())
    assert moved.read_text() == f"# Forms\n\n{steps}\n"
    nvim.type("u")
    nvim.until(lambda: not moved.exists() and nvim.text() + "\n" == file.read_text())
    nvim.type("<C-r>")
    nvim.until(lambda: moved.exists() and moved.read_text() == f"# Forms\n\n{steps}\n")


def test_a_script_that_is_created_from_a_later_mention_can_be_run(start, project):
    file = add_skill(project, "notes", body="Run `scripts/scan.sh`.\n\nRun `scripts/scan.sh -v`.\n")
    nvim = start(project, file)
    nvim.until(lambda: "file-not-found" in nvim.diagnostics())
    nvim.type("Ggra")
    nvim.choose("Create")
    nvim.until(lambda: os.access(file.parent / "scripts/scan.sh", os.X_OK))
    nvim.until(lambda: not nvim.diagnostics())


def test_a_moved_section_stays_on_disk_until_its_undo_is_written(start, project):
    steps = "Fill in each field in order, and check the total before you sign the last page of it."
    file = add_skill(project, "notes", body=f"## Forms\n\n{steps}\n")
    moved = file.parent / "references/forms.md"
    nvim = start(project)
    nvim.edit(file)
    nvim.type("5Ggra")
    nvim.choose('Move "Forms"')
    nvim.until(lambda: "(references/forms.md)" in nvim.text())
    nvim.command("write")
    nvim.type("u")
    nvim.until(lambda: steps in nvim.text())
    nvim.command("doautocmd TextChanged")
    assert steps not in file.read_text()
    assert steps in moved.read_text()
    nvim.command("write")
    assert steps in file.read_text()
    assert not moved.parent.exists()


def test_undo_removes_the_folders_that_a_rename_made(start, project):
    file = add_skill(project, "notes", body="[FAQ](faq.md)\n")
    write(file.parent, {"faq.md": "Answers.\n"})
    nvim = start(project)
    nvim.edit(file)
    rename(nvim, "docs/more/faq.md", keys="5G$h")
    nvim.until((file.parent / "docs/more/faq.md").exists)
    nvim.type("u")
    nvim.until(lambda: (file.parent / "faq.md").exists() and not (file.parent / "docs").exists())


def test_renaming_the_folder_after_a_typed_name_follows_the_mentions(start, project):
    write(project, {"AGENTS.md": "Run /old first.\n"})
    nvim = start(project)
    nvim.edit(add_skill(project, "old"))
    nvim.type("2GAer<Esc>")
    nvim.until(lambda: "name-mismatch" in nvim.diagnostics())
    nvim.type("gra")
    nvim.choose("Rename the folder")
    stands_in(nvim, project / SKILLS / "older/SKILL.md")
    assert nvim.text(project / "AGENTS.md") == "Run /older first."
