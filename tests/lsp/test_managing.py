"""`link`, `enable` and `disable` as quick fixes, and what follows a switch."""

import asyncio
import json

import pytest
from pygls.exceptions import JsonRpcException

from tests.support.doors import PATIENCE
from tests.support.trees import skill, write


async def take(editor, title):
    """Runs the quick fix, and returns what the server then said."""
    await editor.run((await editor.actions())[title].command)
    return editor.client.messages[-1].message


async def test_a_skill_that_a_target_does_not_find_is_linked(editor):
    write(editor.project, {"skills-ls.toml": 'targets = ["claude-code", "codex"]\n'})
    await editor.open(skill("‸pdf"))
    await editor.indexed()
    await editor.diagnostics(lambda rules: "not-discovered" in rules)
    said = await take(editor, "Link the skill for Claude Code")
    assert said.startswith("Linked ")
    assert said.endswith("To undo it, run `skills-ls link pdf --target claude-code --remove`.")
    assert (editor.project / ".claude/skills/pdf").resolve() == editor.file.parent
    await editor.diagnostics(lambda rules: "not-discovered" not in rules)


async def test_a_switch_from_outside_is_announced_and_can_be_taken_back(editor, home):
    await editor.open(skill("‸pdf"))
    await editor.indexed()
    await editor.command("list")
    assert not [title for title in await editor.actions() if title.startswith("Switch")]
    announced = asyncio.ensure_future(
        editor.client.wait_for_notification("skillsLs/didChangeSkills")
    )
    await asyncio.sleep(0)
    write(home, {".gemini/settings.json": '{"skills": {"disabled": ["pdf"]}}'})
    await asyncio.wait_for(announced, PATIENCE)
    async with asyncio.timeout(PATIENCE):
        while "off in Gemini CLI" not in (await editor.ask("codeLens"))[0].command.title:
            await asyncio.sleep(0.05)
    said = await take(editor, "Switch the skill on for Gemini CLI")
    assert said.endswith("`skills-ls disable pdf --target gemini-cli`.")
    assert "pdf" not in (home / ".gemini/settings.json").read_text()


async def test_switching_off_the_longest_makes_room(editor, home):
    others = {f".claude/skills/s{n}/SKILL.md": skill(f"s{n}", f"{n:03} " * 249) for n in range(40)}
    write(editor.project, {"skills-ls.toml": 'targets = ["claude-code"]\n'})
    longest = skill("pdf", "‸" + "Long. " * 169 + "End.")
    await editor.open(longest, ".claude/skills/pdf/SKILL.md")
    for path, text in others.items():
        write(editor.project, {path: text})
        await editor.indexed()
        if (await editor.command("status"))["assistants"][0]["cut"]:
            break
    await editor.diagnostics(lambda rules: "listing-overflow" in rules)
    await take(editor, "Switch `pdf` off for Claude Code")
    settings = json.loads((home / ".claude/settings.json").read_text())
    assert settings == {"skillOverrides": {"pdf": "off"}}
    await editor.diagnostics(lambda rules: "listing-overflow" not in rules)


async def test_status_offers_steps_and_each_result_its_undo(editor):
    await editor.open(skill("pdf"))
    await editor.indexed()

    async def status():
        return await editor.command("status", targets=["claude-code", "codex"])

    before = await status()
    assert before["skills"][0]["actions"] == {"claude-code": "link", "codex": "disable"}
    [undo] = (await editor.command("link", names=["pdf"], targets=["claude-code"]))["undoSteps"]
    await editor.command("manage", **undo)
    assert await status() == before
    await editor.command("manage", **before["attention"][0]["step"])
    assert (await status())["skills"][0]["states"]["claude-code"] == "full"
    with pytest.raises(JsonRpcException, match="`operation` must be link, enable or disable"):
        await editor.command("manage", operation="check")
