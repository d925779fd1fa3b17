"""Editing manifests, commands, agents and bundled files, with each editor's capabilities."""

import json

import pytest
from lsprotocol import types

from tests.support.trees import add_skill, hooks_running, write

PLUGIN, HOOKS = ".claude-plugin/plugin.json", "hooks/hooks.json"
MARKETPLACE = ".claude-plugin/marketplace.json"
SIDECAR = "skills/pdf/agents/openai.yaml"


@pytest.fixture
async def plugin(editor):
    add_skill(editor.project, "pdf", root="skills", body="Read [the guide](guide.md).\n")
    write(editor.project, {PLUGIN: '{"name": "forms"}', "skills/pdf/more.md": ""})
    await editor.indexed()
    return editor


@pytest.mark.parametrize(
    ("path", "marked", "label", "completed", "absent"),
    [
        (PLUGIN, '{"ver‸", "name": "a"}', "version", '{"version": , "name": "a"}', "name"),
        (PLUGIN, "{\r\n  ‸\r\n}", "name", '{\r\n  "name": \r\n}', "owner"),
        (
            PLUGIN,
            '{"한글": 1, "author": {"‸',
            "email",
            '{"한글": 1, "author": {"email": ',
            "skills",
        ),
        (PLUGIN, '{"skills": ["‸"]}', "./skills/pdf", '{"skills": ["./skills/pdf"]}', "name"),
        (
            MARKETPLACE,
            '{"plugins": [{"name": "a"}, {"source": {"source": ‸}}]}',
            "github",
            '{"plugins": [{"name": "a"}, {"source": {"source": "github"}}]}',
            "local",
        ),
        (HOOKS, '{"hooks": {"St‸": []}}', "Stop", '{"hooks": {"Stop": []}}', "type"),
        (
            HOOKS,
            '{"hooks": {"PreToolUse": [{"matcher": "Edit|Wr‸"}]}}',
            "Write",
            '{"hooks": {"PreToolUse": [{"matcher": "Edit|Write"}]}}',
            "hooks",
        ),
        (
            HOOKS,
            '{"hooks": {"Stop": [{"hooks": [{"command": "sh ${CL‸}/a.sh"}]}]}}',
            "${CLAUDE_PLUGIN_ROOT}",
            '{"hooks": {"Stop": [{"hooks": [{"command": "sh ${CLAUDE_PLUGIN_ROOT}/a.sh"}]}]}}',
            "Write",
        ),
        (
            "commands/a.md",
            "---\nhooks:\n  Stop:\n    - hooks:\n        - command: $‸\n---\n",
            "${CLAUDE_PLUGIN_ROOT}",
            "---\nhooks:\n  Stop:\n    - hooks:\n        - command: ${CLAUDE_PLUGIN_ROOT}\n---\n",
            "Write",
        ),
        (SIDECAR, "policy:\n  ‸", "products", "policy:\n  products: ", "policy"),
        (SIDECAR, "policy:\n  products:‸", "codex", "policy:\n  products: codex", "true"),
        ("agents/a.md", "---\nmax‸\n---\n", "maxTurns", "---\nmaxTurns: \n---\n", "allowed-tools"),
        ("agents/a.md", "---\ntools: ‸\n---\n", "Read", "---\ntools: Read\n---\n", "pdf"),
        ("agents/a.md", "---\nskills: [‸]\n---\n", "pdf", "---\nskills: [pdf]\n---\n", "Read"),
        ("commands/a.md", "---\n‸\n---\n", "model", "---\nmodel: \n---\n", "tools"),
    ],
)
async def test_completion(plugin, path, marked, label, completed, absent):
    await plugin.open(marked, path)
    items = {item.label: item for item in (await plugin.ask("completion")).items}
    assert plugin.edited(plugin.text, [items[label].text_edit]) == completed
    assert absent not in items


@pytest.mark.parametrize(
    ("path", "marked", "words"),
    [
        (PLUGIN, '{"na‸me": "a"}', "prefixes its skills"),
        (HOOKS, '{"hooks": {"Stop": [{"hooks": [{"time‸out": 1}]}]}}', "most seconds"),
        (SIDECAR, "policy:\n  allow_im‸plicit_invocation: false\n", "only the user"),
        ("agents/a.md", "---\ndisallowed‸Tools: Read\n---\n", "taken away"),
        ("commands/a.md", "---\ndescri‸ption: Signs.\n---\n", "when to use it"),
    ],
)
async def test_hover(plugin, path, marked, words):
    await plugin.open(marked, path)
    assert words in (await plugin.ask("hover")).contents.value


@pytest.mark.parametrize(
    ("path", "text", "rule", "fixed"),
    [
        (PLUGIN, '{"name": "a",}', "invalid-json", '{"name": "a"}'),
        ("skills/pdf/guide.md", "[a](mroe.md)", "file-not-found", "[a](more.md)"),
        ("agents/a.md", "---\nmodel: opsu\n---\n", "field-value", "---\nmodel: opus\n---\n"),
    ],
)
async def test_a_finding_and_its_fix(plugin, path, text, rule, fixed):
    [found] = await plugin.open(text, path)
    context = types.CodeActionContext([], only=["quickfix"])
    action, *_ = await plugin.ask("codeAction", range=found.range, context=context)
    plugin.apply(action.edit)
    assert (found.code, plugin.file.read_text()) == (rule, fixed)


async def test_an_open_skill_shows_the_faults_of_its_closed_files(plugin):
    guide = write(plugin.project, {"skills/pdf/guide.md": "[a](gone.md)"}) / "skills/pdf/guide.md"
    await plugin.open((plugin.project / "skills/pdf/SKILL.md").read_text(), "skills/pdf/SKILL.md")
    await plugin.diagnostics(lambda rules: rules == ["file-not-found"], guide)
    write(plugin.project, {"skills/pdf/gone.md": ""})
    assert not await plugin.diagnostics(lambda rules: not rules, guide)


async def test_an_open_file_gets_its_first_result_once_a_manifest_makes_it_an_agent(editor):
    text, path = "---\nname: a\ndescription: Reviews a change.\n---\nReview it.\n", "agents/a.md"
    file = write(editor.project, {path: text}) / path
    item = types.TextDocumentItem(file.as_uri(), "markdown", 1, text)
    editor.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    assert await editor.command("kindOf", location=str(file)) == {"kind": None}
    write(editor.project, {PLUGIN: '{"name": "forms"}'})
    assert not await editor.diagnostics(file=file)


async def test_open_hooks_show_the_faults_of_their_scripts(plugin):
    conflict = f"{'<' * 7} HEAD\na\n{'=' * 7}\nb\n{'>' * 7} other\n"
    script = write(plugin.project, {"hooks/log.sh": conflict}) / "hooks/log.sh"
    hooks = hooks_running('sh "${CLAUDE_PLUGIN_ROOT}/hooks/log.sh"')
    await plugin.open(json.dumps(hooks), HOOKS)
    await plugin.diagnostics(lambda rules: rules == ["conflict-markers"], script)
    write(plugin.project, {"hooks/log.sh": "a\n"})
    assert not await plugin.diagnostics(lambda rules: not rules, script)
