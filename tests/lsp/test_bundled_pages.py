"""Completion, hover and definition in the Markdown that a skill bundles."""

import pytest
from lsprotocol import types

from tests.support.doors import run
from tests.support.trees import skill, write

STOCK = ".claude/skills/stock"
PAGE = f"{STOCK}/references/counting.md"
FILES = {
    f"{STOCK}/SKILL.md": skill("stock", body="# Steps\n\nRead [it](references/counting.md)."),
    f"{STOCK}/references/단위.md": "# Units\n\n## Boxes\n\nTwelve each.\n",
    f"{STOCK}/scripts/count.py": "import argparse\np = argparse.ArgumentParser()\n"
    "p.add_argument('--shelf')\np.parse_args()\n",
    ".claude/skills/reorder/SKILL.md": skill("reorder"),
    "src/total.py": "total = 1\n",
    "src/.env": "KEY=1\n",
    PAGE: "",
}


async def open_page(editor, text, path=PAGE):
    write(editor.project, FILES)
    await editor.indexed()
    await editor.open(text, path)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("[it](‸)", ["단위.md"]),
        ("[it](../scr‸)", ["scripts/", "scripts/count.py"]),
        ("[it](../SK‸)", ["SKILL.md"]),
        ("[it](단위.md#‸)", ["units", "boxes"]),
        ("[it](../SKILL.md#‸)", ["steps"]),
        ("[it](../../reorder/SKILL.md#‸)", []),
        ("`scripts/‸`", ["count.py"]),
        ("`python scripts/count.py --s‸`", ["--shelf"]),
        ("`src/‸`", ["total.py"]),
        ("[it](../../../../src/‸)", ["total.py"]),
        ("Run /reo‸", ["/reorder"]),
        ("Fill in $ARG‸", []),
        ("---\nna‸\n---\n", []),
        ("‸", []),
    ],
)
async def test_completion(editor, typed, offered):
    await open_page(editor, typed)
    assert [item.label for item in (await editor.ask("completion")).items] == offered


@pytest.mark.parametrize(
    ("typed", "sign", "opens"), [("[it](‸", "(", True), ('Say "‸', '"', False)]
)
async def test_a_list_opens_by_itself_as_in_a_skill(editor, typed, sign, opens):
    await open_page(editor, typed)
    context = types.CompletionContext(types.CompletionTriggerKind.TriggerCharacter, sign)
    assert (await editor.ask("completion", context=context) is not None) == opens


@pytest.mark.parametrize(
    ("text", "shown", "target"),
    [
        ("See [it](단위.md#bo‸xes).", "Twelve each.", f"{STOCK}/references/단위.md"),
        ("Run `scripts/co‸unt.py`.", "--shelf", f"{STOCK}/scripts/count.py"),
        ("Read `src/to‸tal.py`.", "total = 1", "src/total.py"),
        ("Then run /reo‸rder.", "project, ", ".claude/skills/reorder/SKILL.md"),
    ],
)
async def test_hover_and_definition(editor, text, shown, target):
    await open_page(editor, text)
    assert shown in (await editor.ask("hover")).contents.value
    assert [editor.located(each)[0] for each in await editor.ask("definition")] == [target]


async def test_a_hidden_file_of_the_project_has_no_preview(editor):
    await open_page(editor, "See [it](../../../../src/.e‸nv).")
    assert "KEY" not in (await editor.ask("hover")).contents.value


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("Fill in $ARGU‸MENTS.", PAGE),
        ("---\nna‸me: counting\n---\n", PAGE),
        ("# `src/to‸tal.py`", f"{STOCK}/scripts/count.py"),
    ],
)
async def test_fields_placeholders_and_scripts_have_no_hover(editor, text, path):
    await open_page(editor, text, path)
    assert await editor.ask("hover") is None


async def test_a_dead_link_offers_to_create_its_file(editor):
    await open_page(editor, "See [b](miss‸ing.md).\n")
    editor.apply((await editor.actions())["Create `references/missing.md`"].edit)
    assert (editor.project / STOCK / "references/missing.md").is_file()


@pytest.mark.parametrize("header", ["", "---\ntitle: Counting\n---\n"])
@pytest.mark.parametrize("where", ["here", "in this file"])
async def test_a_finding_in_a_page_can_be_silenced(editor, header, where):
    await open_page(editor, f"{header}See [b](miss‸ing.md).\n")
    await editor.diagnostics(lambda rules: rules == ["file-not-found"])
    editor.apply((await editor.actions())[f"Ignore `file-not-found` {where}"].edit)
    assert "skills-ls: ignore" in editor.file.read_text("utf-8")
    assert "file-not-found" not in run("check", cwd=editor.project).stdout


@pytest.mark.parametrize(("before", "is_offered"), [("", False), ("Counts.\n\n", True)])
async def test_no_comment_becomes_the_description_of_a_command(editor, before, is_offered):
    write(editor.project, {".claude/skills/reorder-stock/SKILL.md": skill("reorder-stock")})
    await open_page(editor, f"{before}Run /re‸order-stok.\n", ".claude/commands/go.md")
    offered = await editor.actions()
    assert "Ignore `mention-not-found` in this file" in offered
    assert ("Ignore `mention-not-found` here" in offered) == is_offered
