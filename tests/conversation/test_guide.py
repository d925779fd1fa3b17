"""The guide's code, with the real SDKs against a stand-in for the providers' servers."""

import base64
import json
import os
import re
import sys

import pytest

from skills_ls import Skills
from tests.support.doors import run
from tests.support.models import scripted_model
from tests.support.scenario import PICTURE, lay_out_scenario
from tests.support.trees import ROOT, add_skill

pytestmark = pytest.mark.large_imports

GUIDE = (ROOT / "docs/assistants.md").read_text(encoding="utf-8")
HOST, ANTHROPIC, OPENAI, TURNS, RECIPE = re.findall(r"(?s)```python\n(.*?)```", GUIDE)
LOOPS = {"anthropic": ANTHROPIC, "openai": OPENAI}

both_providers = pytest.mark.parametrize("provider", LOOPS)


class User:
    """Types these lines, and says yes to every question but those about `wipe`."""

    def __init__(self, *lines):
        self.lines, self.questions = list(lines), []

    def __call__(self, prompt):
        if prompt == "> ":
            line = self.lines.pop(0)
            return line() if callable(line) else line
        self.questions.append(prompt)
        return "n" if "wipe" in prompt else "y"


@pytest.fixture
def program(project, monkeypatch):
    def program(provider, url, user):
        monkeypatch.chdir(project)
        variables = {"MODEL": "any", "NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}
        variables |= {f"{provider.upper()}_BASE_URL": url, f"{provider.upper()}_API_KEY": "none"}
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        names = {"__name__": "guide", "input": user}
        exec(HOST + LOOPS[provider] + TURNS, names)
        return names

    return program


def activate(name, **more):
    return "activate_skill", {"name": name, **more}


def bash(command):
    return "Bash", {"command": command}


@both_providers
def test_the_whole_scenario(project, program, provider):
    lay_out_scenario(project)
    run("trust", cwd=project)

    def edit_and_go_on():
        add_skill(project, "newcomer")
        return "Count the stripes."

    user = User("/deploy prod", edit_and_go_on, "/compact", "", "Go on.", "")
    script = {
        "typed": [bash("echo shipped"), bash("rm x")],
        "granted": "Deployed.",
        "next turn": [("search_skills", {"query": "zebra stripes"}), bash("echo late")],
        "found": [activate("wipe"), activate("wipe"), activate("zebra"), activate("zebra")],
        "loaded": [
            ("read_skill_resource", {"name": "zebra", "path": "stripes.png"}),
            ("run_skill_script", {"name": "zebra", "path": "count.py", "arguments": ["둘"]}),
            ("activate_skill", '{"name": "zeb'),
        ],
        "used": [activate("survey")],
        "in the fork": [bash("echo surveyed")],
        "fork granted": "Three zebras.",
        "after the fork": [bash("echo again")],
        "asked again": "Counted.",
        "summary asked": "So far, so good.",
        "restarted": [activate("zebra"), activate("deploy"), bash("echo restarted")],
        "last": "Done.",
    }
    saved = {"messages": [], "state": None}
    with scripted_model(script.values()) as (url, requests):
        program(provider, url, user)["converse"](saved)
        program(provider, url, user)["converse"](json.loads(json.dumps(saved)))
    sent = {
        step: json.dumps(request["messages"], ensure_ascii=False)
        for step, request in zip(script, requests, strict=True)
    }

    assert "Deploy to prod from main" in sent["typed"]
    assert "shipped" in sent["granted"] and "not allowed" in sent["granted"]
    assert "zebra" not in json.dumps(requests[0]["tools"]) and "Counts stripes" in sent["found"]
    assert sent["loaded"].count("The user declined") == 2 and "Wipe it all" not in sent["loaded"]
    assert sent["loaded"].count("Count them one by one") == 1
    assert base64.b64encode(PICTURE).decode() in sent["used"]
    assert "Counted 1 argument" in sent["used"] and "not valid JSON" in sent["used"]
    assert "Look around" in sent["in the fork"] and "stripes" not in sent["in the fork"]
    assert "Three zebras" in sent["after the fork"] and "Look around" not in sent["after the fork"]
    assert "Count them one by one" in sent["restarted"] and "Deploy to" in sent["restarted"]
    assert "Deploy to prod" not in sent["restarted"] and "in the past" in sent["restarted"]
    assert sent["last"].count("already in this conversation") == 2
    asked = [re.search(r'"(\w+)"|echo \w+', question)[0] for question in user.questions]
    assert asked == ["echo late", '"wipe"', '"zebra"', '"survey"', "echo again", "echo restarted"]


@both_providers
def test_the_stand_in_rejects_a_lost_call_and_changed_tools(project, program, provider):
    add_skill(project, "a")
    skills = Skills(project, trust=True)
    with scripted_model(["One.", "Two."]) as (url, _):
        reply = program(provider, url, User())["reply"]
        chat, messages = skills.conversation(provider=provider), [{"role": "user", "content": "Hi"}]
        reply(chat, messages)
        add_skill(project, "b")
        chat.renew_tools()
        with pytest.raises(Exception, match="tools have changed"):
            reply(chat, [*messages, {"role": "user", "content": "More."}])
        lost = {"role": "tool", "tool_call_id": "lost", "content": "Text."}
        with pytest.raises(Exception, match="result has no call"):
            reply(chat, [{"role": "user", "content": "Again"}, lost])


def calling(*calls):
    """A model that makes these calls, and the list of the results that it then sees."""
    from pydantic_ai import Agent
    from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel

    results = []

    def model(messages, _):
        if len(messages) == 1:
            return ModelResponse([ToolCallPart(*call) for call in calls])
        results.extend(part.content for part in messages[-1].parts)
        return ModelResponse([TextPart("Done.")])

    return Agent(FunctionModel(model)), results


async def test_the_recipe_for_pydantic_ai(project):
    lay_out_scenario(project)
    recipe = {}
    exec(RECIPE, recipe)

    async def confirm(question):
        return "wipe" not in question

    chat = Skills(project, trust=True).async_conversation(provider="mcp", confirm=confirm)
    picture = ("read_skill_resource", {"name": "zebra", "path": "stripes.png"})
    agent, results = calling(activate("zebra"), activate("wipe"), picture)
    done = await recipe["run"](agent, chat, "/deploy prod")
    assert "Deploy to prod" in done.all_messages()[0].parts[0].content[1]
    assert "Count them one by one" in results[0] and "declined" in results[1]
    assert results[2].data == PICTURE


async def test_pydantic_ai_gets_a_skills_text_over_mcp(project, home):
    from fastmcp.client.transports import StdioTransport
    from pydantic_ai.mcp import MCPToolset

    add_skill(project, "a", body="The steps.")
    arguments = ["-m", "skills_ls", "mcp", "--trust", "--workspace", str(project)]
    transport = StdioTransport(sys.executable, arguments, env=dict(os.environ), keep_alive=False)
    agent, results = calling(activate("a"))
    await agent.run("Go.", toolsets=[MCPToolset(transport)])
    assert results == [Skills(project, trust=True).activate("a")["content"]]
