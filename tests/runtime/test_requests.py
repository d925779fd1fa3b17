"""Every operation has each door, and every field is validated, without code of its own."""

import json
import re
import subprocess
import sys

import pytest

from skills_ls import Skills
from skills_ls.operations.request import keys_of
from skills_ls.operations.table import OPERATIONS
from tests.support.doors import COMMAND, Daemon, ErrorReply, run
from tests.support.trees import add_skill


def test_every_operation_is_a_method():
    methods = {name.replace("_", "") for name in vars(Skills)}
    assert {name.lower() for name in OPERATIONS} - methods <= {"check"}


def test_a_wrong_value_for_any_key_is_refused_by_name(project):
    samples = {"string": "a", "array": [], "object": {}}
    with Daemon(project) as daemon:
        for name, operation in OPERATIONS.items():
            keys = [key for key in keys_of(operation.load()) if key.shape.schema]
            needed = {
                key.name: key.shape.schema.get("enum", [samples[key.shape.schema["type"]]])[0]
                for key in keys
                if key.is_required
            }
            wrong = [(key.name, -1.5) for key in keys] + [(key, None) for key in needed]
            for key, value in [*wrong, ("surplus", 1), ("folder", "relative")]:
                with pytest.raises(ErrorReply, match=f"`{key}`") as caught:
                    daemon.command(name, **{**needed, key: value})
                assert caught.value.code == -32602


def test_json_comes_from_an_argument_or_from_standard_input(project):
    add_skill(project, "회의")
    skills = Skills(project, trust=True)
    messages = ["Hi", skills.activate("회의")["content"]]
    written, expected = json.dumps(messages), skills.inspect_context(messages)
    assert expected["protect"] == [1]
    assert json.loads(run("inspect-context", written, "--trust", cwd=project).stdout) == expected
    command = [*COMMAND, "inspect-context", "-", "--trust"]
    piped = subprocess.check_output(command, input=written.encode(), cwd=project)
    assert json.loads(piped) == expected
    assert "not JSON" in run("inspect-context", "[", cwd=project, status=2).stderr


def test_help_imports_no_operation():
    command = [sys.executable, "-X", "importtime", "-m", "skills_ls", "--help"]
    imported = subprocess.run(command, capture_output=True, text=True).stderr
    assert re.findall(r"skills_ls\.operations\.(\w+)", imported) == ["table"]
