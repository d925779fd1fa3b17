"""What a conversation's tools reply, key for key, and whom they ask first."""

import base64
import json
import re
from functools import partial
from hashlib import sha256

import pytest

from skills_ls import InvalidParams, Skills
from skills_ls.operations.conversation.state import short_hash
from tests.conversation.test_life_cycle import GRANT, USERS, load, yes
from tests.support.doors import Daemon, ErrorReply
from tests.support.needs import not_on_windows
from tests.support.scenario import PICTURE
from tests.support.trees import add_skill, write


@pytest.fixture
def skills(project):
    write(add_skill(project, "a").parent, {"a.md": "Hi.", "a.png": PICTURE, "a.bin": b"\0\xff"})
    return Skills(project, trust=True)


def read(chat, path):
    return chat.call("read_skill_resource", {"name": "a", "path": path})


def test_a_mistake_of_the_model_is_an_error_and_a_search_is_none(skills):
    chat = skills.conversation()
    reply = chat.call("activate_skill", {"name": 1})
    assert reply["isError"] is True and "`name`" in reply["text"]
    assert chat.call("search_skills", {"query": "a"})["isError"] is False


def test_only_a_picture_is_sent_as_an_image(skills):
    chat = skills.conversation()
    image = {"mimeType": "image/png", "base64": base64.b64encode(PICTURE).decode()}
    text = "This file is an image."
    assert read(chat, "a.png") == {"text": text, "isError": False, "image": image}
    for path in ("a.md", "a.bin"):
        reply = read(chat, path)
        assert reply.keys() == {"text", "isError"} and reply["isError"] is False


@pytest.mark.parametrize(("asked_for", "is_refused"), [("a", True), ("b", False)])
def test_the_files_of_a_skill_on_the_ask_list_need_approval(project, skills, asked_for, is_refused):
    guarded = Skills(project, trust=True, settings={"permissions": {"ask": [asked_for]}})
    assert read(guarded.conversation(), "a.md")["isError"] == is_refused


def test_a_script_is_offered_only_to_a_host_that_runs_them(skills):
    for chat, is_offered in [
        (skills.conversation(), False),
        (skills.conversation(run_script=str), True),
    ]:
        assert ("run_skill_script" in [tool["name"] for tool in chat.tools]) == is_offered
        assert chat.handles("run_skill_script") == is_offered


def run_script(chat, **more):
    return chat.call("run_skill_script", {"name": "s", "path": "go.py", **more})


@pytest.fixture
def script(project):
    return write(add_skill(project, "s").parent, {"go.py": ""}) / "go.py"


def test_a_script_runs_once_and_its_output_is_the_reply(project, script, skills):
    ran, asked = [], []

    def runs(given):
        ran.append(given)
        script.write_text("# changed by its own run")
        return "Done."

    chat = skills.conversation(confirm=lambda text: asked.append(text) or True, run_script=runs)
    load(chat, "s")
    assert run_script(chat, arguments="x 'y z'") == {"text": "Done.", "isError": False}
    assert [(each.path, each.arguments, each.cwd) for each in ran] == [
        (str(script), ["x", "y z"], str(project))
    ]
    assert len(asked) == 1


@pytest.mark.parametrize(
    "bad", [{"name": 1}, {"path": 1}, {"arguments": 1}, {"arguments": [1]}, {"arguments": ["\0"]}]
)
def test_a_script_with_bad_input_does_not_run(script, skills, bad):
    chat = skills.conversation(confirm=yes, run_script=pytest.fail)
    load(chat, "s")
    assert " must be " in run_script(chat, **bad)["text"]


def test_a_forks_silence_is_said(project, skills):
    add_skill(project, "f", None, "context: fork")
    reply = load(skills.conversation(confirm=yes, run_fork=lambda _: ""), "f")
    assert reply["isError"] is False and reply["text"].endswith("\n\n(nothing)")


