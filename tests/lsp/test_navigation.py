"""Definitions, links, symbols, references and rename."""

import unicodedata

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.support.doors import Daemon, ErrorReply
from tests.support.trees import add_skill, skill, texts, write

SKILLS = ".agents/skills"
LOOK_ALIKES = (
    "https://example.com/pdf, docs/pdf, /pdf-tools, /pdf/x, /pdf.js, </pdf>, GET /pdf, `cd /pdf`, "
    "the `/pdf` endpoint, `$pdf = 1`, [x](/pdf), a$pdf, **/pdf globs.\n\n```sh\necho $pdf\n```\n"
)


def workspace(name):
    return {
        f"{SKILLS}/{name}/SKILL.md": skill(name, "Fills.", body="See [it](forms.md), `forms.md`."),
        f"{SKILLS}/{name}/forms.md": "# Forms\n\n## 작성 방법\n\n[Back](SKILL.md)",
        f"{SKILLS}/other/SKILL.md": skill(
            "other",
            None,
            f"allowed-tools: Skill({name}:*) Bash({SKILLS}/{name}/forms.md *)",
            body=f"한😀 /{name}를, ${name}, `/{name} x`, "
            f"[it](../{name}/forms.md#forms).\n{LOOK_ALIKES}",
        ),
        "AGENTS.md": f"Use /{name}. Read `{SKILLS}/{name}/forms.md`.\r\n{LOOK_ALIKES}",
        "docs/CLAUDE.md": f"- **/{name}**",
        "GEMINI.md": f"@{SKILLS}/{name}/SKILL.md, `cd {SKILLS}/{name}`, [x](/{SKILLS}/{name}/), "
        f"$CLAUDE_PROJECT_DIR/{SKILLS}/{name}/SKILL.md.",
        "README.md": f"[The skill](./{SKILLS}/{name}/) is not served at /pdf.",
    }


async def open_pdf(editor, old, new):
    write(editor.project, files := workspace("pdf"))
    await editor.indexed()
    await editor.open(files[f"{SKILLS}/pdf/SKILL.md"].replace(old, new, 1))


async def test_definitions_and_links(editor):
    write(editor.project, workspace("pdf"))
    await editor.indexed()
    for body, target in [
        ("[x](fo‸rms.md#작성-방법)", ("pdf/forms.md", "## 작성 방법")),
        ("Read `{baseDir}/fo‸rms.md`", ("pdf/forms.md", "")),
        ("[x](#‸end)\n\n# End", ("pdf/SKILL.md", "# End")),
        ("Then /ot‸her.", ("other/SKILL.md", "other")),
    ]:
        await editor.open(skill("pdf", body=body))
        [location] = await editor.ask("definition")
        assert editor.located(location) == (f"{SKILLS}/{target[0]}", target[1])
    assert "every request about other" in (await editor.ask("hover")).contents.value

    await editor.open(skill("pdf", body="한😀 [x](fo‸rms.md), gone.md, [y](../other/SKILL.md)"))
    links = await editor.ask("documentLink")
    assert [editor.covered(link.range) for link in links] == ["forms.md", "../other/SKILL.md"]
    assert links[0].target == (editor.file.parent / "forms.md").as_uri()
    assert "# Forms" in (await editor.ask("hover")).contents.value


async def test_symbols_and_folds(editor):
    await editor.open(skill("pdf", body="# One\n\n## Two\n\n```\nx\n```\n\n# Three\n"))
    symbols = await editor.ask("documentSymbol")
    assert [(s.name, [c.name for c in s.children]) for s in symbols] == [
        ("name", []),
        ("description", []),
        ("One", ["Two"]),
        ("Three", []),
    ]
    folds = [(fold.start_line, fold.end_line) for fold in await editor.ask("foldingRange")]
    assert folds == [(0, 3), (4, 10), (6, 10), (8, 10)]
    await editor.indexed()
    [found] = await editor.client.workspace_symbol_async(types.WorkspaceSymbolParams("PF"))
    assert (found.name, found.location.uri) == ("pdf", editor.document.uri)


