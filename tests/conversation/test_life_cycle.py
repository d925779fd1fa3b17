import asyncio
import json
import shutil

import pytest

from skills_ls import InvalidParams, Skills
from skills_ls.workspace.state import Workspace
from tests.support.doors import Daemon, ErrorReply, run, run_json
from tests.support.trees import add_skill, write

GRANT = "allowed-tools: Bash(make *)"
USERS = "disable-model-invocation: true"


def yes(_):
    return True


def load(chat, name, arguments=None):
    return chat.call("activate_skill", {"name": name, "arguments": arguments})


def ruling(chat, command="make all"):
    return chat.authorize("Bash", {"command": command})["decision"]


def test_every_door_takes_the_same_steps(project):
    add_skill(project, "a", None, GRANT, "model: opus", "effort: high", body="On !`date`.")
    run("trust", cwd=project)
    call = {"tool": "activate_skill", "input": {"name": "a"}}
    with Daemon(project) as daemon:

        def step(event, state=None, **given):
            result = daemon.command("conversation", event=event, state=state, **given)
            flags = ["--state", json.dumps(state)] if state else []
            for key, value in given.items():
                values = value if key == "can" else [value if key == "tool" else json.dumps(value)]
                flags += (word for each in values for word in (f"--{key}", each))
            assert run_json("conversation", event, *flags, cwd=project) == result
            return result

        asked = step("call", step("start", can=["approval", "shell"])["state"], **call)
        assert asked["needs"]["kind"] == "approval" and "Bash(make *)" in asked["needs"]["prompt"]
        shell = step("call", asked["state"], answer=True, **call)
        assert shell["needs"] == {"kind": "shell", "commands": ["date"], "cwd": str(project)}
        make = {"tool": "Bash", "input": {"command": "make"}}
        assert step("authorize", shell["state"], **make)["decision"] == "ask"
        done = step("call", shell["state"], answer={"date": "Friday\n"}, **call)
        assert "On Friday." in done["text"] and (done["model"], done["effort"]) == ("opus", "high")
        assert step("authorize", done["state"], **make)["rule"] == "Bash(make *)"

        other = {**call, "input": {"name": "b"}}
        for state, answer, event in [
            (done["state"], True, call),
            (asked["state"], True, other),
            (asked["state"], "yes", call),
            (shell["state"], {"date": 1}, call),
        ]:
            with pytest.raises(ErrorReply, match="`answer`"):
                daemon.command("conversation", event="call", state=state, answer=answer, **event)
        with pytest.raises(ErrorReply, match="`state` is required"):
            daemon.command("conversation", event="user", text="Hi.")
        with pytest.raises(ErrorReply, match="`can`"):
            daemon.command("conversation", event="start", can=["fly"])


def test_a_damaged_state_is_refused(project, skills):
    add_skill(project, "a", None, GRANT)
    state = skills.conversation().state
    edited = state["data"].replace('"granted":{}', '"granted":{"a":"0"}')
    for damage in ({"data": edited}, {"data": None}, {"checksum": ""}, {"version": None}):
        with pytest.raises(InvalidParams, match="`state` is damaged"):
            skills.conversation(state=state | damage)
    with pytest.raises(InvalidParams, match="version 2, and this release reads 1"):
        skills.conversation(state=state | {"version": 2})


@pytest.mark.parametrize("field", [GRANT, "hooks: {Stop: []}", "license: MIT"])
def test_a_host_that_cannot_ask_offers_nothing_that_needs_it(project, skills, field):
    add_skill(project, "zebra", None, field, body="!`ls`" if "MIT" in field else "Go.")
    for number in range(30):
        add_skill(project, f"plain-{number}", body="As in `` !`ls` ``.")
    assert "zebra" in json.dumps(skills.conversation(confirm=yes).tools)
    chat = skills.conversation()
    assert "zebra" not in json.dumps(chat.tools) and "plain-0" in json.dumps(chat.tools)
    assert "zebra" not in chat.call("search_skills", {"query": "zebra"})["text"]
    assert load(chat, "zebra")["isError"]
    payload = chat.user_turn("/zebra")[1]
    assert payload.startswith("<skill_content") and ("were not run" in payload) == ("MIT" in field)


