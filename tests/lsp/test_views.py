"""What the editors' views are made from."""

from tests.support.trees import add_skill, skill, write


async def lenses(editor):
    return [lens.command.title for lens in await editor.ask("codeLens")]


async def test_only_unsaved_reads_the_editors_text(editor):
    await editor.open(skill("pdf", "Typed."))
    editor.file.write_text(skill("pdf", "Saved."))
    await editor.indexed()
    for unsaved, text in (False, "Saved."), (True, "Typed."):
        listed = await editor.command("list", unsaved=unsaved)
        shown = await editor.command("preview", assistant="opencode", unsaved=unsaved)
        judged = await editor.command("compat", unsaved=unsaved)
        assert listed["skills"][0]["description"] == shown["skills"][0]["description"] == text
        assert judged["skills"][0]["assistants"]["codex"]["description"] == text


async def test_a_skill_in_the_wrong_place_gets_one_verdict_and_a_remedy(editor):
    file = add_skill(write(editor.project, {"skills-ls.toml": 'targets = ["claude-code"]'}), "pdf")
    await editor.indexed()
    await editor.open(file.read_text())
    assert (await lenses(editor))[0] == "Will not load here · not found here by Claude Code"
    verdict = (await editor.command("compat"))["skills"][0]["assistants"]["claude-code"]
    assert verdict["placeKnown"] and verdict["placeAction"] == "link"
    assert verdict["placeRemedy"] == "Run `skills-ls link pdf --target claude-code`."


async def test_no_lens_puts_an_unserved_skill_in_the_catalog(editor):
    file = add_skill(editor.project, "pdf", root="skills")
    await editor.indexed()
    await editor.open(file.read_text(), "skills/pdf/SKILL.md")
    assert "tokens once listed" in (await lenses(editor))[1]
    await editor.command("showPreview", location=str(file))
    assert "as if it were installed" in editor.client.messages[-1].message
