"""A rename is made against what the editor holds, or in a way that the editor can refuse."""

import pytest

from tests.support.doors import Daemon, ErrorReply, at
from tests.support.trees import add_skill, write

LINK = "[x](.agents/skills/pdf/SKILL.md)"
CAN_MOVE = {"workspace": {"workspaceEdit": {"resourceOperations": ["rename"]}}}


def can(*features):
    return CAN_MOVE | {"experimental": {"skillsLs": dict.fromkeys(features, True)}}


def rename(file, project, capabilities, reply=None, name="new"):
    """`reply` is the editor's, when it is asked what it holds."""
    with Daemon(project, capabilities=capabilities) as daemon:
        daemon.open(file)
        cursor = at(file, 1, 7)
        daemon.unanswered = []
        request = daemon.ask("textDocument/rename", cursor | {"newName": name})
        if reply:
            daemon.notified("skillsLs/heldFiles")
            daemon.send({"jsonrpc": "2.0", "id": daemon.unanswered.pop(), **reply})
        return daemon.reply(request)["documentChanges"]


def test_an_unsaved_file_is_edited_where_its_text_now_stands(project):
    readme = write(project, {"README.md": LINK}) / "README.md"
    held = [{"uri": readme.as_uri(), "version": 7, "text": f"Typed.\n\n{LINK}"}]
    changes = rename(add_skill(project, "pdf"), project, can("heldFiles"), {"result": held})
    [change] = [c for c in changes if c.get("textDocument", {}).get("uri") == readme.as_uri()]
    assert change["textDocument"]["version"] == 7
    assert change["edits"][0]["range"]["start"] == {"line": 2, "character": 4}


@pytest.mark.parametrize("reply", [{"error": {"code": 1, "message": "no"}}, {"result": [{}]}])
def test_an_editor_that_fails_to_say_what_it_holds_is_refused(project, reply):
    with pytest.raises(ErrorReply, match="did not say"):
        rename(add_skill(project, "pdf"), project, can("heldFiles"), reply)


def test_an_editor_that_cannot_say_gets_an_edit_for_the_untouched_version_first(project):
    readme = write(project, {"README.md": LINK}) / "README.md"
    changes = rename(add_skill(project, "pdf"), project, CAN_MOVE)
    assert changes[0]["textDocument"] == {"uri": readme.as_uri(), "version": 0}


def test_an_editor_that_takes_no_versions_is_refused(project):
    file = add_skill(project, "pdf")
    write(project, {"AGENTS.md": "Run /pdf."})
    file.parent.rename(moved := file.parent.with_name("new"))
    with pytest.raises(ErrorReply, match="cannot check that they are saved"):
        rename(moved / "SKILL.md", project, {})


def test_an_editor_whose_undo_goes_by_path_gets_the_move_first(project):
    file = add_skill(project, "pdf")
    move, edit = rename(file, project, can("movesFirst"))
    assert move["oldUri"] == file.parent.as_uri()
    assert edit["textDocument"]["uri"] == f"{move['newUri']}/SKILL.md"
