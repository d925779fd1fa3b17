"""Two copies of a skill in one project: what differs, and the fix that links them."""

import os

import pytest
from pygls.exceptions import JsonRpcException

from skills_ls.disk import links
from tests.support.needs import not_on_windows
from tests.support.rules import lint_tree
from tests.support.trees import skill, write

SHARED, CLAUDE = ".agents/skills/pdf", ".claude/skills/pdf"
LINK = f"Replace this copy with a link to {SHARED}, and keep a backup"


def shadowed(ours, theirs):
    files = {}
    for folder, own in (CLAUDE, ours), (SHARED, theirs):
        files[f"{folder}/SKILL.md"] = skill("pdf")
        files |= {f"{folder}/{path}": text for path, text in own.items()}
    [seen] = [seen for seen in lint_tree(files) if seen.rule == "shadowed"]
    return seen


def test_copies_with_one_skill_file_and_other_scripts_are_warned_of():
    seen = shadowed(
        {"scripts/a.py": "1\n", "b.md": "b\n", "c.md": "c\n"},
        {"scripts/a.py": "2\n", "c.md": "c\n", "d.md": "d\n"},
    )
    assert seen.severity == "warning"
    assert "the two differ in `b.md`, `d.md` and `scripts/a.py`;" in seen.message


def test_line_ends_caches_and_litter_are_no_difference():
    seen = shadowed(
        {"a.md": "a\r\n", ".DS_Store": "x", "scripts/__pycache__/a.pyc": "x"}, {"a.md": "a\n"}
    )
    assert seen.severity == "hint" and seen.message.startswith("An identical copy")


@not_on_windows("makes a junction, which is absolute")
async def test_the_fix_links_the_copy_and_keeps_its_files(editor):
    write(editor.project, {f"{SHARED}/SKILL.md": skill("pdf"), f"{CLAUDE}/mine.md": "mine\n"})
    await editor.open(skill("‸pdf"), f"{CLAUDE}/SKILL.md")
    await editor.indexed()
    await editor.diagnostics(lambda rules: "shadowed" in rules)
    await editor.run((await editor.actions())[LINK].command)
    assert os.readlink(editor.project / CLAUDE) == f"../../{SHARED}"
    assert os.listdir(editor.project / ".claude/skills") == ["pdf"]
    await editor.diagnostics(lambda rules: "shadowed" not in rules)
    backup = editor.client.messages[-1].message.partition("kept in ")[2].removesuffix(".")
    assert sorted(os.listdir(backup)) == ["SKILL.md", "mine.md"]


async def test_neither_unsaved_text_nor_the_original_is_replaced(editor):
    write(editor.project, {f"{SHARED}/SKILL.md": skill("pdf")})
    await editor.open(skill("pdf"), f"{CLAUDE}/SKILL.md")
    editor.type(skill("pdf", body="Unsaved."))
    with pytest.raises(JsonRpcException, match=r"Save SKILL\.md first"):
        await editor.command("linkCopy", location=str(editor.file))
    await editor.open(skill("pdf"))
    with pytest.raises(JsonRpcException, match="no copy"):
        await editor.command("linkCopy", location=str(editor.file))


def test_a_link_never_replaces_what_is_there(project):
    write(project, {f"{SHARED}/SKILL.md": "theirs", f"{CLAUDE}/SKILL.md": "ours"})
    with pytest.raises(FileExistsError):
        links.make_link(str(project / CLAUDE), str(project / SHARED), str(project))
