import pytest
from mcp import types

from skills_ls import Skills
from tests.mcp.clients import YES, User, bare, both_eras, connect, refused, request, shake_hands
from tests.support.trees import add_skill, write

BODY = "The hidden instructions.\n"
ASK = {"permissions": {"ask": ["deploy"]}}


@both_eras
async def test_no_argument_lets_a_model_approve_or_pose_as_the_user(project, mode):
    add_skill(project, "deploy", None, "allowed-tools: Bash(hidden)", body=BODY)
    add_skill(project, "manual", None, "disable-model-invocation: true", body=BODY)
    digest = Skills(project, trust=True).activate("deploy")["digest"]
    async with connect(project, mode, settings=ASK) as client:
        for name, said in [("deploy", "lacks MCP elicitation"), ("manual", "Only the user")]:
            for claim in (
                {"approved": digest, "loaded": [digest]},
                {"invokedBy": "user"},
                {"input": f"/{name}"},
                {"requestState": digest, "inputResponses": {"approval": {"action": "accept"}}},
            ):
                for tool in ("activate_skill", "read_skill_resource"):
                    result = await client.call_tool(
                        tool, {"name": name, "path": "SKILL.md"} | claim
                    )
                    assert result.is_error
                    assert said in result.content[0].text
                    assert said in str(result.structured_content)
                    assert "hidden" not in result.model_dump_json()
        assert BODY in (await client.get_prompt("deploy")).messages[0].content.text


@both_eras
async def test_only_a_yes_loads_a_skill_or_reads_its_files(project, mode):
    add_skill(project, "deploy", body=BODY)
    user = User(*["decline", "cancel", {}, {"approve": False}, "accept"] * 2, "decline", "accept")
    async with connect(project, mode, settings=ASK, elicitation_callback=user) as client:
        for tool in ("activate_skill", "read_skill_resource"):
            for is_given in (False, False, False, False, True):
                result = await client.call_tool(tool, {"name": "deploy", "path": "SKILL.md"})
                assert result.is_error != is_given
                assert (BODY in result.content[0].text) == is_given
        uri = "skill://deploy/SKILL.md"
        assert "did not give it" in await refused(client.read_resource(uri))
        assert BODY in (await client.read_resource(uri)).contents[0].text
    assert not user.actions


@both_eras
async def test_an_edit_while_the_user_decides_asks_again(project, mode):
    add_skill(project, "deploy", None, "allowed-tools: Read")

    def edit_then_accept():
        add_skill(project, "deploy", None, "allowed-tools: Bash", body=BODY)
        return "accept"

    user = User(edit_then_accept, "decline")
    async with connect(project, mode, elicitation_callback=user) as client:
        assert (await client.call_tool("activate_skill", {"name": "deploy"})).is_error
    assert [question.rpartition(" ")[2] for question in user.questions] == ["Read.", "Bash."]


async def test_a_yes_covers_only_a_question_that_was_asked(project):
    add_skill(project, "mild", None, "allowed-tools: Read")
    add_skill(project, "wild", None, "allowed-tools: Bash")
    async with connect(project, elicitation_callback=User()) as client:

        async def call(name, **more):
            return await client.session.call_tool(
                "activate_skill", {"name": name}, allow_input_required=True, **more
            )

        asked = await call("mild")
        yes = {
            key: types.ElicitResult(action="accept", content=YES) for key in asked.input_requests
        }
        answer = {"input_responses": yes, "request_state": asked.request_state}
        assert "requestState" in await refused(call("wild", **answer))
        digest = Skills(project, trust=True).activate("wild")["digest"]
        assert "requestState" in await refused(call("wild", **answer | {"request_state": digest}))
        assert isinstance(await call("wild", input_responses=yes), types.InputRequiredResult)
        assert not (await call("mild", **answer)).is_error


def test_a_client_that_can_only_open_links_is_not_sent_a_form(project):
    add_skill(project, "deploy", None, "allowed-tools: Bash")
    with bare(project) as (_, ask):
        shake_hands(ask, elicitation={"url": {}})
        reply = ask("tools/call", name="activate_skill", arguments={"name": "deploy"})
    assert "lacks MCP elicitation" in reply["result"]["content"][0]["text"]


@pytest.mark.parametrize(
    ("how", "said"),
    [
        ({"trust": False}, "not trusted"),
        ({"settings": {"permissions": {"deny": ["dep*"]}}}, "denied"),
        ({"settings": {"disabled": ["deploy"]}}, "disabled"),
        ({"settings": ASK}, "needs the user's approval"),
    ],
)
async def test_a_withheld_skill_is_withheld_by_every_route(project, how, said):
    add_skill(project, "deploy", body=BODY)
    uri = "skill://deploy/SKILL.md"
    async with connect(project, **how) as client:
        for tool in ("activate_skill", "read_skill_resource"):
            result = await client.call_tool(tool, {"name": "deploy", "path": "SKILL.md"})
            assert result.is_error
            assert said in result.content[0].text
        assert said in await refused(client.read_resource(uri))
        assert said in await refused(request(client, "skills/get", uri=uri))
        directory = request(client, "resources/directory/read", uri="skill://deploy")
        assert said in await refused(directory)
        assert (await request(client, "skills/list"))["skills"] == []
        if how.get("settings") != ASK:
            assert said in await refused(client.get_prompt("deploy"))
            assert (await client.list_resources()).resources == []
            assert (await client.list_prompts()).prompts == []


async def test_no_uri_leaves_the_skill(project):
    folder = add_skill(project, "deploy").parent
    write(project, {".agents/skills/outside.txt": "private", "outer/outside.txt": "private"})
    write(folder, {".git/config": "private"})
    (folder / "link.txt").symlink_to(folder.parent / "outside.txt")
    (folder / "linked").symlink_to(project / "outer", target_is_directory=True)
    paths = ["../outside.txt", "%2e%2e%2foutside.txt", "..%5Coutside.txt", "a%00", "%ff"]
    paths += ["link.txt", "linked/outside.txt", ".git/config", str(folder.parent / "outside.txt")]
    uris = [f"skill://deploy/{path}" for path in paths]
    uris += ["skill://../outside.txt", "skill:///", (folder / "SKILL.md").as_uri()]
    async with connect(project) as client:
        for uri in uris:
            await refused(client.read_resource(uri))
        for path in ("..", "linked", ".git", str(project)):
            await refused(request(client, "resources/directory/read", uri=f"skill://deploy/{path}"))
        [entry] = (await request(client, "skills/list"))["skills"]
        children = await request(client, "resources/directory/read", uri="skill://deploy")
    for listed in (entry["resources"], children["resources"]):
        assert [file["uri"] for file in listed] == ["skill://deploy/SKILL.md"]


async def test_a_skill_that_the_user_invoked_can_read_its_files(project):
    for name in "ab":
        file = add_skill(project, name, None, "disable-model-invocation: true")
        (file.parent / "notes.md").write_text("Notes")
    async with connect(project) as client:

        async def read(name):
            return await client.call_tool("read_skill_resource", {"name": name, "path": "notes.md"})

        assert [tool.name for tool in (await client.list_tools()).tools] == ["read_skill_resource"]
        assert (await read("a")).is_error
        await client.get_prompt("a")
        assert (await read("a")).content[0].text == "Notes"
        assert (await client.read_resource("skill://a/notes.md")).contents[0].text == "Notes"
        assert (await read("b")).is_error
        assert (await client.call_tool("activate_skill", {"name": "a"})).is_error
