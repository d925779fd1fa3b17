"""Moving a section of the body to `references/`."""

import pytest

from tests.support.trees import skill, texts, write

FOLDER = ".agents/skills/pdf"
STEPS = "Fill in each field in order, and check the total before you sign the last page of it."
LINK = "Read [references/forms.md](references/forms.md)."


async def offers(editor, body, only=("refactor",)):
    await editor.open(body if body.startswith("---") else skill("pdf", body=body))
    return [
        each for title, each in (await editor.actions(only)).items() if title.startswith("Move")
    ]


async def can_move(editor, body):
    """An editor that can show a disabled action gets one without an edit."""
    return any(action.edit for action in await offers(editor, body))


async def moved(editor, body):
    [action] = await offers(editor, body)
    editor.apply(action.edit)
    return texts(editor.project / FOLDER)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
async def test_links_in_the_section_still_lead_where_they_did(editor, newline):
    pairs = [
        ("[a](scripts/a.py)", "[a](../scripts/a.py)"),
        ("![😀](<./my logo.png> 'Logo')", "![😀](<../my logo.png> 'Logo')"),
        ("[b](references/b%20c.md#x)", "[b](b%20c.md#x)"),
        ("[up](#setup) [same](SKILL.md#fields)", "[up](../SKILL.md#setup) [same](#fields)"),
        ('<img src="a.png">', '<img src="../a.png">'),
        *[
            (same, same)
            for same in ("[t](#forms)", "[w](https://a.org/#b)", "`[c](a.md)` `a/b.py`")
        ],
    ]
    before, after = ("\n".join(side) for side in zip(*pairs, strict=True))
    body = f"## Setup\n\nA.\n\n## Fo‸rms\n\n{before}\n\n### Fields\n\nB.\n\n## End\n"
    found = await moved(editor, skill("pdf", body=body).replace("\n", newline))
    expected = {
        "SKILL.md": skill("pdf", body=f"## Setup\n\nA.\n\n## Forms\n\n{LINK}\n\n## End\n"),
        "references/forms.md": f"# Forms\n\n{after}\n\n## Fields\n\nB.\n",
    }
    assert found == {path: text.replace("\n", newline) for path, text in expected.items()}


async def test_links_into_the_section_follow_it(editor):
    write(editor.project / FOLDER, {"references/faq.md": "[a](../SKILL.md#notes) [b](../SKILL.md)"})
    write(editor.project, {"README.md": f"[a]({FOLDER}/SKILL.md#notes-1)"})
    links = "[a](#notes) [b](#notes-1) [c](#forms) [d](#Top)"
    section = f'## Fo‸rms\n\n### Notes\n\n<a id="top"></a>{STEPS}'
    found = await moved(editor, f"{links}\n\n{section}\n\n## Notes\n")
    links = "[a](references/forms.md#notes) [b](#notes) [c](#forms) [d](references/forms.md#Top)"
    assert found["SKILL.md"] == skill("pdf", body=f"{links}\n\n## Forms\n\n{LINK}\n\n## Notes\n")
    assert found["references/faq.md"] == "[a](forms.md#notes) [b](../SKILL.md)"
    assert texts(editor.project)["README.md"] == f"[a]({FOLDER}/SKILL.md#notes)"


async def test_each_side_keeps_the_link_definitions_that_it_uses(editor):
    found = await moved(editor, f"[a]\n\n[B]: b.md\n\n## Fo‸rms\n\n{STEPS} [x][b]\n\n[a]: a.md\n")
    assert found["SKILL.md"].endswith(f"[B]: b.md\n\n## Forms\n\n{LINK}\n\n[a]: a.md\n")
    assert found["references/forms.md"].endswith("[x][b]\n\n[a]: ../a.md\n\n[B]: ../b.md\n")


async def test_no_file_is_overwritten_and_a_korean_title_gets_a_korean_link(editor):
    write(editor.project / FOLDER, {"references/회의-양식.md": "Mine."})
    found = await moved(editor, f"## 회의 양식\n\n‸{STEPS}\n")
    assert found["references/회의-양식.md"] == "Mine."
    assert found["references/회의-양식-2.md"] == f"# 회의 양식\n\n{STEPS}\n"
    assert found["SKILL.md"].endswith("(references/회의-양식-2.md) 문서를 읽으세요.\n")


async def test_a_section_that_works_only_in_place_is_not_moved(editor):
    start = f"[^1]: Note.\n\n## Fo‸rms\n\n{STEPS}"
    assert await can_move(editor, f"{start} It costs $5.00.\n")
    for text in ("$ARGUMENTS", "`{baseDir}/a.py`", "!`date`", "A[^1]"):
        assert not await can_move(editor, f"{start} {text}\n"), text


async def test_nothing_is_written_through_a_link(editor, home):
    write(editor.project / FOLDER, {"SKILL.md": ""})
    (editor.project / FOLDER / "references").symlink_to(home)
    assert not await can_move(editor, f"## Fo‸rms\n\n{STEPS}\n")


async def test_unasked_it_is_offered_only_in_a_long_body(editor):
    assert await offers(editor, f"## Fo‸rms\n\n{STEPS}\n", only=None) == []
    sizes = {"A": 2, "B": 300, "C": 3, "D": 200}
    body = "# Pdf\n" + "".join(f"## {t}\n" + f"{STEPS}\n" * size for t, size in sizes.items())
    [on_heading] = await offers(editor, body.replace("## C", "## ‸C"), only=None)
    assert (on_heading.title, on_heading.kind) == ('Move "C" to references/', "refactor.extract")
    fixes = await offers(editor, f"‸{body}", only=["quickfix"])
    assert [fix.title for fix in fixes] == [f'Move "{title}" to references/' for title in "BDC"]
