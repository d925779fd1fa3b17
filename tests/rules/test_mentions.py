"""The skills, commands, agents and tools that a text names."""

import json

import pytest

from tests.support.doors import run
from tests.support.repositories import commit
from tests.support.rules import lint_tree
from tests.support.trees import skill, write

OWN, FILL = ".claude/skills/own/SKILL.md", ".claude/skills/fill-forms/SKILL.md"
CLERK, SIGN = ".claude/agents/form-clerk.md", ".claude/commands/forms/sign.md"
EARLIER = {FILL: skill("fill-forms"), CLERK: skill("form-clerk"), SIGN: "Sign it.\n"}
PLUGIN = {
    ".claude-plugin/plugin.json": '{"name": "forms"}',
    "skills/fill-pdf/SKILL.md": skill("fill-pdf"),
    "agents/a.md": skill("clerk"),
    "commands/stamp.md": "Stamp it.\n",
    "commands/forms-file.md": "File it.\n",
    "workflows/audit.js": "",
}


def named(files, prepare=None):
    seen = lint_tree(files, prepare=prepare)
    return [each for each in seen if each.rule.startswith(("mention-", "agent-", "tool-"))]


def after(change, text, path=OWN):
    def prepare(folder):
        commit(folder)
        commit(folder, **change)

    return named({**EARLIER, path: text}, prepare)


@pytest.mark.parametrize(
    ("body", "severity"),
    [
        ("Run `/fill-forms`.", "warning"),
        ("먼저 /fill-forms를 실행하세요.", "warning"),
        ("Use the fill-forms skill.", "warning"),
        ('Call `Skill("fill-forms")`.', "warning"),
        ("Run /forms:sign.", "warning"),
        ("Ask the `form-clerk` agent.", "warning"),
        ('```\nAgent(subagent_type="form-clerk")\n```', "warning"),
        ("Related skills: fill-forms", "info"),
        ("Install fill-forms with npm.", None),
        ("This replaces `/fill-forms`.", None),
        ("Send `GET /fill-forms`.", None),
        ("Run `/someone-elses`.", None),
    ],
)
def test_a_name_that_git_once_had(body, severity):
    seen = after({"removed": list(EARLIER)}, skill("own", body=body))
    assert [each.severity for each in seen] == ([severity] if severity else [])
    assert all("was removed in commit" in each.message for each in seen)


def test_the_fix_follows_a_rename():
    change = {"moves": {".claude/skills/fill-forms": ".claude/skills/complete"}}
    change["files"] = {FILL: EARLIER[FILL].replace("name: fill-forms", "name: complete")}
    [seen] = after(change, skill("own", body="Run /fill-forms, then `/fill-forms`."))
    assert seen.fixes["Change to `complete`"].endswith("Run /complete, then `/complete`.")


def test_a_name_that_moved_or_that_the_user_has_is_not_gone(home):
    text = skill("own", body="Run /fill-forms, and ask the `form-clerk` agent.")
    write(home, {CLERK: skill("form-clerk")})
    change = {"moves": {".claude/skills/fill-forms": ".agents/skills/fill-forms"}}
    assert after({**change, "removed": [CLERK]}, text) == []


def test_an_agents_list_is_reported_once():
    [seen] = after({"removed": [FILL]}, skill("form-clerk", None, "skills: [fill-forms]"), CLERK)
    assert (seen.rule, seen.underlined) == ("agent-skill-unusable", "fill-forms")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("Run /forms:fill-pfd.", "did you mean `forms:fill-pdf`?"),
        ("Run /fill-pfd.", "did you mean `fill-pdf`?"),
        ("Run /forms:file.", "did you mean `forms:forms-file`?"),
        ("Run /forms:shred.", "The plugin `forms` has no skill, command or agent `shred`"),
        ("Run /forms:stamp, /forms:audit and /forms:fill-pdf; ask forms:clerk.", None),
        ("Run /other:shred, /forms:<name> or `npm run forms:build`.", None),
    ],
)
def test_a_plugins_names_need_no_history(body, message):
    seen = named({**PLUGIN, "commands/sign.md": body})
    assert [each.message.endswith(message) for each in seen] == ([True] if message else [])