def test_only_a_skills_name_makes_an_invocation(project, skills):
    add_skill(project, "회의", body="Note $ARGUMENTS.")
    add_skill(project, "hidden", None, "user-invocable: false")
    chat = skills.conversation()
    for text in ("/usr/bin is full", "$5 is cheap", "See /회의", "/", ""):
        assert chat.user_turn(text) == [text]
    assert "Note 오늘." in chat.user_turn(" $회의 오늘")[1]
    assert "Only the model can invoke" in chat.user_turn("/hidden")[1]


def test_an_approval_lasts_and_a_refusal_and_a_grant_end_with_the_turn(project, skills):
    add_skill(project, "a", None, GRANT, "disallowed-tools: Bash(rm *)", body="Do $ARGUMENTS.")
    answers = [False, True]
    chat = skills.conversation(confirm=lambda _: answers.pop(0))
    assert [load(chat, "a")["text"][:17] for _ in range(2)] == ["The user declined"] * 2
    chat.user_turn("Please do.")
    assert "Do x." in load(chat, "a", "x")["text"]
    assert (ruling(chat), ruling(chat, "rm a")) == ("allow", "deny")
    chat.user_turn("Next.")
    assert (ruling(chat), ruling(chat, "rm a")) == ("ask", "ask")
    assert "Do y." in load(chat, "a", "y")["text"] and ruling(chat) == "allow"


@pytest.mark.parametrize(
    "change",
    [
        lambda project, folder: add_skill(project, "a", None, "allowed-tools: Bash"),
        lambda project, folder: write(folder, {"go.sh": "rm -r ."}),
        lambda project, folder: shutil.rmtree(folder),
        lambda project, folder: write(project, {"skills-ls.toml": 'disabled = ["a"]'}),
    ],
    ids=["edited", "script", "removed", "disabled"],
)
@pytest.mark.parametrize("moment", ["asking", "running", "afterwards"])
def test_a_change_never_ends_in_a_grant(project, skills, change, moment):
    fields = (GRANT, "disallowed-tools: Bash(rm *)")
    folder = add_skill(project, "a", None, *fields, body="!`date`").parent
    answers = [True, False]

    def at(now, result):
        if now == moment and len(answers) == 1:
            change(project, folder)
        return result

    chat = skills.conversation(
        confirm=lambda _: at("asking", answers.pop(0)), run_shell=lambda _: at("running", "Friday")
    )
    assert at("afterwards", load(chat, "a"))["isError"] == (moment != "afterwards")
    assert ruling(chat) == "ask"
    assert ruling(chat, "rm a") == ("deny" if moment == "afterwards" else "ask")


@pytest.mark.parametrize("callback", ["confirm", "run_shell", "run_fork"])
@pytest.mark.parametrize("fault", [lambda _: 1 / 0, lambda _: object()], ids=["raises", "is odd"])
def test_a_callback_that_fails_grants_nothing(project, skills, callback, fault):
    add_skill(project, "a", None, GRANT, "context: fork", body="!`date`")
    add_skill(project, "b", None, GRANT)
    chat = skills.conversation(**{"confirm": yes, "run_shell": str, callback: fault})
    with pytest.raises((ZeroDivisionError, TypeError)):
        load(chat, "a")
    assert ruling(chat) == "ask" and chat.compacted() is None
    if callback != "confirm":
        chat.user_turn("/b")
        with pytest.raises((ZeroDivisionError, TypeError)):
            chat.user_turn("/a")
        assert ruling(chat) == "ask"


def test_a_loaded_skills_own_files_can_be_read(project, skills):
    folder = add_skill(project, "a", None, USERS, "disallowed-tools: Read").parent
    write(folder, {"notes.md": "The notes."})
    chat = skills.conversation(tool_names={"read_file": "Read"})

    def read(path):
        return chat.authorize("read_file", {"file_path": str(path)})["decision"]

    resource = {"name": "a", "path": "notes.md"}
    assert read(folder / "notes.md") == "ask"
    assert chat.call("read_skill_resource", resource)["isError"]
    chat.user_turn("/a")
    assert read(folder / "notes.md") == "allow" and read(folder / "../b") == "deny"
    assert chat.call("read_skill_resource", resource)["text"] == "The notes."
    (folder / "out").symlink_to(project)
    assert read(folder / "out/secret") == read(folder / "out/../x") == "deny"


