"""`status`, the switches, links and a conversation, with Korean paths and CRLF."""

import json
import os

from skills_ls import Skills
from skills_ls.disk.links import is_folder_link
from tests.support import logs
from tests.support.doors import run, run_json
from tests.support.trees import add_skill, skill, write
from tests.support.windows import crlf


def test_a_skill_is_counted_switched_off_and_switched_on(project, home):
    add_skill(home, "회의 메모", root=".claude/skills")
    logs.log(home, ".claude/projects/a/1.jsonl", logs.claude_calls("1", 1, "회의 메모"))
    settings = b'\xef\xbb\xbf{\r\n  "model": "m"\r\n}\r\n'
    file = write(home, {".claude/settings.json": settings}) / ".claude/settings.json"

    said = run("disable", "회의 메모", cwd=project).stdout
    assert 'To undo: skills-ls enable "회의 메모" --target claude-code' in said
    [status] = run_json("status", "--usage", cwd=project)["skills"]
    assert status["states"] == {"claude-code": "off"}
    assert status["uses"]["claude-code"]["model"] == 1
    run("enable", "회의 메모", cwd=project)
    assert file.read_bytes() == settings


def test_without_rights_there_is_a_junction_or_a_refusal_that_leaves_nothing(project, monkeypatch):
    def lacks_rights(*_, **__):
        raise OSError("A required privilege is not held by the client")

    monkeypatch.setattr(os, "symlink", lacks_rights)
    file, link = add_skill(project, "회의록"), project / ".claude/skills/회의록"
    skills = Skills(project)
    if skills.link(["회의록"], targets=["claude-code"])["success"]:
        assert is_folder_link(str(link)) and (link / "SKILL.md").samefile(file)
        assert skills.link(["회의록"], targets=["claude-code"], remove=True)["success"]
    else:
        assert "WINEPREFIX" in os.environ  # Wine 8 has no junctions
    assert not os.path.lexists(link) and file.exists()


def test_link_succeeds_only_if_the_link_is_there(project):
    add_skill(project, "회의록")
    result = Skills(project).link(["회의록"], targets=["claude-code"])
    assert result["success"] == (project / ".claude/skills/회의록/SKILL.md").exists()


def test_a_saved_conversation_keeps_its_grant(project):
    text = skill("회의록", "Takes minutes.", "allowed-tools: Bash(git log *)")
    write(project, {".agents/skills/회의록/SKILL.md": crlf(text)})
    skills = Skills(project, trust=True)
    chat = skills.conversation()
    assert chat.user_turn("/회의록")[-1].startswith("<skill_content")
    resumed = skills.conversation(state=json.loads(json.dumps(chat.state)))
    assert resumed.authorize("Bash", {"command": "git log -1"})["decision"] == "allow"


def test_a_comparison_without_git_says_what_it_needs(project):
    add_skill(project, "회의록")
    done = run("check", "--since", "HEAD", cwd=project, status=2, env={"PATH": ""})
    assert "needs the `git` program" in done.stderr