async def test_references(editor):
    await open_pdf(editor, "name: pdf", "name: p‸df")
    found = await editor.ask("references", context=types.ReferenceContext(include_declaration=True))
    assert sorted(map(editor.located, found)) == sorted(
        [
            (f"{SKILLS}/pdf/SKILL.md", "pdf"),
            *[(f"{SKILLS}/other/SKILL.md", "pdf")] * 4,
            (f"{SKILLS}/other/SKILL.md", "../pdf/forms.md"),
            ("AGENTS.md", "pdf"),
            ("AGENTS.md", f"{SKILLS}/pdf/forms.md"),
            ("docs/CLAUDE.md", "pdf"),
            (f"{SKILLS}/other/SKILL.md", f"{SKILLS}/pdf/forms.md"),
            *[("GEMINI.md", f"{SKILLS}/pdf{end}") for end in ("/SKILL.md", "", "/", "/SKILL.md")],
            ("README.md", f"./{SKILLS}/pdf/"),
        ]
    )
    await open_pdf(editor, "(forms", "(fo‸rms")
    assert len(await editor.ask("references", context=types.ReferenceContext(False))) == 5


async def test_rename_changes_all_that_means_the_skill_and_nothing_else(editor):
    await open_pdf(editor, "name: pdf", "name: p‸df")
    assert editor.covered(await editor.ask("prepareRename")) == "pdf"
    editor.apply(await editor.ask("rename", new_name="pdf-forms"))
    assert texts(editor.project) == workspace("pdf-forms")


async def test_rename_refuses_collisions_bad_names_and_breaking_a_link(editor):
    await open_pdf(editor, "name: pdf", "name: p‸df")
    add_skill(editor.project, "taken", root=".claude/skills")
    (editor.project / SKILLS / "folder").mkdir()
    (editor.project / ".claude/skills/pdf").symlink_to(editor.file.parent)
    refusals = {"taken": "already named", "folder": "exists", "../Up": "lower-case", "free": "link"}
    for name, reason in refusals.items():
        with pytest.raises(JsonRpcException, match=reason):
            await editor.ask("rename", new_name=name)
    await editor.open(skill("pdf", body="Plain ‸words"))
    assert await editor.ask("prepareRename") is None


async def move(editor, old, new):
    old, new = editor.project / SKILLS / old, editor.project / SKILLS / new
    params = types.RenameFilesParams([types.FileRename(old.as_uri(), new.as_uri())])
    if edit := await editor.client.workspace_will_rename_files_async(params):
        editor.apply(edit)
    new.parent.mkdir(exist_ok=True)
    old.rename(new)
    return edit


async def test_moving_a_skills_folder_updates_its_name_and_what_points_to_it(editor):
    await open_pdf(editor, "", "")
    await move(editor, "pdf", "forms")
    assert texts(editor.project) == workspace("forms")


async def test_the_folder_move_of_our_own_rename_is_not_followed_twice(editor):
    await open_pdf(editor, "name: pdf", "name: p‸df")
    await editor.ask("rename", new_name="forms")
    await editor.open(editor.text.replace("name: pdf", "name: forms"))
    assert await move(editor, "pdf", "forms") is None


async def test_a_rename_that_was_discarded_does_not_stop_a_move_from_being_followed(editor):
    await open_pdf(editor, "name: pdf", "name: p‸df")
    await editor.ask("rename", new_name="forms")
    await move(editor, "pdf", "forms")
    assert texts(editor.project) == workspace("forms")


async def test_moving_a_bundled_file_updates_paths_to_it_and_in_it(editor):
    await open_pdf(editor, "", "")
    await move(editor, "pdf/forms.md", "pdf/docs/all forms.md")
    after = texts(editor.project)
    assert "[it](docs/all%20forms.md), `docs/all forms.md`" in after[f"{SKILLS}/pdf/SKILL.md"]
    assert "(../pdf/docs/all%20forms.md#forms)" in after[f"{SKILLS}/other/SKILL.md"]
    assert after[f"{SKILLS}/pdf/docs/all forms.md"].endswith("[Back](../SKILL.md)")


