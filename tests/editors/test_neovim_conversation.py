"""The Lua conversation, and the session that the adapters share.

`python -m tests.oracle.neovim_hosts` runs the adapters in the real assistants.
"""

import pytest

from tests.support.trees import add_skill, write

GRANT = "allowed-tools: Bash(make *)"
HELPERS = """
function _G.replying(err, result) table.insert(replies, { err = err, result = result or {} }) end
function _G.start(options)
  require("skills_ls.conversation").start(options, function(err, started)
    _G.chat = started
    replying(err)
  end)
end
function _G.ask(question, answer)
  table.insert(questions, { shown = { prompt = question }, answer = answer })
end
"""
LOAD = "chat:call('activate_skill', { name = ... }, replying)"


@pytest.fixture
def nvim(start, trusted):
    nvim = start(trusted)
    nvim.lua(HELPERS)
    return nvim


def ruling(nvim):
    nvim.lua("chat:authorize('Bash', { command = 'make' }, replying)")
    return nvim.reply()["result"]["decision"]


def test_calls_take_turns_and_the_state_can_be_saved(nvim, trusted):
    add_skill(trusted, "a", None, GRANT, body="On !`date` and !`pwd`.")
    nvim.lua("start({ confirm = ask, run_shell = function(it, answer) answer(it.command) end })")
    nvim.reply()
    nvim.lua(f"{LOAD}; {LOAD}", "a")
    assert "Bash(make *)" in nvim.question()["prompt"] and ruling(nvim) == "ask"
    nvim.answer(True)
    assert "On date and pwd." in nvim.reply()["result"]["text"]
    assert "already in this" in nvim.reply()["result"]["text"]
    nvim.lua("start({ state = vim.json.decode(vim.json.encode(chat.state)) })")
    assert "err" not in nvim.reply() and ruling(nvim) == "allow"
    nvim.lua("start({ state = { version = 1 } })")
    assert "damaged" in nvim.reply()["err"]["message"]


@pytest.mark.parametrize("confirm", ["error('broken')", "select(2, ...)('yes')"])
def test_a_callback_that_fails_grants_nothing(nvim, trusted, confirm):
    add_skill(trusted, "a", None, GRANT)
    nvim.lua(f"start({{ confirm = function(...) {confirm} end }})")
    nvim.reply()
    nvim.lua(LOAD, "a")
    assert "err" in nvim.reply() and ruling(nvim) == "ask"


def test_a_late_yes_counts_for_nothing_in_the_next_turn(nvim, trusted):
    add_skill(trusted, "a", None, GRANT)
    nvim.lua("start({ confirm = ask })")
    nvim.reply()
    nvim.lua(LOAD, "a")
    nvim.question()
    nvim.lua("chat:user_turn({ text = 'Never mind.' }, replying)")
    assert "gone on" in nvim.reply()["err"]["message"]
    assert nvim.reply()["result"]["texts"] == ["Never mind."]
    nvim.answer(True)
    assert ruling(nvim) == "ask"


def test_a_fork_has_its_own_grants(nvim, trusted):
    add_skill(trusted, "a", None, GRANT, "context: fork")
    nvim.lua(
        "start({ run_fork = function(fork, answer)"
        " fork.chat:authorize('Bash', { command = 'make' },"
        " function(_, ruling) answer(ruling.decision) end) end })"
    )
    nvim.reply()
    nvim.lua("chat:user_turn({ text = '/a' }, replying)")
    assert nvim.reply()["result"]["texts"][1].endswith("allow") and ruling(nvim) == "ask"


def test_a_refusal_in_a_fork_holds_for_its_parents_turn(nvim, trusted):
    add_skill(trusted, "f", None, "context: fork")
    add_skill(trusted, "a", None, GRANT)
    nvim.lua(
        "start({ confirm = ask, run_fork = function(fork, answer)"
        " fork.chat:call('activate_skill', { name = 'a' }, function() answer('Done.') end) end })"
    )
    nvim.reply()
    nvim.lua("chat:user_turn({ text = '/f' }, replying)")
    nvim.question()
    nvim.answer(False)
    nvim.reply()
    nvim.lua(LOAD, "a")
    assert "The user declined" in nvim.reply()["result"]["text"]


def test_a_session_runs_directives_passes_open_files_and_keeps_skills(nvim, trusted):
    body = r"Bytes: !`printf 'a\377b 한글'; exit 3`"
    add_skill(trusted / "pkg", "deep", None, "disable-model-invocation: true", body=body)
    nvim.command("badd pkg/page.txt")
    nvim.lua("_G.session = require('skills_ls.assistants.session').open()")
    payload = nvim.lua("return session:user_turn_and_wait('/deep')")
    assert "Bytes: aÿb 한글\n(exit status 3)" in payload
    keep = "session:keep_skills({ ... }); return session.carry"
    assert nvim.lua(keep, payload) is None
    assert "Bytes:" in nvim.lua(keep, payload[:-30])