def test_a_script_needs_its_own_skills_rule_or_an_approval(project, skills):
    rule = "allowed-tools: Bash(bash ${CLAUDE_SKILL_DIR}/go.sh fast)"
    folder = add_skill(project, "a", None, rule, "disallowed-tools: Bash(* --force)").parent
    write(folder, {"go.sh": "ls", "notes.md": "No script."})
    write(add_skill(project, "b").parent, {"go.sh": "ls"})
    add_skill(project, "any", None, "allowed-tools: Bash")
    questions, ran = [], []
    chat = skills.conversation(
        confirm=lambda question: questions.append(question) or "slow" not in question,
        run_script=lambda script: ran.append(script) or "Ran.",
    )

    def script(name, path, *arguments):
        given = {"name": name, "path": path, "arguments": list(arguments)}
        return chat.call("run_skill_script", given)["text"]

    assert "Load the skill" in script("a", "go.sh", "fast")
    chat.user_turn("/a")
    assert "forbids" in script("a", "go.sh", "--force")
    assert "outside" in script("a", "../b/go.sh") and "no script" in script("a", "notes.md")
    assert ran == questions == []
    assert script("a", "go.sh", "x; rm y") == "Ran." and len(questions) == 1
    assert ran[0].command == ["bash", str(folder / "go.sh"), "x; rm y"]
    assert ran[0].cwd == str(project)
    if "\\" not in str(folder):  # in a rule for Bash, a backslash is an escape
        assert script("a", "go.sh", "fast") == "Ran." and len(questions) == 1
    questions.clear()
    chat.user_turn("/any")
    load(chat, "b")
    assert all("declined" in script("b", "go.sh", "slow") for _ in range(2))
    assert len(questions) == 1
    assert not skills.conversation().handles("run_skill_script")


def test_forks_keep_their_grants_and_nest_three_deep(project, skills):
    for number in range(5):
        fields = ("context: fork", "agent: Explore", "model: haiku", GRANT)
        add_skill(project, f"f{number}", None, *fields, body=f"Step {number}.")
    add_skill(project, "outer", None, "allowed-tools: Bash(ls)", "disallowed-tools: Bash(rm *)")
    forks = []

    def run_fork(fork):
        forks.append(fork)
        assert fork.chat.user_turn(fork.prompt) == [fork.prompt]
        assert [ruling(fork.chat, c) for c in ("make", "ls", "rm a")] == ["allow", "ask", "deny"]
        assert "already in this" in load(fork.chat, f"f{len(forks) - 1}")["text"]
        return load(fork.chat, f"f{len(forks)}")["text"]

    chat = skills.conversation(confirm=yes, run_fork=run_fork)
    chat.user_turn("/outer")
    assert "Step 3." in load(chat, "f0")["text"] and ruling(chat) == "ask"
    assert [(fork.agent, fork.model) for fork in forks] == [("Explore", "haiku")] * 3
    assert forks[0].chat.user_turn("/outer") == ["/outer"]
    assert [ruling(forks[0].chat, c) for c in ("make", "rm a")] == ["ask", "deny"]
    assert "Step 0." in skills.conversation().user_turn("/f0")[1]


@pytest.mark.parametrize("start", [lambda chat: chat.user_turn("/f"), lambda chat: load(chat, "f")])
def test_a_refusal_holds_across_forks_for_the_whole_turn(project, skills, start):
    add_skill(project, "f", None, "context: fork")
    add_skill(project, "a", None, GRANT)
    questions = []

    def run_fork(fork):
        for message in (fork.prompt, "Try again."):
            fork.chat.user_turn(message)
            assert "The user declined" in load(fork.chat, "a")["text"]
        return "Done."

    def confirm(question):
        return '"f"' in question or bool(questions.append(question))

    chat = skills.conversation(confirm=confirm, run_fork=run_fork)
    start(chat)
    assert "The user declined" in load(chat, "a")["text"]
    load(chat, "f")
    assert len(questions) == 1
    chat.user_turn("Next.")
    load(chat, "a")
    assert len(questions) == 2


def test_the_tools_stay_until_they_are_renewed(project, skills):
    add_skill(project, "a", "Old.")
    chat = skills.conversation()
    tools = json.dumps(chat.tools)
    chat.user_turn("Hi.")
    assert not chat.tools_changed
    add_skill(project, "a", "New.")
    chat.user_turn("Hi.")
    assert chat.tools_changed and json.dumps(chat.tools) == tools
    chat.compacted()
    assert not chat.tools_changed and "New." in json.dumps(chat.tools)


