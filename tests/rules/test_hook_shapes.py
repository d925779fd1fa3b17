"""Hooks and servers. What is an error here is one to `claude plugin validate` 2.1.358 too."""

import json

import pytest

from tests.support.doors import run_json
from tests.support.headers import first_fix, only, pdf
from tests.support.rules import lint_tree
from tests.support.trees import TOKEN, write

PLUGIN, HOOKS = ".claude-plugin/plugin.json", "hooks/hooks.json"
HANDLER = {"type": "command", "command": "make"}
GOPLS = {"command": "gopls", "extensionToLanguage": {".go": "go"}}


def plugin(files=None, **keys):
    return {PLUGIN: json.dumps({"name": "forms", **keys}), **(files or {})}


def hooks(event="PreToolUse", matcher="Write", **keys):
    events = {event: [{"matcher": matcher, "hooks": [HANDLER | keys]}]}
    return plugin({HOOKS: json.dumps({"hooks": events}, indent=1)})


@pytest.mark.parametrize(
    "keys",
    [
        *({"if": ["Bash(git *)"]}, {"args": "x"}, {"args": [7]}, {"shell": "zsh"}),
        *({"onFailure": "deny"}, {"statusMessage": 7}, {"asyncRewake": "x"}, {"timeout": 0}),
        {"type": "http", "url": "a b"},
        {"type": "http", "url": "https://example.org", "allowedEnvVars": "X"},
        {"type": "mcp_tool", "server": "a", "tool": "b", "input": 7},
        {"type": "prompt", "prompt": "Is it safe?", "continueOnBlock": 7},
    ],
    ids=str,
)
def test_a_faulty_handler_is_an_error_where_it_voids_the_file(keys):
    for event, severity in ("PreToolUse", "error"), ("PostToolUse", "warning"):
        [seen] = lint_tree(hooks(event, **keys))
        assert (seen.rule, seen.severity) == ("hooks-invalid", severity)


@pytest.mark.parametrize(
    "files",
    [
        hooks(**{"if": "Bash(git *)", "args": ["a"], "shell": "bash", "onFailure": "block"}),
        hooks(matcher="Edit|Write|mcp__files__.*"),
        hooks(matcher="Bash|bash"),
        hooks("SessionStart", matcher="task"),
        hooks("BeforeTool") | {"gemini-extension.json": '{"name": "forms", "version": "1"}'},
        plugin(lspServers={"go": GOPLS | {"requestTimeout": 5}}),
        plugin(mcpServers={"desk": {"type": "sdk", "name": "desk"}}),
        plugin({"forms.d.ts": ""}, types="./forms.d.ts"),
    ],
)
def test_what_the_host_accepts_is_quiet(files):
    assert lint_tree(files) == []


@pytest.mark.parametrize(
    ("files", "underlined"),
    [
        (hooks("PostDeploy"), '"PostDeploy"'),
        (hooks(type="websocket"), '"websocket"'),
        (plugin(lspServers={"go": GOPLS | {"warmUp": True}}), '"warmUp"'),
        (plugin(mcpServers={"desk": {"type": "grpc"}}), '"grpc"'),
    ],
)
def test_what_may_be_new_is_only_a_warning(files, underlined):
    [seen] = lint_tree(files)
    assert (seen.severity, seen.underlined) == ("warning", underlined)


@pytest.mark.parametrize(
    ("files", "typed", "meant"),
    [(hooks(matcher="Edit|Wirte"), "Wirte", "Write"), (hooks(timout=5), "timout", "timeout")],
)
def test_a_misspelt_tool_or_key_is_corrected(files, typed, meant):
    [seen] = lint_tree(files)
    assert (seen.severity, first_fix(seen)) == ("warning", files[HOOKS].replace(typed, meant))


def test_frontmatter_has_the_same_shape():
    lines = ("hooks:", "  Stop:", "    - hooks:", "        - type: command")
    text = pdf(*lines, "          command: make", "          args: a, b")
    assert first_fix(only("hooks-invalid", text)) == text.replace("a, b", '["a, b"]')


def test_the_script_of_a_hook_is_checked_on_its_own_lines(project):
    script = f"TOKEN={TOKEN}\n{'<' * 7} HEAD\na\n{'=' * 7}\nb\n{'>' * 7} other\n"
    files = hooks(command='sh "${CLAUDE_PLUGIN_ROOT}/scripts/log.sh"')
    write(project, files | {"scripts/log.sh": script, "scripts/unused.sh": script})
    found = run_json("check", cwd=project)["diagnostics"]
    assert [(each["path"], each["line"], each["rule"]) for each in found] == [
        ("scripts/log.sh", 1, "secret"),
        ("scripts/log.sh", 2, "conflict-markers"),
    ]
