"""A restriction that an assistant honours, and misses because of a slip elsewhere."""

import pytest

from tests.support.doors import run, run_json
from tests.support.rules import lint, lint_tree
from tests.support.trees import add_skill, skill

MANUAL = "disable-model-invocation: true"


@pytest.mark.parametrize(
    ("assistant", "description", "fields", "underlined"),
    [
        ("claude-code", ">\n  Deploys.", ["argument-hint: [a] [b]", MANUAL], "["),
        ("claude-code", '"Deploys" things.', [MANUAL], '"'),
        ("claude-code", "Deploys --- with care.", [MANUAL], "---"),
        ("claude-code", '"Deploys --- with care."', [MANUAL], "---"),
        ("claude-code", "Deploys.", ["# --- settings ---", MANUAL], "---"),
        ("pi", "Deploys.", ["disable-model-invocation: yes"], "yes"),
        ("qwen-code", "Deploys.", ["disable-model-invocation: on"], "on"),
    ],
)
def test_it_is_an_error_on_its_cause_which_fix_mends(
    project, assistant, description, fields, underlined
):
    root = ".claude/skills" if assistant == "claude-code" else ".agents/skills"
    text = skill("pdf", description, *fields)
    [seen] = lint(text, path=f"{root}/pdf/SKILL.md", settings={"targets": [assistant]})
    assert (seen.severity, seen.underlined) == ("error", underlined)

    def is_offered():
        [found] = run_json("compat", cwd=project)["skills"]
        return found["assistants"][assistant]["modelInvocable"]

    add_skill(project, "pdf", description, *fields, root=root)
    assert is_offered() is True
    run("check", "--fix", "--target", assistant, cwd=project)
    assert is_offered() is False


def test_a_list_of_forbidden_tools_is_a_restriction_too():
    text = skill("pdf", "Reads --- only.", "disallowed-tools: Bash")
    [seen] = lint(text, path=".claude/skills/pdf/SKILL.md", settings={"targets": ["claude-code"]})
    assert seen.message.startswith("Claude Code loses a restriction") and seen.severity == "error"


def test_a_fix_that_would_make_a_loader_drop_the_skill_waits(project):
    file = add_skill(project, "pdf")
    text = "\n" + skill("pdf", "One.", "description: Two.")  # Cline never sees the second key.
    file.write_text(text)
    assert "--fix" not in run("check", "--fix", cwd=project, status=1).stdout
    assert file.read_text() == text


@pytest.mark.parametrize("description", ['"Ships --- it."', '"Ships\nit."'])
def test_a_command_in_valid_yaml_can_lose_every_field(description):
    files = {".claude/commands/ship.md": f"---\ndescription: {description}\n{MANUAL}\n---\nShip.\n"}
    [seen] = lint_tree(files)
    assert seen.message.startswith("Claude Code loses every field of this command")
    assert seen.severity == "error" and seen.fixes
