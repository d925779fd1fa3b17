import pytest

from tests.support.bodies import findings, underlined
from tests.support.headers import CLAUDE
from tests.support.rules import rules_of

FENCE, LONG, ANCHOR = "fence-unclosed", "body-too-long", "anchor-not-found"
UNEXPANDED, ARGUMENT = "placeholder-not-expanded", "accidental-placeholder"
SHELL = "accidental-shell"


def test_a_blank_body_is_empty():
    assert underlined("body-empty", " \n\t\n") == ["---"]
    assert findings("body-empty", "", fields=["hooks: {}"]) == []


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("", "frontmatter-missing"),
        ("---\nname: pdf\n", "frontmatter-unclosed"),
        ("Do it.\n---\nname: pdf\ndescription: Fills in forms.\n---\n", "frontmatter-not-first"),
    ],
)
def test_a_fault_of_the_frontmatter_is_not_also_an_empty_body(text, rule):
    assert rules_of(text) == [rule]


@pytest.mark.parametrize(
    ("body", "fence"),
    [
        ("```sh\nls\n\nMore.", "```sh"),
        ("~~~\nls\n```", "~~~"),
        ("````md\nText\n```", "````md"),
        ("```sh\nls\n\nThen:\n\n```python\npass\n```", "```sh"),
        ("1. Do:\n   ```sh\n   ls\n2. Stop.", "```sh"),
    ],
)
def test_an_unclosed_fence_is_found(body, fence):
    assert underlined(FENCE, body) == [fence]


@pytest.mark.parametrize(
    "body",
    [
        "````md\n```sh\nls\n````",
        "```md\n```sh\nls\n```\n```",
        "- ```sh\n  ls\n  ```",
        "> ```sh\n> ls\n> ```",
        "```inline``` code, and a ``` in prose.",
        "Text.\n\n    ```sh",
        "<!--\n```sh\n-->",
    ],
)
def test_fences_that_pair_up_or_are_text_are_fine(body):
    assert findings(FENCE, body) == []


@pytest.mark.parametrize(
    ("unit", "fits", "too_many", "size"),
    [
        ("Go.\n", 500, 501, "501 lines"),
        ("a ", 5000, 5001, "5,001 words"),
        ("양식을 작성한다. ", 700, 900, "tokens"),
        ("x" * 100, 250, 310, "tokens"),
    ],
)
def test_the_body_has_three_limits(unit, fits, too_many, size):
    assert findings(LONG, unit * fits) == []
    (seen,) = findings(LONG, unit * too_many)
    assert size in seen.message


def test_a_heading_that_starts_alike_is_the_better_guess():
    (seen,) = findings(ANCHOR, "[a](#setup)\n\n## Setup (long)\n\n### 2. Setup")
    assert list(seen.fixes) == ["Change to `#setup-long`"]


def test_a_dead_anchor_is_pointed_to_the_reworded_heading():
    (seen,) = findings(ANCHOR, "[a](#setup)\n\n## 1. Setup (new)")
    assert list(seen.fixes.values()) == ["[a](#1-setup-new)\n\n## 1. Setup (new)"]


@pytest.mark.parametrize(
    "body",
    [
        "[a](#Setup) [b](#setup-1) [c](#top) [d](#)\n\n# Setup\n# Setup",
        "[a](#%EC%84%A4%EC%B9%98) [b](#설치)\n\n## 설치",
        "[a](#%EF%B8%8F-care)\n\n## ⚠️ Care",
        '[a](#here) [b](#there)\n\n<a id="here"></a>\n\n## Title {#there}',
        "[a](other.pdf#page=2)",
    ],
)
def test_live_or_unknowable_anchors_are_fine(body):
    assert findings(ANCHOR, body, "other.pdf") == []


def test_an_open_fence_is_the_one_cause_of_the_anchors_that_it_hides():
    assert findings(ANCHOR, "[a](#setup)\n\n```sh\nls\n\n## Setup", also=[FENCE]) == []


def test_a_folder_variable_matters_only_to_explicit_targets_that_leave_it():
    body = "Run {baseDir}/scripts/a.py, {baseDir}/b.sh and ${CLAUDE_SKILL_DIR}/c.md."
    files = "scripts/a.py", "b.sh", "c.md"
    assert findings(UNEXPANDED, body, *files) == []
    assert len(findings(UNEXPANDED, body, *files, settings={"targets": ["codex"]})) == 2
    (seen,) = findings(UNEXPANDED, body, *files, settings={"targets": ["claude-code"]}, path=CLAUDE)
    assert seen.message == "Claude Code leaves `{baseDir}` as text"
    assert list(seen.fixes.values()) == ["Run scripts/a.py, ./b.sh and ${CLAUDE_SKILL_DIR}/c.md."]


def test_a_folder_variable_that_is_explained_or_has_no_relative_form():
    codex = {"targets": ["codex"]}
    explained = "`{baseDir}` is this folder: {baseDir}/a.md"
    assert findings(UNEXPANDED, explained, "a.md", settings=codex) == []
    assert [seen.fixes for seen in findings(UNEXPANDED, "cd {baseDir}", settings=codex)] == [{}]


