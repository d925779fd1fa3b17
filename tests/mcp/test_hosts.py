"""What particular hosts get. `tests/oracle/mcp_hosts.py` runs the hosts themselves."""

import unicodedata

import pytest
from mcp import types

from skills_ls import Skills
from tests.mcp.clients import both_eras, connect, whole
from tests.support.trees import add_skill


def named(name):
    return {"client_info": types.Implementation(name=name, version="1")}


@both_eras
async def test_claude_code_gets_a_catalog_that_it_shows_whole(project, home, mode):
    for number in range(30):
        add_skill(project, f"s{number}", "🦓 Some words. " * 20)
        add_skill(home, f"u{number}", "🦓 Some words. " * 20)
    add_skill(home, "zebra", "Counts stripes.", body="Ride $ARGUMENTS!")
    async with connect(project, mode, **named("claude-code")) as client:
        assert "activate_skill" in client.instructions
        tools = (await client.list_tools()).tools
        assert [tool.meta for tool in tools] == [{"anthropic/alwaysLoad": True}] * 3
        shown = unicodedata.normalize("NFKC", tools[0].description)
        assert 3800 < len(shown.encode("utf-16-le")) // 2 <= 4096 and "stripes" not in shown
        found = await client.call_tool("search_skills", {"query": "stripes"})
        assert "<name>zebra</name>" in found.content[0].text

        declared = [each.name for each in (await client.list_prompts()).prompts[-1].arguments]
        given = dict(zip(declared, ["the", "old", "mare"], strict=False))
        prompt = await client.get_prompt("zebra", given)
        assert "Ride the old mare!" in prompt.messages[0].content.text


async def test_gemini_cli_fills_only_a_required_argument(project):
    add_skill(project, "a")
    async with connect(project, "legacy", **named("gemini-cli-mcp-client")) as client:
        [argument] = (await client.list_prompts()).prompts[0].arguments
        assert argument.required


@pytest.mark.parametrize("how", [named("codex-mcp-client"), {"flags": ["--content-only"]}])
async def test_a_host_that_would_show_json_gets_only_the_text(project, how):
    add_skill(project, "a")
    async with connect(project, **how) as client:
        result = await client.call_tool("activate_skill", {"name": "a"})
    assert result.structured_content is None
    assert whole(result) == Skills(project, trust=True).activate("a")
