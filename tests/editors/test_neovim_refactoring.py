"""Edits that span files, in Neovim."""

from tests.support.trees import add_skill, skill, write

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