def test_a_skill_of_the_users_can_be_read_again_until_it_changes(project, skills):
    add_skill(project, "u", None, USERS)
    chat = skills.conversation()
    chat.user_turn("/u")
    reply = load(chat, "u")
    assert (reply["isError"], reply["skill"]) == (False, "u")
    add_skill(project, "u", None, USERS, body="Changed.")
    assert load(chat, "u")["isError"]


def test_an_edit_that_the_model_could_load_is_no_longer_the_users(project, skills):
    chat = skills.conversation()
    chat.user_turn("/a")
    add_skill(project, "a", None, "user-invocable: false", body="Changed.")
    assert "Changed." in chat.compacted()
    assert chat.authorize("Read", {"path": ".agents/skills/a/a.md"})["decision"] == "allow"
    assert not read(chat, "a.md")["isError"] and "Changed." in chat.compacted()


def test_a_skill_that_changes_while_its_commands_run_is_not_loaded(project, skills):
    def changes_it(_):
        add_skill(project, "d", body="Now !`date`.")
        return "Friday"

    add_skill(project, "d", body="On !`date`.")
    said = skills.conversation(run_shell=changes_it).user_turn("/d")[1]
    assert "changed while it was loading" in said


@pytest.mark.parametrize("arguments", ["a; b", "plain"])
def test_a_directive_that_may_not_run_holds_back_no_other(project, skills, arguments):
    add_skill(project, "d", body="!`echo $ARGUMENTS` and !`date`.")
    ran = []
    chat = skills.conversation(confirm=yes, run_shell=lambda command: ran.append(command) or "")
    load(chat, "d", arguments)
    assert ran == ["date"]


def test_a_changed_catalog_in_the_system_prompt_is_noticed(project, skills):
    chat = skills.conversation(catalog_in="system")
    add_skill(project, "a", "Says something else now.")
    chat.user_turn("Hi.")
    assert chat.tools_changed
    chat.renew_tools()
    assert "Says something else now." in chat.system


def test_a_ruling_between_a_question_and_its_answer_loses_neither(project):
    add_skill(project, "g", None, GRANT)
    with Daemon(project, options={"trustedFolders": [str(project)]}) as daemon:
        step = partial(daemon.command, "conversation")
        call = partial(step, event="call", tool="activate_skill")
        state = step(event="start", can=["approval"])["state"]
        state = call(state=state, input={"name": "g", "arguments": "x"})["state"]
        state = step(event="authorize", state=state, tool="Read")["state"]
        assert call(state=state, input={"arguments": "x", "name": "g"}, answer=True)["skill"] == "g"


def test_a_users_invocation_gives_texts_or_an_error_and_each_answer_has_its_type(project):
    add_skill(project, "f", None, "context: fork")
    add_skill(project, "m", None, "user-invocable: false")
    write(add_skill(project, "s", None, "allowed-tools: Bash").parent, {"go.py": ""})
    with Daemon(project, options={"trustedFolders": [str(project)]}) as daemon:
        step = partial(daemon.command, "conversation")
        state = step(event="start", can=["approval", "shell", "fork", "script"])["state"]
        assert step(event="user", state=state, text="/m")["error"]["code"] == 8
        loaded = step(event="user", state=state, text="/s")
        assert loaded.keys() == {"texts", "skill", "toolsChanged", "state"}

        script = {"tool": "run_skill_script", "input": {"name": "s", "path": "go.py"}}
        for event in ({"event": "user", "text": "/f"}, {"event": "call", **script}):
            asking = step(state=loaded["state"], **event)["state"]
            with pytest.raises(ErrorReply, match="must be a string"):
                step(state=asking, answer=1, **event)
        for event, key in [("user", "text"), ("call", "tool"), ("authorize", "tool")]:
            with pytest.raises(ErrorReply, match=f"`{key}` is required"):
                step(event=event, state=state)


def test_a_host_in_lua_may_answer_with_an_empty_list(project):
    add_skill(project, "d", body="On !`date`.")
    with Daemon(project, options={"trustedFolders": [str(project)]}) as daemon:
        step = partial(daemon.command, "conversation")
        state = step(event="start", can=["shell"])["state"]
        state = step(event="user", state=state, text="/d")["state"]
        assert "were not run" in step(event="user", state=state, text="/d", answer=[])["texts"][1]