def test_a_check_of_one_file_knows_what_lies_beside_it(project):
    write(project, {**PLUGIN, "commands/sign.md": "Run /forms:fill-pdf, /forms:stamp, /forms:no."})
    found = run("check", "commands/sign.md", cwd=project).stdout
    assert found.count("mention-not-found") == 1 and "agent `no`" in found


@pytest.mark.parametrize(
    ("body", "is_reported"),
    [
        ("If so, invoke `/fill-forms`.", True),
        ("1. Use the `fill-forms` skill.", True),
        ("`/fill-forms` 스킬을 호출하세요.", True),
        ("Tell the user to invoke `/fill-forms`.", False),
        ("Do not invoke `/fill-forms`.", False),
        ("Next: run `/fill-forms`.", False),
    ],
)
def test_only_an_order_to_the_model_needs_a_skill_that_it_may_invoke(body, is_reported):
    manual = skill("fill-forms", None, "disable-model-invocation: true")
    assert len(named({FILL: manual, OWN: skill("own", body=body)})) == is_reported


@pytest.mark.parametrize(
    ("tools", "fixed"),
    [
        ("mcp__a_b__x, mcp__a_b", "mcp__plugin_forms_a_b__x, mcp__plugin_forms_a_b"),
        ("mcp__a_b__x, mcp__plugin_forms_a_b__x", None),
        ("mcp__other__x", None),
    ],
)
def test_a_plugins_own_tools_need_its_prefix(tools, fixed):
    servers = {".mcp.json": json.dumps({"a.b": {"command": "serve"}})}
    seen = named({**PLUGIN, **servers, "agents/a.md": skill("clerk", None, f"tools: {tools}")})
    fixes = [text for each in seen for text in each.fixes.values()]
    assert fixes == ([skill("clerk", None, f"tools: {fixed}")] if fixed else [])


RENAMED = {
    "moves": {".claude/skills/fill-forms": ".claude/skills/complete"},
    "files": {FILL: EARLIER[FILL].replace("name: fill-forms", "name: complete")},
}


@pytest.mark.parametrize(
    ("written", "underlined"),
    [
        ("`fill-forms` 57.0.9", None),
        ("**fill-forms** v2", None),
        ("fill-forms (version 3)", None),
        ("fill-forms >= 2", None),
        ("`fill-forms` 1.x, so import `fill-forms`", None),
        ('`"fill-forms": "^1.3.0"`', None),
        ("fill-forms 2 times", "fill-forms"),
        ("`/fill-forms 1.3.0`", "fill-forms"),
        ("`fill-forms` 1.3 and `/fill-forms`", "fill-forms"),
    ],
)
def test_a_name_with_a_version_is_a_package(written, underlined):
    seen = after(RENAMED, skill("own", body=f"This skill needs {written}."))
    assert [each.underlined for each in seen] == ([underlined] if underlined else [])


@pytest.mark.parametrize(
    ("body", "fixed"),
    [
        ("Run /fill-forms.", "Run /complete."),
        ("Related skills: fill-forms", "Related skills: fill-forms"),
        ("Skills: /fill-forms, with `fill-forms`", "Skills: /fill-forms, with `fill-forms`"),
    ],
)
def test_a_name_with_no_sign_is_offered_a_fix_but_not_rewritten_in_bulk(project, body, fixed):
    commit(write(project, {**EARLIER, OWN: skill("own", body=body)}))
    commit(project, **RENAMED)
    assert "help: Change to `complete`" in run("check", cwd=project).stdout
    run("check", "--fix", "--unsafe-fixes", cwd=project)
    assert (project / OWN).read_text("utf-8") == skill("own", body=fixed)
