"""A project's paths in the editor."""

import pytest
from lsprotocol import types

from tests.support.repositories import commit, git
from tests.support.trees import skill, write

STOCK, COMMAND = ".claude/skills/stock/SKILL.md", ".claude/commands/count.md"
COUNT = "src/stock/count.py"
SOURCES = {COUNT: "total = 1\n", "src/.env": "KEY=1\n", "node_modules/a/b.js": ""}


def stock(body):
    return skill("stock", body=body)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("`sr‸`", ["src/"]),
        ("`src/‸`", ["stock/"]),
        ("`@src/stock/c‸`", ["count.py"]),
        ("[it](../../../‸)", ["src/"]),
        ("Run ${CLAUDE_PROJECT_DIR}/src/stock/‸", ["count.py"]),
        ("[it](../../../../‸)", []),
    ],
)
async def test_completion(editor, typed, offered):
    write(editor.project, SOURCES)
    await editor.open(stock(typed), STOCK)
    assert [item.label for item in (await editor.ask("completion")).items] == offered


async def test_hover_definition_and_references_from_a_command(editor):
    write(editor.project, {**SOURCES, STOCK: stock(f"See [it](../../../{COUNT}).")})
    await editor.indexed()
    await editor.open("Read `src/stock/co‸unt.py`.\n", COMMAND)
    assert "total = 1" in (await editor.ask("hover")).contents.value
    assert [editor.located(each)[0] for each in await editor.ask("definition")] == [COUNT]
    found = await editor.ask("references", context=types.ReferenceContext(False))
    assert {editor.located(each)[0] for each in found} == {COMMAND, STOCK}


async def test_a_hidden_file_has_no_preview(editor):
    write(editor.project, SOURCES)
    await editor.open(stock("See [it](../../../src/.e‸nv)."), STOCK)
    assert "KEY" not in (await editor.ask("hover")).contents.value


async def test_moving_a_source_folder_updates_only_the_projects_own_skills(editor):
    body = "`{0}/count.py`, `{0}/`, [it](../../../{0}/count.py)"
    others = {"README.md": COUNT, "skills/tidy/SKILL.md": skill("tidy", body=f"`{COUNT}`")}
    project = write(editor.project, {**SOURCES, **others, COMMAND: f"Read @{COUNT}.\n"})
    await editor.open(stock(body.format("src/stock")), STOCK)
    await editor.indexed()
    move = types.FileRename((project / "src/stock").as_uri(), (project / "lib/재고").as_uri())
    params = types.RenameFilesParams([move])
    editor.apply(await editor.client.workspace_will_rename_files_async(params))
    expected = {
        STOCK: stock(body.format("lib/재고")),
        COMMAND: "Read @lib/재고/count.py.\n",
        **others,
    }
    assert {path: (project / path).read_text("utf-8") for path in expected} == expected


async def test_a_move_by_git_is_reported_without_a_keystroke(editor):
    commit(editor.project, {COUNT: "total = 1\n"})
    await editor.open(stock(f"Read `{COUNT}`.\n"), STOCK)
    await editor.diagnostics(lambda rules: rules == [])
    git(editor.project, "mv", "src", "lib")
    [found] = await editor.diagnostics(lambda rules: rules == ["project-path-dead"])
    assert "is now `lib/stock/count.py`" in found.message
    git(editor.project, "mv", "lib", "src")
    await editor.diagnostics(lambda rules: rules == [])
