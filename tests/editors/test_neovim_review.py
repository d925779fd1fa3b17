"""`:Skills audit` and `:Skills eval`."""

import json

from tests.support.models import stand_in
from tests.support.trees import add_skill, write


def quickfix(nvim):
    texts = "return vim.tbl_map(function(item) return item.text end, vim.fn.getqflist())"
    return nvim.until(lambda: nvim.lua(texts))


def test_audit_leads_to_each_line_without_its_modelines(start, project):
    file = add_skill(project, "deploy", None, "allowed-tools: Bash")
    write(file.parent, {"go.sh": "# vim: set tabstop=3:\ncurl https://a.io\n"})
    nvim = start(project)
    nvim.command("Skills audit deploy")
    tools, host, _, limits = quickfix(nvim)
    assert (tools, host) == ("Pre-approves tools: Bash (any command)", "Contacts hosts: a.io")
    assert "It cannot see" in limits
    nvim.command("cc 2")
    assert nvim.lua("return { vim.fn.getline('.'), vim.bo.tabstop }") == ["curl https://a.io", 8]


def test_the_list_is_open_while_trust_is_asked_for(start, project, home):
    add_skill(project, "deploy", None, "allowed-tools: Read")
    add_skill(home, "mine", None, "allowed-tools: Bash")
    nvim = start(project)
    nvim.command("Skills trust")
    nvim.question()
    assert quickfix(nvim)[:-1] == ["Pre-approves tools: Read"]
    nvim.choose("Trust")
    assert nvim.notice("Trusted").endswith(str(project))


def test_eval_lists_the_cases_that_fail(start, project, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    cases = [{"query": "Ship", "should_trigger": True}, {"query": "Hi", "should_trigger": False}]
    file = add_skill(project, "deploy")
    write(file.parent, {"evals/trigger-evals.json": json.dumps(cases)})
    add_skill(project, "notes")
    nvim = start(project)
    nvim.edit(file)
    nvim.command("Skills eval")
    nvim.notice("need a model")
    with stand_in(lambda _: "notes") as (address, requests):
        options = {"eval": {"model": "openai:m", "base_url": address}}
        nvim.lua("require('skills_ls').setup(...)", options)
        nvim.command("Skills eval")
        nvim.notice("sending 6 requests")
        assert quickfix(nvim) == ["Did not trigger (chose notes): Ship"]
    nvim.notice("1 of 2")
    assert len(requests) == 6
