"""Every request gets a reply, whatever is wrong with it, and the server ends with its editor."""

import io
import signal
import subprocess
import sys

import pytest

from tests.support.doors import (
    ENDLESS_SCAN,
    HEEDS_CTRL_C,
    PATIENCE,
    Daemon,
    ErrorReply,
    about,
    at,
    replacing,
    server_with,
)
from tests.support.needs import not_on_windows
from tests.support.trees import add_skill, skill, write

afresh = pytest.mark.usefixtures("fresh_processes")
"""For the tests of how it starts and ends."""

INVALID_REQUEST, NOT_FOUND, INVALID_PARAMS, PARSE_ERROR = -32600, -32601, -32602, -32700
# Holds the first scan back for good.
STUCK = ENDLESS_SCAN + replacing("skills_ls.lsp.session.FIRST_SCAN_SECONDS", 600)


def error_of(call, *args, **kwargs):
    with pytest.raises(ErrorReply) as raised:
        call(*args, **kwargs)
    return raised.value


@afresh
def test_malformed_messages_get_errors_and_the_server_goes_on(project):
    with Daemon(start=False) as daemon:
        assert error_of(daemon.request, "workspace/symbol", {"query": ""}).code == -32002
        assert error_of(daemon.request, "initialize", {"capabilities": 1}).code == INVALID_PARAMS
        commands = daemon.initialize(project)["capabilities"]["executeCommandProvider"]["commands"]
        assert "skillsLs.activate" in commands
        for method, params, code in [
            ("initialize", {"capabilities": {}}, INVALID_REQUEST),
            ("custom/thing", None, NOT_FOUND),
            ("textDocument/formatting", {}, NOT_FOUND),
            ("textDocument/hover", None, INVALID_PARAMS),
            ("textDocument/hover", {"textDocument": 1}, INVALID_PARAMS),
            ("textDocument/didOpen", {}, INVALID_REQUEST),
            (7, None, INVALID_REQUEST),
            ("workspace/executeCommand", {"command": "list"}, INVALID_PARAMS),
            (
                "workspace/executeCommand",
                {"command": "skillsLs.list", "arguments": [1]},
                INVALID_PARAMS,
            ),
            (
                "workspace/executeCommand",
                {"command": "skillsLs.list", "arguments": [{}, {}]},
                INVALID_PARAMS,
            ),
        ]:
            assert error_of(daemon.request, method, params).code == code, method
        for body, code in (
            (b"{", PARSE_ERROR),
            (b"\xff\xff\xff", PARSE_ERROR),
            (b"[]", INVALID_REQUEST),
        ):
            daemon.send(body)
            assert error_of(daemon.reply, None).code == code
        daemon.notify("textDocument/didChange", {"nonsense": 1})
        daemon.notify("$/cancelRequest", {"id": 999})
        for arguments in (None, [], [None], [[]], [{}]):
            params = {"command": "skillsLs.list", "arguments": arguments}
            assert daemon.request("workspace/executeCommand", params)["skills"] == []
        like_a_reply = {"jsonrpc": "2.0", "id": 1}
        assert daemon.command("inspectContext", messages=[like_a_reply])["loaded"] == []
        assert not [n for n in daemon.notifications if n.get("method") == "window/showMessage"]


def test_a_malformed_command_names_its_key():
    with Daemon() as daemon:
        for command, given, key in [
            ("activate", {}, "name"),
            ("activate", {"name": 1}, "name"),
            ("activate", {"name": "a", "invokedBy": "root"}, "invokedBy"),
            ("activate", {"name": "a", "loaded": "x"}, "loaded"),
            ("activate", {"name": "a", "approved": True}, "approved"),
            ("activate", {"name": "a", "input": "/a"}, "name"),
            ("catalog", {"budget": "5"}, "budget"),
            ("catalog", {"fromat": "xml"}, "fromat"),
            ("tool", {"provider": []}, "provider"),
            ("readResource", {"name": "a"}, "path"),
            ("inspectContext", {"messages": [1]}, "messages"),
            ("compat", {"location": "relative"}, "location"),
            ("list", {"folder": "/"}, "folder"),
        ]:
            error = error_of(daemon.command, command, **given)
            assert (error.code, f"`{key}`" in str(error)) == (INVALID_PARAMS, True), given


@afresh
def test_editing_never_waits_for_the_scan_and_a_waiting_command_can_be_cancelled(project):
    file = add_skill(project, "a", "Use when: asked")
    with Daemon(project, setup=STUCK) as daemon:
        waiting = daemon.ask_command("catalog")
        daemon.open(file)
        assert [found["code"] for found in daemon.diagnostics(file)] == ["unquoted-value"]
        daemon.notify("$/cancelRequest", {"id": waiting})
        assert error_of(daemon.reply, waiting).code == -32800
        daemon.process.stdin.close()
        assert daemon.process.wait(PATIENCE) == 0


def test_an_answer_fails_if_the_first_scan_takes_too_long():
    impatient = replacing("skills_ls.lsp.session.FIRST_SCAN_SECONDS", 0.1)
    with Daemon(setup=ENDLESS_SCAN + impatient) as daemon:
        error = error_of(daemon.command, "catalog")
    assert (error.code, "still running" in str(error)) == (-32803, True)