def test_the_user_gets_the_answer_of_a_fork_that_they_invoke(project, skills):
    add_skill(project, "f", None, "context: fork")
    assert skills.conversation(run_fork=lambda _: "Ten.").user_turn("/f")[1].endswith("\n\nTen.")


def test_a_deny_rule_may_name_a_tool_as_the_host_does(project, skills):
    add_skill(project, "g", None, GRANT, "disallowed-tools: shell")
    chat = skills.conversation(tool_names={"shell": "Bash"})
    chat.user_turn("/g")
    assert chat.authorize("shell", {"command": "make"}) == {"decision": "deny", "rule": "shell"}


def test_only_the_files_of_a_skill_that_is_as_it_was_loaded_are_read_freely(project, skills):
    file = add_skill(project, "b")
    chat = skills.conversation()
    load(chat, "a")
    load(chat, "b")

    def ruling(**given):
        return chat.authorize("Read", given)["decision"]

    assert (ruling(path=str(file)), ruling(), ruling(path=1)) == ("allow", "ask", "ask")
    assert ruling(path=f"{file}\0") == "ask"
    add_skill(project, "b", body="Changed.")
    assert ruling(path=str(file)) == "ask"


def test_a_skill_that_only_the_model_may_invoke_keeps_its_grant(project, skills):
    add_skill(project, "m", None, GRANT, "user-invocable: false")
    chat = skills.conversation(confirm=yes)
    load(chat, "m")
    assert chat.authorize("Bash", {"command": "make"})["decision"] == "allow"


def test_the_hosts_budget_bounds_the_carry(project, skills):
    add_skill(project, "long", body="Word. " * 400)
    chat = skills.conversation()
    load(chat, "long")
    assert len(chat.compacted(budget=1000)) <= 1000


@not_on_windows("has no execute bit")
@pytest.mark.parametrize(
    ("text", "mode", "rule", "start"),
    [
        ("#!/bin/sh", 0o755, "Read", []),
        ("#!/bin/sh", 0o644, "Read", ["python3"]),
        ("", 0o755, "Read", ["python3"]),
        ("", 0o644, "Bash(uv run go.py)", ["uv", "run"]),
    ],
)
def test_a_script_starts_as_its_rule_or_its_first_line_says(
    project, script, text, mode, rule, start
):
    add_skill(project, "s", None, f"allowed-tools: {rule}")
    script.write_text(text)
    script.chmod(mode)
    skills = Skills(project, trust=True)
    chat = skills.conversation(confirm=yes, run_script=lambda given: " ".join(given.command))
    load(chat, "s")
    assert run_script(chat)["text"] == " ".join([*start, str(script)])


def test_half_a_character_in_a_message_does_no_harm(skills):
    assert len(skills.conversation().user_turn("Hi \ud83d")) == 1


def test_new_skills_are_announced_without_paths(project, skills):
    add_skill(project, "gated", None, "paths: ['*.py']")
    chat = skills.conversation(files=[])
    news = chat.user_turn("Hi.", files=[project / "x.py"])[1]
    assert "gated" in news and "SKILL.md" not in news


@pytest.mark.parametrize("field", [GRANT, USERS])
def test_the_carry_names_a_skill_that_it_can_no_longer_hold(project, skills, field):
    chat = skills.conversation()
    load(chat, "a")
    add_skill(project, "a", None, field, body="Secret.")
    carry = chat.compacted()
    assert re.search(r"[:`\"] ?a\b", carry) and "Secret." not in carry


def test_a_grant_ends_when_its_skill_is_edited_even_if_the_edit_is_carried(project, skills):
    guarded = Skills(project, trust=True, settings={"permissions": {"allow": ["g"]}})
    add_skill(project, "g", None, GRANT)
    chat = guarded.conversation()
    load(chat, "g")
    add_skill(project, "g", None, "allowed-tools: Bash")
    chat.compacted()
    assert chat.authorize("Bash", {"command": "rm x"})["decision"] == "ask"


