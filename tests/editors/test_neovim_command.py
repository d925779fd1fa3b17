"""`:Skills`."""

import re

from tests.support.doors import run_json
from tests.support.trees import add_skill, skill, write

CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]")


def test_project_skills_stay_out_until_the_folder_is_trusted(start, project, home):
    add_skill(project, "notes")
    add_skill(home, "mine")
    nvim = start(project)

    nvim.type(":Skills catalog<CR>")
    assert str(project) in nvim.choose("No")["prompt"]
    assert "notes" not in nvim.report("catalog")
    nvim.type("q:Skills activate notes<CR>")
    nvim.notice("is not trusted")
    assert nvim.lua("return #questions") == 0

    nvim.command("Skills trust")
    nvim.choose("Trust")
    nvim.until(lambda: nvim.catalog() == ["mine", "notes"])
    assert "notes" in run_json("catalog", cwd=project)["text"]

    nvim.command("Skills trust revoke")
    nvim.until(lambda: nvim.catalog() == ["mine"])


def test_the_command_goes_on_once_the_folder_is_trusted(start, project):
    add_skill(project, "notes")
    nvim = start(project)
    nvim.command("Skills catalog markdown")
    nvim.choose("Trust")
    expected = nvim.report("catalog")
    assert expected == run_json("catalog", "--format", "markdown", cwd=project)["text"]


def test_the_home_folder_is_never_trusted(start, home):
    nvim = start(home)
    nvim.command("Skills trust")
    nvim.notice("not a project")
    assert nvim.lua("return #questions") == 0


def test_pick_shows_each_status_and_opens_the_file(start, trusted):
    file = add_skill(trusted, "notes", "회의록을 정리합니다.")
    write(trusted, {".agents/skills/broken/SKILL.md": "---\nname: broken\n---\n"})
    nvim = start(trusted)
    nvim.command("Skills")
    rows = sorted(nvim.choose("notes")["rows"])
    assert rows[0].startswith("broken  project  [invalid] ")
    assert rows[1] == "notes   project  회의록을 정리합니다."
    assert nvim.name() == str(file)


def test_search_ranks_all_skills_and_opens_the_choice(start, trusted):
    add_skill(trusted, "notes", "회의록을 정리합니다.")
    add_skill(trusted, "other")
    file = add_skill(trusted, "shelved", "회의 일정을 잡습니다.", root="skills")
    nvim = start(trusted)
    nvim.command("Skills search 회의록 써줘")
    assert nvim.choose("shelved")["rows"] == [
        "notes    project  회의록을 정리합니다.",
        "shelved  library  [library] 회의 일정을 잡습니다.",
    ]
    assert nvim.name() == str(file)
    nvim.command("Skills search zebra")
    nvim.notice("No skill has those words")


def test_a_row_fits_the_screen_and_says_how_to_trust(start, project, home):
    add_skill(home, "english", "Takes notes. " * 70)
    add_skill(home, "korean", "회의록을 정리합니다. " * 70)
    add_skill(project, "notes")
    nvim = start(project)
    nvim.command("set columns=80")
    nvim.command("Skills")
    *long, untrusted = sorted(nvim.question()["rows"])
    assert untrusted.endswith("[untrusted] Run `:Skills trust` to serve it.")
    assert [row[-1] for row in long] == ["…", "…"]
    for row in long:
        assert 70 < nvim.lua("return vim.fn.strwidth(...)", f"999: {row}") < 80


def test_activate_shows_the_payload(start, trusted):
    add_skill(trusted, "notes", body="Summarise $ARGUMENTS now.\n")
    add_skill(trusted, "quiet", None, "user-invocable: false", body="Only for models.\n")
    nvim = start(trusted)
    nvim.command('Skills activate notes "a  b" | c\\d')
    assert 'Summarise "a  b" | c\\d now.' in nvim.report("payload")

    nvim.command("Skills activate")
    nvim.choose("quiet")
    nvim.until(lambda: "Only for models." in nvim.text())
    assert nvim.lua("return vim.fn.winnr('$')") == 2

    nvim.command("Skills activate note")
    nvim.notice("Did you mean notes?")


def test_compat_puts_the_worst_first_with_its_reason(start, project):
    file = add_skill(project, "notes", "`notes` are what it takes.")
    nvim = start(project)
    nvim.command("Skills compat notes")
    report = nvim.report("compat")
    assert ": dropped" in report.splitlines()[6]
    verdicts = run_json("compat", file, cwd=project, status=None)["skills"][0]["assistants"]
    assert verdicts["opencode"]["reasons"][0] in report
    assert verdicts["opencode"]["remedies"][0] in report


def test_new_creates_and_opens_a_skill(start, project):
    nvim = start(project)
    nvim.command("Skills new")
    nvim.answer("notes")
    nvim.answer("--회의록을 정리합니다.")
    nvim.until(lambda: nvim.name() == str(project / ".agents/skills/notes/SKILL.md"))
    assert "--회의록을 정리합니다." in nvim.text()

    nvim.command("Skills new notes Another.")
    nvim.notice("already exists")
    nvim.command("Skills new --help")
    nvim.notice("cannot be a skill's name")


def test_new_refuses_a_name_before_it_asks_for_the_description(start, project):
    add_skill(project, "taken", root=".claude/skills")
    nvim = start(project)
    nvim.command("Skills new")
    refusals = {"Meeting Notes": "`meeting-notes`", "": "needs a name", "taken": "already exists"}
    for name, reason in refusals.items():
        nvim.answer(name)
        assert reason in nvim.question()["prompt"]
    nvim.answer("notes")
    nvim.answer("x" * 1025)
    assert "longer than" in nvim.question()["prompt"]
    nvim.answer("Takes notes.")
    nvim.until(lambda: nvim.name() == str(project / ".agents/skills/notes/SKILL.md"))


def test_completion(start, trusted):
    add_skill(trusted, "notes")
    add_skill(trusted, "memo")
    nvim = start(trusted)

    def complete(line):
        return nvim.lua("return vim.fn.getcompletion(..., 'cmdline')", line)

    assert complete("Skills ") == [
        "activate",
        "audit",
        "catalog",
        "compat",
        "eval",
        "new",
        "pick",
        "preview",
        "search",
        "status",
        "trust",
    ]
    assert complete("silent Skills c") == ["catalog", "compat"]
    assert complete("Skills catalog m") == ["markdown"]
    nvim.until(lambda: complete("Skills activate ") == ["memo", "notes"])
    assert complete("Skills activate notes ") == []
    nvim.command("Skills frobnicate")
    nvim.notice("Use one of activate, audit")


def test_skill_text_stays_text(start, trusted):
    body = "Red \x1b[31m, \x9b and \u202e.\n\nvim: set shiftwidth=13 :\n"
    text = skill("notes", '"Red \\e[31m,\\nand \\u202e more."', body=body)
    file = write(trusted, {".agents/skills/a%#b $HOME/SKILL.md": text}).glob(".agents/*/*/*.md")
    nvim = start(trusted)

    nvim.command("Skills activate notes")
    assert not CONTROL.search(report := nvim.report("payload"))
    assert "vim: set shiftwidth=13" in report
    nvim.command("doautocmd BufEnter")
    assert nvim.lua("return vim.bo.shiftwidth") != 13

    nvim.command("Skills pick")
    [row] = nvim.choose("notes")["rows"]
    assert not CONTROL.search(row)
    assert "\n" not in row
    assert nvim.name() == str(next(file))
    assert nvim.lua("return vim.bo.shiftwidth") != 13
