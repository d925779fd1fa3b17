"""The manual's host loop, with the providers' own SDKs against a stand-in for their servers."""

import json
import re

import pytest

from skills_ls import Skills
from tests.support.models import scripted_model
from tests.support.trees import ROOT, add_skill, write

MANUAL = (ROOT / "docs/assistants.md").read_text(encoding="utf-8")
LOOP, CHATS = re.findall(r"(?s)```python\n(.*?)```", MANUAL)[:2]
EXAMPLE = {"json": json}
exec(LOOP + CHATS, EXAMPLE)

both_providers = pytest.mark.parametrize("provider", ["anthropic", "openai"])


class Host:
    tools = ("Bash",)

    def __init__(self, compact_after=None):
        self.decisions, self.questions, self.compact_after = [], [], compact_after

    def run(self, tool, given, decision):
        self.decisions.append((given["command"], decision))
        return f"Judged: {given['command']}"

    def confirm(self, question):
        self.questions.append(question)
        return True

    def summary(self, messages):
        return self.compact_after and self.compact_after in str(messages) and "So far, so good."


def chat_with(provider, url):
    sdk = __import__(provider)
    options = {"base_url": url, "api_key": "none", "max_retries": 0}
    options["http_client"] = sdk.DefaultHttpxClient(trust_env=False)
    if provider == "anthropic":
        return EXAMPLE["AnthropicChat"](sdk.Anthropic(**options), "any", [])
    return EXAMPLE["OpenAIChat"](sdk.OpenAI(**options), "any", [])


def bash(command):
    return "Bash", {"command": command}


def test_it_has_at_most_twenty_lines():
    assert len(LOOP.splitlines()) <= 20


@both_providers
def test_from_a_search_to_the_far_side_of_compaction(project, provider):
    for number in range(40):
        add_skill(project, f"filler-{number}")
    rules = ("allowed-tools: Bash(make *)", "disallowed-tools: Bash(make clean)")
    file = add_skill(project, "zebra", "Counts stripes.", *rules, body="The steps.")
    write(file.parent, {"notes.md": "The notes."})
    skills, host = Skills(project, trust=True, settings={"catalogBudget": 1500}), Host()
    host.compact_after = "Judged: make clean"
    activate = ("activate_skill", {"name": "zebra", "invokedBy": "user"})
    script = [
        [("search_skills", {"query": "how many stripes"}), bash("make early")],
        [activate],
        [("read_skill_resource", {"name": "zebra", "path": "notes.md"})],
        [bash("make all"), bash("make all; rm x"), bash("make clean")],
        [activate, bash("make late")],
        "Done.",
    ]
    with scripted_model(script) as (url, requests):
        chat = chat_with(provider, url)
        assert EXAMPLE["turn"]([chat.user("Count them.")], chat, skills, host) == "Done."

    assert "zebra" not in json.dumps(requests[0]) and "search_skills" in json.dumps(requests[0])
    sent = [json.dumps(request["messages"]) for request in requests]
    assert "Counts stripes." in sent[1] and "The steps." in sent[2] and "The notes." in sent[3]
    assert len(requests[4]["messages"]) == 1 and "So far, so good." in sent[4]
    assert sent[5].count("The steps.") == 1 and "already in this conversation" in sent[5]
    assert len(host.questions) == 1 and "Bash(make *)" in host.questions[0]
    assert [decision for _, decision in host.decisions] == ["ask", "allow", "ask", "deny", "allow"]


@both_providers
def test_a_forked_skill_runs_apart_with_its_own_rules(project, provider):
    add_skill(project, "survey", None, "context: fork", "allowed-tools: Bash(ls)", body="Look.")
    script = [[("activate_skill", {"name": "survey"})], [bash("ls")], "Three.", [bash("ls")], "OK."]
    host = Host()
    with scripted_model(script) as (url, requests):
        chat = chat_with(provider, url)
        EXAMPLE["turn"]([chat.user("Private.")], chat, Skills(project, trust=True), host)
    apart, last = json.dumps(requests[1]["messages"]), json.dumps(requests[-1]["messages"])
    assert "Look." in apart and "Private." not in apart
    assert "Three." in last and "Look." not in last
    assert host.decisions == [("ls", "allow"), ("ls", "ask")]


@both_providers
def test_the_stand_in_rejects_a_result_without_its_call(provider):
    with scripted_model([]) as (url, _), pytest.raises(Exception, match="result has no call"):
        chat = chat_with(provider, url)
        chat.ask([chat.user("Hi."), *chat.results({"lost": "Text."})], [])