def test_a_grant_is_not_used_from_another_folder(nvim, trusted):
    add_skill(trusted, "a", None, GRANT, "disallowed-tools: Bash(rm *)")
    write(trusted, {"sub/file": ""})
    nvim.lua("_G.session = require('skills_ls.assistants.session').open()")
    nvim.lua("session:user_turn_and_wait('/a')")

    def judged(command, folder):
        call = {"tool": "Bash", "input": {"command": command}, "cwd": str(folder)}
        return nvim.lua("return { session:authorize_and_wait(...) }", call)

    assert (judged("make", trusted), judged("make", trusted / "sub")) == ([True], [False])
    assert "Bash(rm *)" in judged("rm a", trusted / "sub")[1]


CODECOMPANION = """
local release = ...
_G.config = { tools = { groups = {}, opts = {} }, slash_commands = {} }
_G.chat = {
  bufnr = 1, adapter = { type = "http", opts = {}, map_roles = function(_, them) return them end },
  messages = {}, callbacks = {}, tool_registry = { in_use = { activate_skill = true } },
  context = {
    ids = {},
    add = function(self, item) table.insert(self.ids, item.id) end,
    get_from_chat = function(self) return self.ids end,
  },
  add_callback = function(self, name, callback) self.callbacks[name] = callback end,
  add_message = function(self, message) table.insert(self.messages, message) end,
  add_tool_output = function(_, _, output) table.insert(replies, { output = output }) end,
  submit = function(self)
    if self.callbacks.on_before_submit(self) ~= false then
      local tools = { ["<tool>activate_skill</tool>"] = {}, ["<tool>search_skills</tool>"] = {} }
      local payload = { messages = vim.deepcopy(self.messages), tools = { tools } }
      self.callbacks.on_submitted(self, { payload = payload })
      table.insert(replies, payload)
    end
  end,
}
package.loaded["codecompanion"] = {
  version = function() return release end,
  buf_get_chat = function() return chat end,
}
package.loaded["codecompanion.config"] = { interactions = { chat = config } }
package.loaded["codecompanion.interactions.chat.tools"] = {}
package.loaded["codecompanion.interactions.chat.parser"] = { messages = function() end }
require("codecompanion._extensions.skills_ls").setup({})
vim.api.nvim_exec_autocmds("User", { pattern = "CodeCompanionChatCreated", data = { bufnr = 1 } })

function _G.call(name, input)
  local tool = config.tools[name].callback()
  tool.cmds[1]({ chat = chat }, input, { output_cb = function(message)
    tool.output[message.status](tool, { message.data }, { tools = { chat = chat } })
  end })
end
"""


@pytest.mark.parametrize("release", ["19.22.0", "20.0.1", "21.0.0"])
def test_codecompanion_gets_tool_output_as_its_release_takes_it(nvim, trusted, release):
    add_skill(trusted, "a", body="The steps.")
    nvim.lua(CODECOMPANION, release)
    nvim.lua("call('activate_skill', { name = 'a', arguments = vim.NIL })")
    output = nvim.reply()["output"]
    assert isinstance(output, str) == release.startswith("19")
    assert "The steps." in (output if isinstance(output, str) else output["content"])


def test_codecompanion_offers_no_skill_twice_and_no_needless_tool(nvim, trusted):
    add_skill(trusted, "ours")
    nvim.lua(CODECOMPANION, "21.0.0")
    offers = [
        {"role": "system", "content": name, "context": {"id": f"<skill>{name}</skill>"}}
        for name in ("ours", "theirs")
    ]
    nvim.lua("chat.messages = ...; chat:submit()", offers)
    payload = nvim.reply()
    assert [message["content"] for message in payload["messages"]] == ["theirs"]
    [tool] = payload["tools"][0].values()
    assert "<name>ours</name>" in tool["function"]["description"]


def test_codecompanions_picker_adds_a_skill_with_its_arguments(start, project):
    fields = ("argument-hint: <topic>", "disable-model-invocation: true")
    add_skill(project, "notes", None, *fields, body="Summarise $ARGUMENTS.\n")
    add_skill(project, "quiet", None, "user-invocable: false")
    nvim = start(project)
    nvim.lua(CODECOMPANION, "19.22.0")
    nvim.lua("config.slash_commands.skill.callback(chat)")
    nvim.choose("Trust")
    assert len(nvim.choose("notes")["rows"]) == 1
    assert "<topic>" in nvim.question()["prompt"]
    nvim.answer("회의")
    nvim.lua("chat:submit()")
    assert "Summarise 회의." in nvim.reply()["messages"][-1]["content"]


@pytest.mark.parametrize(
    ("command", "told"),
    [
        ("printf half; exit 3", "half\n(exit status 3)"),
        ("printf half; kill -KILL $$", "half\n(ended by signal 9)"),
        (
            "printf a; printf '가%.0s' {1..20000}",
            f"a{'가' * 9999}\n(The rest of the output was cut.)",
        ),
    ],
    ids=["failed", "killed", "long"],
)
def test_the_model_is_told_when_output_is_not_whole(nvim, trusted, command, told):
    run = "require('skills_ls.assistants.run').shell"
    directive = {"command": command, "cwd": str(trusted)}
    nvim.lua(f"{run}(..., function(output) replying(nil, output) end)", directive)
    assert nvim.reply()["result"] == told
