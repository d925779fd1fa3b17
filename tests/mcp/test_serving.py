import asyncio
import base64
import json
import subprocess
import sys
import tomllib

import jsonschema
import pytest
from mcp.types.version import HANDSHAKE_PROTOCOL_VERSIONS

from skills_ls import Skills
from tests.mcp.clients import (
    MODERN,
    User,
    bare,
    both_eras,
    connect,
    refused,
    request,
    shake_hands,
    whole,
)
from tests.support.doors import ENDLESS_SCAN, PATIENCE, Daemon, run_json, server_with
from tests.support.trees import ROOT, add_skill, write

PICTURE = b"\x89PNG\r\n\x1a\n\0"


@both_eras
async def test_every_door_gives_the_same_results(project, mode):
    body = "Read {baseDir}/참고.md about $ARGUMENTS.\n"
    file = add_skill(project, "보고서", None, "allowed-tools: Read", "context: fork", body=body)
    write(file.parent, {"참고.md": "양식\r\n", "logo.png": PICTURE, "data.bin": b"\xff"})
    api = Skills(project, trust=True)
    digest = api.activate("보고서", "3분기")["digest"]
    asked = {"name": "보고서", "arguments": "3분기"}

    def command_line(*args):
        return run_json(*args, "--trust", cwd=project, status=None)

    user = User("accept")
    async with connect(project, mode, elicitation_callback=user) as client:
        assert (client.protocol_version == MODERN) == (mode == "auto")
        with Daemon(project, trust=True) as daemon:
            listed = (await client.list_tools()).tools[0]
            jsonschema.Draft202012Validator.check_schema(listed.input_schema)
            keys = {"name", "description", "input_schema"}
            assert (
                {"tool": listed.model_dump(by_alias=True, include=keys)}
                == api.tool(provider="mcp")
                == daemon.command("tool", provider="mcp")
                == command_line("tool", "--provider", "mcp")
            )
            activated = await client.call_tool("activate_skill", asked)
            assert (
                whole(activated)
                == api.activate(**asked, approved=digest)
                == daemon.command("activate", **asked, approved=digest)
                == command_line("activate", "보고서", "3분기", "--approved", digest)
            )
            assert (
                whole(await client.call_tool("activate_skill", {"name": "보고"}))
                == api.activate("보고")
                == daemon.command("activate", name="보고")
                == command_line("activate", "보고")
            )
            for path in ("참고.md", "logo.png", "data.bin", "missing.md"):
                wanted = {"name": "보고서", "path": path}
                assert (
                    whole(await client.call_tool("read_skill_resource", wanted))
                    == api.read_resource(**wanted)
                    == daemon.command("readResource", **wanted)
                    == command_line("read", "보고서", path)
                )
        prompt = await client.get_prompt("보고서", {"arguments": "3분기"})

    content = activated.structured_content["content"]
    assert "about 3분기." in content
    text, wish = (block.text for block in activated.content)
    assert text == content and 'by a subagent, of the kind "general-purpose"' in wish
    assert [message.content.text for message in prompt.messages] == [content]
    assert json.dumps(activated.structured_content).count("<skill_content") == 1
    assert user.questions == [api.activate(**asked)["prompt"]]


async def test_binary_files_come_as_images_or_blobs(project):
    write(add_skill(project, "pdf").parent, {"logo.png": PICTURE, "data.bin": b"\xff"})
    async with connect(project) as client:
        image = await client.call_tool("read_skill_resource", {"name": "pdf", "path": "logo.png"})
        other = await client.call_tool("read_skill_resource", {"name": "pdf", "path": "data.bin"})
    assert base64.b64decode(image.content[0].data) == PICTURE
    assert base64.b64decode(other.content[0].resource.blob) == b"\xff"
    assert image.structured_content is other.structured_content is None


async def test_with_no_skills_there_is_no_tool(project):
    add_skill(project, "on-a-shelf", root="library")
    async with connect(project) as client:
        assert (await client.list_tools()).tools == []
        assert (await client.list_prompts()).prompts == []
        assert (await client.list_resources()).resources == []
        assert (await request(client, "skills/list"))["skills"] == []