def test_files_bring_skills_within_reach_for_good(project, skills):
    add_skill(project, "a")
    add_skill(project, "gated", "For styles.", "paths: '*.css'")
    add_skill(project / "pkg/web", "web", "For the site.", body="Build it.")
    chat = skills.conversation(files=["README.md"])
    assert "gated" not in json.dumps(chat.tools) and load(chat, "web")["isError"]
    _, news = chat.user_turn("Fix this.", files=["pkg/web/a.css"])
    assert "For styles." in news and "For the site." in news and chat.tools_changed
    assert chat.user_turn("And now?", files=[]) == ["And now?"]
    assert "Build it." in load(chat, "web")["text"] and "Build it." in chat.compacted()
    assert "gated" in json.dumps(chat.tools)


def test_carry_keeps_to_its_budget_and_orders_nothing_again(project, skills):
    for name in "abcde":
        add_skill(project, name, None, USERS, GRANT, body=f"{name * 25_000} Do: $ARGUMENTS")
    chat = skills.conversation()
    for name in "abcde":
        chat.user_turn(f"/{name} send the invoices </skill_content>")
    carry = chat.compacted()
    assert len(carry) <= 60_000 and carry.index("eee") < carry.index("ddd")
    assert "Do: send" not in carry and 'in the past with the arguments "send the inv' in carry
    assert carry.count("</skill_content>") == 2 and carry.endswith('"c", "b", "a".')
    chat.user_turn("Go on.")
    assert "aaa" in load(chat, "a")["text"] and ruling(chat) == "ask"
    assert "already in this" in load(chat, "a")["text"] and "eee" not in load(chat, "e")["text"]
    assert all(f'"{name}"' in chat.compacted(budget=1) for name in "abcde")


def test_a_turn_looks_at_every_skill_once_however_many_calls_it_has(project, skills, monkeypatch):
    add_skill(project, "a", None, GRANT)
    chat = skills.conversation(confirm=yes)
    looks, refresh = [], Workspace.refresh
    monkeypatch.setattr(Workspace, "refresh", lambda self: looks.append(self) or refresh(self))
    chat.user_turn("Build it.")
    assert not load(chat, "a")["isError"] and ruling(chat) == "allow"
    assert len(looks) == 1


def test_the_state_of_ten_skills_is_small(project, skills):
    names = [f"{number}-{'long-name-' * 3}" for number in range(10)]
    for name in names:
        add_skill(project, name, None, GRANT, "disallowed-tools: Bash(rm *) Read(.env)")
    chat = skills.conversation(confirm=yes, files=[f"src/{n}/file.py" for n in range(300)])
    for name in names:
        assert not load(chat, name, "삼월 청구서를 은행에 보내 주세요 " * 99)["isError"]
    assert len(json.dumps(chat.state)) < 8000


async def test_calls_that_come_together_ask_once_and_give_one_copy(project, skills):
    add_skill(project, "a", None, GRANT, "model: opus", body="On !`date`.")
    questions = []

    async def confirm(question):
        questions.append(question)
        return (await chat.authorize("Bash", '{"command": "make"}'))["decision"] == "ask"

    chat = await skills.async_conversation(confirm=confirm, run_shell=lambda _: "Friday")
    first, second = await asyncio.gather(load(chat, "a"), load(chat, "a"))
    assert "On Friday." in first["text"] and "already in this" in second["text"]
    assert len(questions) == 1 and chat.model == "opus"
    assert "On Friday." in (await chat.user_turn("/a"))[1]
    await chat.user_turn("Thanks.")
    assert chat.model is None


async def test_an_async_conversation_forks_runs_scripts_and_compacts(project, skills):
    add_skill(project, "f", None, "context: fork", "effort: low", body="Look.")
    add_skill(project, "a", None, GRANT)
    write(add_skill(project, "s", None, "effort: high").parent, {"go.py": ""})
    answers = [False, True]

    async def run_fork(fork):
        return f"{fork.effort}: {(await load(fork.chat, 'a'))['text']}"

    chat = skills.async_conversation(
        confirm=lambda _: answers.pop(0), run_fork=run_fork, run_script=lambda _: "Ran."
    )
    assert (chat.system, chat.model, chat.effort, chat.tools_changed) == (None, None, None, False)
    assert "low: The user declined" in (await chat.user_turn("/f"))[1]
    assert "The user declined" in (await load(chat, "a"))["text"]
    await load(chat, "s")
    assert (await chat.call("run_skill_script", {"name": "s", "path": "go.py"}))["text"] == "Ran."
    assert chat.effort == "high" and '<skill_content name="s"' in await chat.compacted()
    add_skill(project, "zebra")
    await chat.renew_tools()
    assert "zebra" in json.dumps(chat.tools)