@pytest.mark.parametrize(("shut_down", "status"), [(True, 0), (False, 1)])
@afresh
def test_the_exit_status_tells_whether_it_was_shut_down(shut_down, status):
    with Daemon() as daemon:
        if shut_down:
            assert daemon.request("shutdown") is None
            assert error_of(daemon.command, "list").code == INVALID_REQUEST
        daemon.notify("exit")
        assert daemon.process.wait(PATIENCE) == status


@afresh
def test_messages_that_come_in_one_piece_are_handled_in_order(project):
    file = add_skill(project, "pdf")
    document = {"uri": file.as_uri(), "languageId": "markdown", "version": 1}
    with Daemon(start=False) as daemon:
        pipe, daemon.process.stdin = daemon.process.stdin, io.BytesIO()
        daemon.ask("initialize", {"capabilities": {}, "rootUri": project.as_uri()})
        daemon.notify("initialized", {})
        daemon.notify("textDocument/didOpen", {"textDocument": {**document, "text": skill("pdf")}})
        asked = daemon.ask("textDocument/codeLens", {"textDocument": document})
        daemon.notify("textDocument/didClose", {"textDocument": document})
        pipe.write(daemon.process.stdin.getvalue() + b"Content-Length: 99\r\n\r\n{")
        pipe.flush()
        assert daemon.reply(asked)[-1]["command"]["title"] == "Preview"
        pipe.close()  # in the middle of a message
        assert daemon.process.wait(PATIENCE) == 0


@afresh
def test_a_request_that_is_open_at_exit_gets_a_reply(project):
    with Daemon(project, setup=STUCK) as daemon:
        pipe, daemon.process.stdin = daemon.process.stdin, io.BytesIO()
        asked = daemon.ask("workspace/symbol", {"query": ""})
        daemon.ask("shutdown")
        daemon.notify("exit")
        pipe.write(daemon.process.stdin.getvalue())
        pipe.flush()
        assert error_of(daemon.reply, asked).code == -32800
        assert daemon.process.wait(PATIENCE) == 0


@not_on_windows("has no signals for one process")
def test_ctrl_c_ends_it():
    with Daemon(command=server_with(HEEDS_CTRL_C)) as daemon:
        daemon.command("list")
        daemon.process.send_signal(signal.SIGINT)
        assert daemon.process.wait(PATIENCE) == 130


def test_a_broken_installation_ends_it():
    without_yaml = server_with("import sys; sys.modules['yaml'] = None")
    with Daemon(command=without_yaml, start=False) as daemon:
        assert daemon.process.wait(PATIENCE) == 1


@afresh
def test_it_ends_with_its_editor_though_the_pipe_stays_open():
    editor = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    with Daemon(start=False) as daemon:
        daemon.initialize(processId=editor.pid)
        editor.communicate(b"\n")
        assert daemon.process.wait(PATIENCE) == 1


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 23), ("utf-16", 17), ("utf-32", 16)])
def test_the_clients_position_encoding_is_used(project, encoding, column):
    file = add_skill(project, "a", "한\u2028😀: b")
    with Daemon(capabilities={"general": {"positionEncodings": [encoding]}}) as daemon:
        daemon.open(file)
        [found] = [d for d in daemon.diagnostics(file) if d["code"] == "unquoted-value"]
    assert found["range"]["start"] == {"line": 2, "character": column}


def test_a_client_without_capabilities_gets_only_what_all_can_take(project):
    file = add_skill(project, "a", "Use when: asked")
    cursor = at(file, 1, 6)
    with Daemon(project) as daemon:
        daemon.open(file)
        assert daemon.request("textDocument/hover", cursor)["contents"]["kind"] == "plaintext"
        assert "location" in daemon.request("textDocument/documentSymbol", cursor)[0]
        refusal = error_of(daemon.request, "textDocument/rename", {**cursor, "newName": "b"})
        assert "folder" in str(refusal)
        daemon.change(file, "", 2)
        [item] = daemon.request("textDocument/completion", at(file, 0, 0))["items"]
        assert "$" not in item["textEdit"]["newText"]
        assert not [message for message in daemon.notifications if "id" in message]


def test_other_files_and_schemes_are_left_alone(project):
    readme = write(project, {"README.md": "# No frontmatter"}) / "README.md"
    file = add_skill(project, "a")
    with Daemon(project) as daemon:
        daemon.open(readme)
        document = {"uri": "git:/a/SKILL.md", "languageId": "skill", "version": 1, "text": ""}
        daemon.notify("textDocument/didOpen", {"textDocument": document})
        daemon.open(file, skill("a", "Half a pair: \ud83d"))
        daemon.diagnostics(file)
        for uri in (readme.as_uri(), document["uri"]):
            assert daemon.request("textDocument/codeLens", {"textDocument": {"uri": uri}}) is None
            assert uri not in str(daemon.notifications)