def test_a_price_and_an_awk_field_read_as_arguments():
    price, field = findings(ARGUMENT, "Fee $1/month; awk '{print $2/9}'", path=CLAUDE)
    assert (price.underlined, price.severity, field.underlined) == ("$1", "warning", "$2")
    assert next(iter(price.fixes.values())) == "Fee \\$1/month; awk '{print $2/9}'"
    assert next(iter(field.fixes.values())) == "Fee $1/month; awk '{print $(2)/9}'"


@pytest.mark.parametrize("body", ["Fee $1.50", "Fee $1,000", "Fee US$5", "awk '{print $1, $2}'"])
def test_what_only_an_older_claude_code_replaces_is_info(body):
    (seen,) = findings(ARGUMENT, body, settings={"targets": ["claude-code"]}, path=CLAUDE)
    assert seen.severity == "info"
    assert seen.message.startswith("Claude Code 2.1.304 takes") and "2.1.358 leaves" in seen.message


def test_a_plugins_folder_stays_as_text_without_a_plugin():
    body, rule = "Run ${CLAUDE_PLUGIN_ROOT}/a.py.", "variable-undefined"
    (seen,) = findings(rule, body, "a.py", path=CLAUDE)
    assert list(seen.fixes.values()) == ["Run ${CLAUDE_SKILL_DIR}/a.py."]
    assert findings(rule, body, path="skills/pdf/SKILL.md") == []
    assert findings(rule, f"In a plugin, `CLAUDE_PLUGIN_ROOT` is set. {body}", path=CLAUDE) == []


def test_all_prices_are_one_finding():
    (seen,) = findings(ARGUMENT, "From $49, or $5/month, or $2 once.", path=CLAUDE)
    assert seen.underlined == "$5"
    assert next(iter(seen.fixes.values())) == "From \\$49, or \\$5/month, or \\$2 once."


@pytest.mark.parametrize(
    ("body", "targets", "severities"),
    [
        ("Fee $1.50", [], ["info"]),
        ("Fee $1.50", ["opencode"], ["warning"]),
        ("Fee $1.50", ["codex"], []),
    ],
)
def test_an_accidental_placeholder_goes_by_target(body, targets, severities):
    found = findings(ARGUMENT, body, settings={"targets": targets})
    assert [seen.severity for seen in found] == severities


def test_a_high_position_is_safe_where_a_missing_argument_stays():
    assert findings(ARGUMENT, "Fee $49", settings={"targets": ["claude-code"]}, path=CLAUDE) == []


def test_parameters_in_code_are_accidents_unless_the_skill_takes_arguments():
    body = '```sh\ngreet() {\n  echo "$1"\n}\n```\n\n`SELECT a WHERE id = $2`'
    shell, sql = findings(ARGUMENT, body, path=CLAUDE)
    assert '"${1}"' in next(iter(shell.fixes.values()))
    assert sql.fixes == {}  # a backslash would break the query for the other readers
    assert findings(ARGUMENT, body, path=CLAUDE, fields=["argument-hint: id"]) == []


@pytest.mark.parametrize(
    "body", ["Review PR $1, then $2.", "```sh\ngh pr view $1\n```", "Fee \\$1.50", "Diff $1-$2."]
)
def test_meant_placeholders_are_fine(body):
    assert findings(ARGUMENT, body, path=CLAUDE) == []


@pytest.mark.parametrize(
    ("body", "severity", "fixed"),
    [
        ("```\n!`date`\n```", "warning", "```\n! `date`\n```"),
        ("Write `` !`date` `` there.", "warning", "Write `` ! `date` `` there."),
        ("Write `a !`date` b` there.", "info", "Write ` a ! `date` b` there."),
        ("Use `vec!` or `x`.", "info", "Use ` vec! ` or `x`."),
    ],
)
def test_a_directive_inside_code_is_an_accident(body, severity, fixed):
    (seen,) = findings(SHELL, body, path=CLAUDE)
    assert (seen.severity, *seen.fixes.values()) == (severity, fixed)


def test_meant_or_harmless_directives_are_fine():
    assert findings(SHELL, "Today: !`date`\n\n```!\nls\n```", path=CLAUDE) == []
    approved = ["allowed-tools: Bash(git diff *)"]
    assert findings(SHELL, "```diff\n!`git diff`\n```", path=CLAUDE, fields=approved) == []
    assert (
        findings(SHELL, "`vec!` or `x`", settings={"targets": ["claude-code"]}, path=CLAUDE) == []
    )
    assert findings(SHELL, "```\n!`date`\n```", settings={"targets": ["codex"]}) == []


@pytest.mark.parametrize(
    ("body", "title"),
    [
        ("awk '{print $2}'", "Write as `$(2)`, which awk reads alike"),
        ("awk '{print $1, $2, $1}'", "Write as `$(1)` and `$(2)`, which awk reads alike"),
    ],
)
def test_a_respelling_is_titled_by_what_it_writes(body, title):
    [seen] = findings(ARGUMENT, body, path=CLAUDE)
    assert next(iter(seen.fixes)) == title