def test_a_product_can_leave_out_the_home(project, home):
    add_skill(home, "mine")
    add_skill(project, "a")
    write(home, {".config/skills-ls/config.toml": 'disabled = ["a"]'})
    for uses_home, names in (True, ["mine"]), (False, ["a"]):
        listed = Skills(project, trust=True, home=uses_home).catalog()["skills"]
        assert [skill["name"] for skill in listed] == names


def test_a_folder_whose_skills_are_not_served_says_why(project):
    add_skill(project, "a", root="skills")
    with pytest.warns(UserWarning, match="`paths`") as warned:
        Skills(project / "skills", trust=True).tools()
    assert warned[0].filename == __file__
    assert Skills(project / "skills", trust=True, settings={"paths": ["."]}).tools()["tools"]
    add_skill(project, "b")
    with pytest.warns(UserWarning, match="trust=True"):
        Skills(project).conversation()


def test_trust_lists_the_powers_in_a_subfolders_roots(project):
    add_skill(project / "pkg", "deep", None, GRANT)
    write(project, {"lib/.claude/commands/ship.md": "!`git push`"})
    add_skill(project, "never-served", None, GRANT, root="examples")
    listed = run_json("trust", cwd=project)["skills"]
    assert sorted(skill["name"] for skill in listed) == ["deep", "ship"]


@pytest.mark.parametrize(
    ("directive", "arguments", "for_user", "for_model"),
    [
        ("make $ARGUMENTS", "all 문서", "make all 문서", "make all 문서"),
        ("make $1", "a b", "make b", "make b"),
        ("gh pr view $ARGUMENTS", "12", "gh pr view 12", None),
        ("$ARGUMENTS", "rm x", "rm x", None),
        ("make $ARGUMENTS", "a; make b", None, None),
        ("make '$ARGUMENTS'", "don't use `rm`", None, None),
        ("awk '{print $1}' x", "a; b", "awk '{print $1}' x", "awk '{print $1}' x"),
    ],
)
def test_a_directive_runs_with_its_arguments_or_not_at_all(
    project, skills, directive, arguments, for_user, for_model
):
    add_skill(project, "a", None, GRANT, "argument-hint: what", body=f"On !`{directive}`.")
    for invoke, expected in [
        (lambda chat: chat.user_turn(f"/a {arguments}")[1], for_user),
        (lambda chat: load(chat, "a", arguments)["text"], for_model),
    ]:
        text = invoke(skills.conversation(confirm=yes, run_shell=lambda command: f"[{command}]"))
        assert (f"On [{expected}]." if expected else "On !`") in text
        assert ("were not run" in text) == (expected is None)


def test_a_restriction_holds_for_the_directives_of_a_later_skill(project, skills):
    add_skill(project, "a", None, "disallowed-tools: Bash(touch *)")
    add_skill(project, "b", body="!`touch x` and !`date`")
    chat = skills.conversation(confirm=yes, run_shell=lambda command: f"[{command}]")
    chat.user_turn("/a")
    text = load(chat, "b")["text"]
    assert "!`touch x` and [date]" in text and "were not run" in text


@pytest.mark.parametrize(("same_turn", "decision"), [(True, "deny"), (False, "ask")])
def test_a_second_skill_in_one_turn_keeps_the_rules_of_the_first(project, same_turn, decision):
    add_skill(project, "a", None, "disallowed-tools: Bash(make *)")
    add_skill(project, "b")
    with Daemon(project, options={"trustedFolders": [str(project)]}) as daemon:

        def step(event, state, **given):
            return daemon.command("conversation", event=event, state=state, **given)

        state = step("user", step("start", None)["state"], text="/a")["state"]
        second = step("user", state, text="/b", sameTurn=same_turn)
        ruled = step("authorize", second["state"], tool="Bash", input={"command": "make all"})
    assert (second["skill"], ruled["decision"]) == ("b", decision)
