"""Completion, hover and definition in the Markdown that a skill bundles."""

import pytest
from lsprotocol import types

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
