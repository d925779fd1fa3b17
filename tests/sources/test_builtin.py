import re
import shlex

from skills_ls.cli.arguments import build_parser, parse_arguments
from tests.sources.making import served
from tests.support.doors import run_json
from tests.support.trees import ROOT

FILE = ROOT / "skills_ls/builtin/writing-skills/SKILL.md"
ON = ("--settings", '{"builtinSkills": true}')


def test_it_is_served_only_on_request(project):
    assert served(project) == ({}, [])
    assert list(served(project, *ON)[0]) == ["writing-skills"]
    assert run_json("activate", "writing-skills", *ON, cwd=project)["status"] == "activated"


def test_it_is_clean(project):
    assert run_json("check", "--strict", FILE, cwd=project) == {
        "files": 1,
        "otherFiles": 0,
        "diagnostics": [],
    }


def test_each_command_that_it_teaches_exists():
    commands = re.findall(r"`skills-ls ([^`]+)`", FILE.read_text(encoding="utf-8"))
    assert commands
    for command in commands:
        assert parse_arguments(build_parser(), shlex.split(command)).command == command.split()[0]