async def test_prompts_are_for_the_user_and_the_tool_is_for_the_model(project):
    add_skill(project, "manual", None, "disable-model-invocation: true", "argument-hint: [file]")
    add_skill(project, "background", None, "user-invocable: false")
    write(project, {".claude/commands/git/commit.md": "Commit $ARGUMENTS.\n"})
    async with connect(project) as client:
        tool = (await client.list_tools()).tools[0]
        assert tool.input_schema["properties"]["name"]["enum"] == ["background", "git:commit"]
        prompts = (await client.list_prompts()).prompts
        assert [prompt.name for prompt in prompts] == ["git:commit", "manual"]
        assert prompts[1].arguments[0].description == "[file]"
        prompt = await client.get_prompt("git:commit", {"arguments": "it all"})
        assert "Commit it all." in prompt.messages[0].content.text
        assert "Only the model" in await refused(client.get_prompt("background"))
        [resource] = (await client.list_resources()).resources
        assert resource.name == "background"


async def test_a_wrong_call_tells_the_model_what_to_change(project):
    add_skill(project, "deploy")
    async with connect(project) as client:
        for tool, arguments, said in [
            ("activate_skill", None, "`name` is required"),
            ("activate_skill", {"name": "deploy", "arguments": [1]}, "`arguments` must be a"),
            ("activate_skill", {"name": "deplyo"}, 'Near names: "deploy"'),
            ("read_skill_resource", {"name": "deploy"}, "`path` is required"),
        ]:
            result = await client.call_tool(tool, arguments)
            assert result.is_error
            assert said in result.content[0].text
        assert "no tool" in await refused(client.call_tool("other"))


async def test_a_client_that_shook_hands_hears_of_changed_lists(project):
    heard = asyncio.Queue()

    async def hear(count):
        return {(await asyncio.wait_for(heard.get(), PATIENCE)).method for _ in range(count)}

    async with connect(project, "legacy", message_handler=heard.put) as client:
        assert client.server_capabilities.tools.list_changed
        await client.list_tools()
        add_skill(project, "manual", None, "disable-model-invocation: true")
        assert await hear(2) == {
            "notifications/prompts/list_changed",
            "notifications/tools/list_changed",  # its files can be read once the user invokes it
        }
        add_skill(project, "background", None, "user-invocable: false")
        assert await hear(2) == {
            "notifications/tools/list_changed",
            "notifications/resources/list_changed",
        }
        assert "background" in (await client.list_tools()).tools[0].description


async def test_a_newer_client_hears_what_it_subscribed_to(project):
    async with connect(project) as client, asyncio.timeout(PATIENCE):
        await client.list_tools()
        assert not client.server_capabilities.resources.subscribe
        uris = ["skill://fresh/SKILL.md"]
        async with client.listen(tools_list_changed=True, resource_subscriptions=uris) as events:
            assert events.honored.resource_subscriptions is None
            add_skill(project, "fresh")
            assert type(await anext(aiter(events))).__name__ == "ToolsListChanged"
        assert "fresh" in (await client.list_tools()).tools[0].description


@pytest.mark.parametrize("version", HANDSHAKE_PROTOCOL_VERSIONS)
def test_each_revision_is_served_until_the_client_leaves(project, version):
    add_skill(project, "deploy")
    with bare(project) as (process, ask):
        assert shake_hands(ask, version)["protocolVersion"] == version
        reply = ask("tools/call", name="activate_skill", arguments={"name": "deploy"})
        assert "Do the thing." in reply["result"]["content"][0]["text"]
        process.stdin.close()
        assert process.wait(PATIENCE) == 0


def test_neither_the_handshake_nor_the_exit_waits_for_the_scan(project):
    with bare(project, server_with(ENDLESS_SCAN)) as (process, ask):
        assert shake_hands(ask)["serverInfo"]["name"] == "skills-ls"
        process.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}\n')
        assert ask("ping")["id"] == "ping"
        process.stdin.close()
        assert process.wait(PATIENCE) == 0


def test_without_the_sdk_it_says_how_to_install_that(project):
    without = server_with("import sys; sys.modules['mcp'] = None")
    done = subprocess.run([*without, "mcp"], cwd=project, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "")
    command = done.stderr.partition("Install it with: ")[2]
    assert sys.executable in command
    package = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    [requirement] = package["optional-dependencies"]["mcp"]
    assert command.endswith(f' "{requirement}"\n')
    assert "skills" not in command.replace(sys.executable, "")
