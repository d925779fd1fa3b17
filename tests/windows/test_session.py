"""The language server, as an editor on a Korean Windows drives it."""

import json
from contextlib import contextmanager
from pathlib import Path

import pytest

from skills_ls.text.paths import path_from_uri
from tests.support.doors import NO_SWEEP, Daemon
from tests.support.trees import add_skill, skill, write
from tests.support.windows import (
    SHARE_NOTHING,
    as_vs_code_spells,
    crlf,
    demo_on_another_drive_than,
    held_open,
)

FOLDER = ".agents/skills/회의록"
FIXES = {"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}}}
EDITS = {"workspaceEdit": {"documentChanges": True, "resourceOperations": ["create", "rename"]}}


@pytest.fixture(autouse=True)
def korean_streams(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp949")


@contextmanager
def session(folder, spell=as_vs_code_spells):
    with Daemon(setup=NO_SWEEP, start=False) as daemon:
        daemon.initialize(
            options={"trustedFolders": [str(folder).lower()]},
            capabilities={"workspace": EDITS, "textDocument": FIXES},
            workspaceFolders=[{"uri": spell(folder), "name": "work"}],
        )
        yield daemon


def open_as(daemon, uri, text):
    document = {"uri": uri, "languageId": "markdown", "version": 1, "text": text}
    daemon.notify("textDocument/didOpen", {"textDocument": document})


def diagnostics_of(daemon, uri, rules):
    def is_wanted(params):
        return params["uri"] == uri and [d["code"] for d in params["diagnostics"]] == rules

    return daemon.notified("textDocument/publishDiagnostics", is_wanted)["diagnostics"]


def at(uri, line, character):
    return {"textDocument": {"uri": uri}, "position": {"line": line, "character": character}}


def file_of(uri):
    return Path(path_from_uri(uri))


def descriptions(daemon):
    return [entry["description"] for entry in daemon.command("catalog")["skills"]]


@pytest.mark.parametrize(
    "spell",
    [as_vs_code_spells, Path.as_uri, lambda path: as_vs_code_spells(path).replace("Work", "WORK")],
    ids=["c%3A", "C:", "another letter case"],
)
def test_editing_a_crlf_checkout(project, spell):
    (project / ".git").rmdir()  # in a repository, a rename needs git
    body = "Read [the form](자료/양식.md) and [more](자료/없음.md).\n"
    text = crlf(skill("회의록", "회의 내용을 정리합니다. 사용: 회의가 끝난 뒤", body=body))
    folder = write(project / FOLDER, {"SKILL.md": text, "자료/양식.md": crlf("# 양식\n")})
    uri = spell(folder / "SKILL.md")
    with session(project, spell) as daemon:
        open_as(daemon, uri, text)
        rules = ["name-invalid", "unquoted-value", "file-not-found"]
        _, unquoted, missing = diagnostics_of(daemon, uri, rules)
        assert missing["range"]["start"] == {"line": 4, "character": body.index("자료/없음")}

        asked = {"range": unquoted["range"], "context": {"diagnostics": [unquoted]}}
        fix, *_ = daemon.request("textDocument/codeAction", {"textDocument": {"uri": uri}} | asked)
        assert [each["textDocument"]["uri"] for each in fix["edit"]["documentChanges"]] == [uri]

        [target] = daemon.request("textDocument/definition", at(uri, 4, 20))
        assert file_of(target["uri"]) == folder / "자료/양식.md"

        write(folder, {"자료/없음.md": ""})
        diagnostics_of(daemon, uri, rules[:2])

        renamed = daemon.request("textDocument/rename", at(uri, 1, 7) | {"newName": "의사록"})
        edit, move = renamed["documentChanges"]
        assert edit["textDocument"] == {"uri": uri, "version": 1}
        assert file_of(move["oldUri"]) == folder
        assert file_of(move["newUri"]) == folder.with_name("의사록")

        activated = daemon.command("activate", name="회의록", arguments="안건")
        assert str(folder) in activated["content"]
        assert "안건" in activated["content"]
        assert daemon.command("readResource", name="회의록", path="자료\\양식.md")["success"]


def test_a_plugin_in_a_crlf_checkout(project):
    entry = {"name": "office", "source": "./플러그인/office", "description": "사무"}
    market = {"name": "team", "owner": {"name": "팀"}, "plugins": [entry]}
    manifest = crlf(json.dumps({"name": "office", "skills": ["./extra"]}, indent=2))
    plugin = write(project / "플러그인/office", {".claude-plugin/plugin.json": manifest})
    write(project, {".claude-plugin/marketplace.json": crlf(json.dumps(market, indent=2))})
    uri = as_vs_code_spells(plugin / ".claude-plugin/plugin.json")
    with session(project) as daemon:
        open_as(daemon, uri, manifest)
        [missing] = diagnostics_of(daemon, uri, ["manifest-path"])
        assert missing["range"]["start"]["line"] == 3
        add_skill(plugin, "memo", root="extra")
        diagnostics_of(daemon, uri, [])


def test_the_workspace_and_the_home_on_two_drives(home):
    demo = demo_on_another_drive_than(home)
    own = add_skill(home, "release-notes", body="Then use /triage-bug.\n")
    uri = as_vs_code_spells(own)
    with session(demo) as daemon:
        open_as(daemon, uri, own.read_text())
        [shadowed] = diagnostics_of(daemon, uri, ["shadowed"])
        assert "release-notes" in shadowed["message"]
        assert str(demo) in daemon.command("activate", name="release-notes")["content"]
        assert daemon.command("audit", location=str(own))["skills"]


def test_a_skill_is_served_again_once_another_program_lets_go_of_it(project):
    file = add_skill(project, "회의록", "One.")
    with held_open(file, SHARE_NOTHING):
        daemon = Daemon(project, trust=True, setup=NO_SWEEP)
        [listed] = daemon.command("list")["skills"]
        # An event shows that the watch has begun, after which nothing in the workspace is polled.
        add_skill(project, "other", "Two.")
        daemon.until(lambda: descriptions(daemon) == ["Two."])
    with daemon:
        assert "another program holds it open" in listed["reason"]
        daemon.until(lambda: sorted(descriptions(daemon)) == ["One.", "Two."])
        with held_open(file, SHARE_NOTHING):
            refused = daemon.command("activate", name="회의록")
        assert "another program holds it open" in refused["error"]["message"]
        assert daemon.command("activate", name="회의록")["success"]
