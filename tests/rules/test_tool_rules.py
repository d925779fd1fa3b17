import pytest

from tests.support.headers import CLAUDE, first_fix, only, pdf
from tests.support.rules import rules_of


def tools(listed):
    return pdf(f"allowed-tools: {listed}")


@pytest.mark.parametrize(
    "listed", ["Bash(git diff *) Read, Grep", "[Read, Bash(cut -d, -f1 *)]", "\n  - Read\n  - Task"]
)
def test_no_separator_mangles_a_tool_list(listed):
    assert rules_of(tools(listed), path=CLAUDE) == []


@pytest.mark.parametrize(
    "listed",
    ["NewTool", "Read mcp__db__query", "Blob Ask LS", "shell write", "read exec web_fetch"],
)
def test_a_stale_list_of_known_tools_does_not_fail_valid_ones(listed):
    assert rules_of(tools(listed), path=CLAUDE) == []


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("Raed", "Read"), ("Grep bash(ls *)", "Grep Bash(ls *)"), ("[WebFech]", "[WebFetch]")],
)
def test_a_near_miss_of_a_tool_is_corrected(typed, meant):
    assert first_fix(only("tool-misspelt", tools(typed))) == tools(meant)


@pytest.mark.parametrize(
    ("rule", "typed"), [("unquoted-value", '"Read", "Grep"'), ("tool-syntax", '"[Read, Grep]"')]
)
def test_quotes_and_brackets_do_not_become_part_of_a_tools_name(rule, typed):
    assert first_fix(only(rule, tools(typed))) == tools('"Read, Grep"')


def test_a_quoted_parenthesis_is_text():
    assert rules_of(tools('Bash(echo ")") Read')) == []


def test_lower_case_tools_are_a_slip_only_for_claude_code():
    assert rules_of(tools("read")) == []
    assert only("tool-misspelt", tools("read"), path=CLAUDE).underlined == "read"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Bash(git diff *", "Bash(git diff *)"),
        ("Bash(git diff *, Read", "Bash(git diff *), Read"),
        ("Bash(git diff *)) Read", "Bash(git diff *) Read"),
        ("Bash (git diff *)", "Bash(git diff *)"),
    ],
)
def test_a_malformed_tool_rule_is_mended(typed, meant):
    assert first_fix(only("tool-syntax", tools(typed))) == tools(meant)


def test_pre_approval_is_not_mistaken_for_a_restriction():
    seen = only("tool-unrestricted", tools("Read Bash(*)"))
    assert (seen.severity, seen.underlined) == ("hint", "Bash(*)")
    assert rules_of(pdf("disallowed-tools: Bash")) == []