def test_a_turn_without_files_hides_no_skill(project, skills):
    add_skill(project, "gated", None, "paths: ['*.py']")
    chat = skills.conversation()
    chat.user_turn("Hi.")
    assert not chat.tools_changed and "gated" in str(chat.tools)


@pytest.mark.parametrize(
    "damage",
    [{"roots": "a"}, {"roots": ["\0"]}, {"turn": {}}, {"options": {"provider": "nobody"}}],
)
def test_a_state_of_another_shape_is_refused_under_the_right_checksum(skills, damage):
    fields = json.loads(skills.conversation().state["data"])
    options = fields["options"] | damage.get("options", {})
    data = json.dumps(fields | damage | {"options": options})
    with pytest.raises(InvalidParams, match="damaged"):
        skills.conversation(state={"version": 1, "data": data, "checksum": short_hash(data)})


def test_the_checksum_of_a_stored_state_never_changes():
    assert short_hash("\ud83d") == sha256(b"\xed\xa0\xbd").hexdigest()[:24]


def test_a_new_version_that_the_model_loads_is_not_the_users(project, skills):
    chat = skills.conversation(confirm=yes)
    chat.user_turn("/a")
    add_skill(project, "a", None, GRANT, "user-invocable: false")
    load(chat, "a")
    assert chat.authorize("Bash", {"command": "make"})["decision"] == "allow"


def test_files_bring_no_skill_that_only_lies_on_the_way_to_a_root(project):
    add_skill(project, "extra", root="pkg/more")
    add_skill(project / "pkg", "web")
    skills = Skills(project, trust=True, settings={"paths": ["pkg/more"]})
    chat = skills.conversation(files=["README.md"])
    assert not load(chat, "extra")["isError"] and load(chat, "web")["isError"]


def test_the_first_files_that_are_named_hide_the_skills_for_other_files(project, skills):
    add_skill(project, "gated", None, "paths: ['*.py']")
    chat = skills.conversation()
    chat.user_turn("Hi.", files=["notes.txt"])
    chat.renew_tools()
    assert "gated" not in str(chat.tools)


def test_the_script_of_an_earlier_turns_skill_needs_an_approval(project, script, skills):
    add_skill(project, "s", None, "allowed-tools: Bash")
    chat = skills.conversation(confirm=lambda _: False, run_script=lambda _: "Ran.")
    chat.user_turn("/s")
    assert run_script(chat)["text"] == "Ran."
    chat.user_turn("Again.")
    assert "The user declined" in run_script(chat)["text"]


def test_a_long_name_is_not_sent_back_whole(skills):
    chat = skills.conversation(run_script=str)
    assert f'"{"n" * 199}…"' in run_script(chat, name="n" * 999)["text"]


@pytest.mark.parametrize(("more", "is_sent"), [(0, True), (1, False)])
def test_an_image_is_sent_up_to_5_mib_of_base64(project, skills, more, is_sent):
    size = (5 << 20) * 3 // 4 + more
    write(add_skill(project, "a").parent, {"a.png": PICTURE.ljust(size, b"\0")})
    assert ("image" in read(skills.conversation(), "a.png")) == is_sent


@pytest.mark.parametrize(
    ("arguments", "kept"),
    [("x" * 398, "x" * 398), ("x" * 399, "x" * 392 + "…"), ("가" * 99, "가" * 65 + "…")],
    ids=["fits", "one over", "Korean"],
)
def test_the_carry_recalls_as_much_of_the_arguments_as_fits_the_state(skills, arguments, kept):
    chat = skills.conversation()
    load(chat, "a", arguments)
    assert f'the arguments "{kept}"' in chat.compacted()


def test_a_state_can_be_saved_in_any_encoding(skills):
    chat = skills.conversation()
    load(chat, "a", "한글 \ud83d")
    assert json.dumps(chat.state, ensure_ascii=False).isascii()