async def test_a_path_in_frontmatter_follows_its_file_and_the_projects_namesake_does_not(editor):
    def text(path):
        hook = f"hooks: {{Stop: [{{hooks: [{{type: command, command: ./{path}}}]}}]}}"
        tools = f"allowed-tools: Bash(${{CLAUDE_SKILL_DIR}}/{path} *)"
        return skill("pdf", None, hook, tools, body="Run the project's go.sh first.")

    write(editor.project, {f"{SKILLS}/pdf/go.sh": ""})
    await editor.open(text("go.sh"))
    await editor.indexed()
    await move(editor, "pdf/go.sh", "pdf/bin/go.sh")
    assert editor.file.read_text() == text("bin/go.sh")


def renamed(file, *folders, text=None, **more):
    """The changes that renaming the skill to `new` makes: a URI for an edit, two for a move."""
    capabilities = {"workspace": {"workspaceEdit": {"resourceOperations": ["rename"]}}}
    with Daemon(start=False) as daemon:
        daemon.initialize(*folders, capabilities=capabilities, **more)
        daemon.open(file, text)
        at = {"textDocument": {"uri": file.as_uri()}, "position": {"line": 1, "character": 7}}
        changes = daemon.request("textDocument/rename", at | {"newName": "new"})["documentChanges"]
    return [
        (c["oldUri"], c["newUri"]) if "kind" in c else c["textDocument"]["uri"] for c in changes
    ]


@pytest.mark.parametrize("trusted", [True, False])
def test_a_mention_means_the_skill_of_its_own_project(tmp_path, home, trusted):
    first, second = (write(tmp_path.resolve() / n, {"CLAUDE.md": "\ufeff/pdf"}) for n in "ab")
    *_, file = (add_skill(folder, "pdf") for folder in (home, first, second))
    options = {"trustedFolders": [str(tmp_path)] * trusted}
    edited = renamed(file, first, second, options=options)[:-1]
    assert set(edited) == {file.as_uri(), (second / "CLAUDE.md").as_uri()}


def test_rename_reaches_instructions_above_the_workspace_folder(project):
    write(project, {".git/HEAD": "", "CLAUDE.md": "Use /pdf.", "pkg/a": ""})
    assert (project / "CLAUDE.md").as_uri() in renamed(add_skill(project, "pdf"), project / "pkg")


def test_rename_through_a_linked_root_keeps_the_editors_paths(project):
    add_skill(project, "pdf", root="skills")
    write(project, {".claude/a": "", "README.md": "[x](.claude/skills/pdf/SKILL.md)"})
    (root := project / ".claude/skills").symlink_to("../skills")
    *edited, moved = renamed(root / "pdf/SKILL.md", project)
    assert (project / "README.md").as_uri() in edited
    assert moved == ((root / "pdf").as_uri(), (root / "new").as_uri())


def test_helix_is_told_of_the_open_file_too(project):
    file = add_skill(project, "pdf")
    moved = renamed(file, project, clientInfo={"name": "helix"})[-1]
    assert moved == (file.as_uri(), (project / SKILLS / "new/SKILL.md").as_uri())


def test_a_decomposed_folder_is_the_skill_that_the_editor_opened_composed(project):
    stored = add_skill(project, unicodedata.normalize("NFD", "회의록"))
    opened = project / SKILLS / "회의록/SKILL.md"
    edited, moved = renamed(opened, project, text=skill("회의록"))
    assert (edited, moved[0]) == (opened.as_uri(), stored.parent.as_uri())


def test_an_unsaved_skill_is_told_to_be_saved(project):
    with pytest.raises(ErrorReply, match="Save this skill"):
        renamed(project / SKILLS / "pdf/SKILL.md", project, text=skill("pdf"))


async def test_a_path_from_the_plugins_root_leads_to_its_file(editor):
    write(editor.project, {"kit/.claude-plugin/plugin.json": '{"name": "kit"}', "kit/go.sh": ""})
    await editor.open(skill("a", body="`sh ${CLAUDE_PLUGIN_ROOT}/g‸o.sh`"), "kit/skills/a/SKILL.md")
    await editor.indexed()
    [found] = await editor.ask("definition")
    assert editor.located(found) == ("kit/go.sh", "")