def test_what_the_editor_hides_of_the_saved_file_is_still_reported(project):
    file = add_skill(project, "a")
    file.write_bytes(skill("a", "한글").encode("cp949"))
    actions = {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}}
    with Daemon(project, capabilities={"textDocument": {"codeAction": actions}}) as daemon:
        daemon.open(file, skill("a", "한글"))
        daemon.diagnostics(file, lambda rules: rules == ["not-utf8"])
        file.write_bytes(skill("a", "한글").encode("utf-8-sig"))
        [found] = daemon.diagnostics(file, lambda rules: rules == ["byte-order-mark"])
        asked = {"textDocument": {"uri": file.as_uri()}, "range": found["range"]}
        fix, *_ = daemon.request(
            "textDocument/codeAction", {**asked, "context": {"diagnostics": []}}
        )
        daemon.request("workspace/executeCommand", fix["command"])
        daemon.diagnostics(file, lambda rules: not rules)
    assert file.read_bytes().startswith(b"---")


def test_a_workspace_opened_through_a_link_keeps_the_editors_spelling(project, tmp_path):
    add_skill(project, "a", "Use when: asked")
    (link := tmp_path / "é 링크").symlink_to(project)
    with Daemon(link, options={"workspaceDiagnostics": True}) as daemon:
        assert daemon.diagnostics(link / ".agents/skills/a/SKILL.md")


def test_one_edit_costs_one_parse_and_one_publish_however_many_skills(project, tmp_path):
    file, *_ = (add_skill(project, f"s{number}") for number in range(30))
    log = tmp_path / "parses"
    counting = f"""
from skills_ls.syntax import document
parse = document.parse_frontmatter
def logged(text, fences):
    with open({str(log)!r}, "a") as log:
        print("Edited" in text, file=log)
    return parse(text, fences)
document.parse_frontmatter = logged
"""
    with Daemon(project, setup=counting) as daemon:
        daemon.statuses()
        daemon.open(file)
        daemon.diagnostics(file)
        daemon.change(file, skill("s0", body="Edited."), 2)
        daemon.diagnostics(file)
        daemon.request("textDocument/codeLens", about(file))
        assert "publishDiagnostics" not in str(daemon.notifications)
    assert log.read_text().count("True") == 1


def test_settings_that_come_late_still_apply(project):
    add_skill(project, "a")
    capabilities = {"workspace": {"configuration": True}}
    with Daemon(project, trust=True, capabilities=capabilities) as daemon:
        daemon.unanswered = []
        assert daemon.statuses() == {"a": "active"}
        [question] = daemon.unanswered
        daemon.send({"jsonrpc": "2.0", "id": question, "result": [{"disabled": ["a"]}]})
        daemon.until(lambda: daemon.statuses() == {"a": "disabled"})


def test_a_request_that_comes_before_the_settings_knows_the_project(project):
    write(project, {"src/count.py": ""})
    file = add_skill(project, "a", body="`src/co`\n")
    with Daemon(project, capabilities={"workspace": {"configuration": True}}) as daemon:
        daemon.open(file)
        found = daemon.request("textDocument/completion", at(file, 4, len("`src/co")))
    assert [item["label"] for item in found["items"]] == ["count.py"]


def test_a_request_that_an_edit_overtakes_offers_no_fix_for_the_old_text(project):
    file = add_skill(project, "a", body="[Go](scripts/og.py)\n")
    write(file.parent, {"scripts/go.py": ""})
    capabilities = {
        "workspace": {"configuration": True, "workspaceEdit": {"documentChanges": True}},
        "textDocument": {
            "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}}
        },
    }
    start = {"line": 4, "character": 0}
    params = about(file) | {"range": {"start": start, "end": start}, "context": {"diagnostics": []}}
    with Daemon(project, capabilities=capabilities) as daemon:
        daemon.unanswered = []
        daemon.open(file)
        asked = daemon.ask("textDocument/codeAction", params)
        daemon.request("textDocument/hover", at(project / "closed.md", 0, 0))  # now it is waiting
        daemon.change(file, skill("a", body="First see [Go](scripts/og.py)\n"), 2)
        assert daemon.reply(asked) == []


def test_enumeration_values_of_a_newer_protocol_are_passed_over(project):
    text_document = {
        "hover": {"contentFormat": ["html", "markdown"]},
        "documentSymbol": {"symbolKind": {"valueSet": [1, 99]}},
    }
    workspace = {"workspaceEdit": {"resourceOperations": ["copy"]}}
    capabilities = {"textDocument": text_document, "workspace": workspace}
    with Daemon(project, capabilities=capabilities) as daemon:
        daemon.open(file := add_skill(project, "a"))
        cursor = at(file, 1, 1)
        assert daemon.request("textDocument/hover", cursor)["contents"]["kind"] == "markdown"


def test_a_closed_files_diagnostics_are_sent_again(project):
    file = add_skill(project, "a", "Use when: asked")
    with Daemon(project, options={"workspaceDiagnostics": True}) as daemon:
        before = daemon.diagnostics(file)
        daemon.open(file)
        daemon.notified("textDocument/publishDiagnostics", lambda params: params.get("version"))
        daemon.close(file)
        assert daemon.diagnostics(file) == before != []
