import pytest

from tests.support.headers import CLAUDE, LIBRARY, fenced, first_fix, only, pdf, targets
from tests.support.rules import lint, rules_of

NAME, DESCRIPTION = "name: pdf", "description: Fills in PDF forms."


def test_a_windows_checkout_gets_no_diagnostic():
    assert rules_of(pdf().replace("\n", "\r\n")) == []


def test_three_dashes_inside_a_value_do_not_close_the_frontmatter():
    text = pdf(description="Split on --- lines")
    assert rules_of(text, settings=targets("codex", "gemini-cli", "opencode")) == []


@pytest.mark.parametrize("value", [">-\n  Sorts mail.", "\n  Sorts mail\n  by date."])
def test_a_block_marker_or_a_wrapped_description_is_clean(value):
    assert rules_of(pdf(description=value)) == []


@pytest.mark.parametrize("banner", ["<!-- generated -->", "# PDF 양식 📄"])
def test_a_banner_above_the_frontmatter_is_moved_below_it(banner):
    seen = only("frontmatter-not-first", f"{banner}\n\n{pdf()}")
    assert (seen.severity, seen.underlined) == ("error", banner)
    assert first_fix(seen) == pdf().replace("---\nDo", f"---\n{banner}\nDo")


def test_blank_lines_above_the_frontmatter_are_removed():
    assert first_fix(only("frontmatter-not-first", f"\n \n{pdf()}")) == pdf()


def test_new_frontmatter_leaves_the_description_to_the_author():
    seen = only("frontmatter-missing", "# PDF\n\nDo it.\n")
    assert first_fix(seen) == "---\nname: pdf\ndescription:\n---\n\n# PDF\n\nDo it.\n"


@pytest.mark.parametrize("opening", ["", "----\n", "--\n", "—\n", "---yaml\n", "---\n---\n"])
def test_a_mistyped_opening_fence_is_corrected(opening):
    assert first_fix(only("frontmatter-missing", opening + pdf().removeprefix("---\n"))) == pdf()


def test_frontmatter_in_a_code_block_is_named():
    assert "```yaml" in only("frontmatter-missing", f"```yaml\n{pdf()}```\n").message


@pytest.mark.parametrize("closing", ["", "----\n", "...\n", "  ---\n", "—\n"])
def test_a_missing_or_mistyped_closing_fence_is_corrected(closing):
    text = f"---\n{NAME}\n{DESCRIPTION}\n{closing}Do the thing.\n"
    assert first_fix(only("frontmatter-unclosed", text)) == pdf()


def test_a_rule_in_the_body_does_not_pass_for_the_closing_fence():
    body = "\n# PDF\n\nRead the form.\nNote: be brief.\n\n---\n\nSign it.\n"
    seen = only("invalid-yaml", f"---\n{NAME}\n{DESCRIPTION}\n{body}")
    assert seen.message.endswith("closing `---` is missing, so the frontmatter runs on to line 10")
    assert first_fix(seen) == f"---\n{NAME}\n{DESCRIPTION}\n---\n{body}"


@pytest.mark.parametrize(
    ("written", "underlined", "fixed"),
    [
        ("Use when: tests fail", ":", '"Use when: tests fail"'),
        ("사용 시점 🚀: 요청할 때", ":", '"사용 시점 🚀: 요청할 때"'),
        ("Use when: x # note", ":", '"Use when: x" # note'),
        ("Use when: see #12", ":", '"Use when: see #12"'),
        ('Use when: "asked"', ":", "'Use when: \"asked\"'"),
        ("Fills forms.\n  Use when: asked.", ":", '"Fills forms.\n  Use when: asked."'),
        ("Triggers:\u00a0a: b\u00a0", ":", '"Triggers:\u00a0a: b\u00a0"'),
        ("`pdftk` wrapper", "`", '"`pdftk` wrapper"'),
        ("@team forms", "@", '"@team forms"'),
        ("**Bold** forms", "*", '"**Bold** forms"'),
        ("[beta] forms", "[", '"[beta] forms"'),
        ("&more forms", "&", '"&more forms"'),
        ("!urgent forms", "!", '"!urgent forms"'),
        ("'It's forms'", "'", '"It\'s forms"'),
        ('"Fills forms', '"', '"Fills forms"'),
        (r'"Fills \ud55c\uae00 \ud83d\ude00"', '"', '"Fills 한글 😀"'),
    ],
)
def test_a_bare_value_that_is_not_yaml_is_quoted(written, underlined, fixed):
    seen = only("unquoted-value", pdf(description=written))
    assert (seen.underlined, first_fix(seen)) == (underlined, pdf(description=fixed))


@pytest.mark.parametrize("item", ["**/*.pdf", "@scope/forms", "Bash(npm test: *)"])
def test_a_list_item_that_is_not_yaml_is_quoted(item):
    seen = only("unquoted-value", pdf("paths:", "  - docs/*", f"  - {item}"))
    assert first_fix(seen) == pdf("paths:", "  - docs/*", f'  - "{item}"')


@pytest.mark.parametrize(
    ("where", "severity", "outcome"),
    [
        ({}, "error", "Copilot CLI, Zed, Goose and 2 others drop this skill"),
        ({"path": ".goose/skills/pdf/SKILL.md"}, "warning", "Goose drops this skill"),
        ({"path": LIBRARY}, "error", "The skills installer, Copilot CLI, Zed and 3 others drop"),
        ({"settings": targets("zed")}, "error", "Zed drops this skill"),
        ({"settings": targets("spec")}, "error", "This breaches the specification"),
        ({"settings": targets("codex")}, "warning", "The skills installer, the Claude API, Cop"),
    ],
)
def test_a_colon_in_a_bare_value_is_as_grave_as_its_targets_make_it(where, severity, outcome):
    seen = only("unquoted-value", pdf(description="Use when: tests fail"), **where)
    assert seen.severity == severity
    assert seen.message.startswith(outcome)


def test_each_bare_value_has_its_own_severity():
    text = pdf("argument-hint: [a] [b]", description="Use when: asked")
    seen = lint(text, path=".opencode/skills/pdf/SKILL.md")
    assert [(found.underlined, found.severity) for found in seen] == [
        (":", "warning"),
        ("[", "error"),
    ]


def test_space_and_hash_do_not_lose_the_rest_in_silence():
    seen = only("value-cut-by-comment", pdf(description="Post to #ops daily"))
    assert (seen.severity, seen.underlined) == ("warning", "#ops daily")
    assert seen.message == '`#ops` starts a YAML comment, so `description` is read as "Post to"'
    assert first_fix(seen) == pdf(description='"Post to #ops daily"')


@pytest.mark.parametrize("value", ["Ranks issues by # of comments", "Counts total # of forms"])
def test_a_lone_hash_in_mid_sentence_is_no_comment(value):
    assert first_fix(only("value-cut-by-comment", pdf(description=value))) == pdf(
        description=f'"{value}"'
    )


def test_a_list_item_that_goes_on_after_its_quotes_loads():
    seen = only("unquoted-value", pdf("paths:", '  - "a" or "b"'))
    assert first_fix(seen) == pdf("paths:", """  - '"a" or "b"'""")


def test_a_description_lost_whole_to_a_comment_is_not_also_missing():
    seen = only("value-cut-by-comment", pdf(description="#1 tool for forms"))
    assert (seen.severity, first_fix(seen)) == ("error", pdf(description='"#1 tool for forms"'))


def test_a_bare_colour_is_lost_to_a_comment():
    assert first_fix(only("value-cut-by-comment", pdf("color: #ff0000"))) == pdf('color: "#ff0000"')


@pytest.mark.parametrize("value", ["Reviews C# code", '"Posts forms" #ops', "Posts forms # a note"])
def test_a_hash_that_loses_nothing_is_quiet(value):
    assert rules_of(pdf("model: opus #cheap", description=value)) == []


@pytest.mark.parametrize(
    ("broken", "cause", "mended"),
    [
        (["metadata:", "\ta: b", "\tc: d"], "not with a tab", ["metadata:", "  a: b", "  c: d"]),
        (["license:MIT"], "needs a space after it", ["license: MIT"]),
        (["license:\u00a0MIT"], "followed by a no-break space", ["license: MIT"]),
        (["license\uff1aMIT"], "not by a plain colon", ["license: MIT"]),
        (["license = MIT"], "not by a plain colon", ["license: MIT"]),
        (["and signs them."], "must be indented to continue", ["  and signs them."]),
        (["  license: MIT"], "`license` is indented further", ["license: MIT"]),
        (
            ["metadata:", "  a: b", " c: d"],
            "`c` is indented less",
            ["metadata:", "  a: b", "  c: d"],
        ),
        (["license: M\x07IT"], "control character U+0007", ["license: MIT"]),
        (
            ["paths: [a, b", "license: MIT"],
            "`[` is never closed",
            ["paths: [a, b]", "license: MIT"],
        ),
        (["paths: [a, b"], "`[` is never closed", ["paths: [a, b]"]),
        (["paths: [*.{a,b}, c]"], "without quotes", ['paths: ["*.{a,b}", "c"]']),
        (["paths:", "  - a", "  -b"], "starts with `- `", ["paths:", "  - a", "  - b"]),
        (["when_to_use: To #ops", "  daily"], "`#` starts", ['when_to_use: "To #ops', '  daily"']),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_broken_yaml_is_explained_at_its_cause_and_mended(broken, cause, mended):
    seen = only("invalid-yaml", pdf(*broken))
    assert seen.severity == "error"
    assert cause in seen.message
    assert first_fix(seen) == pdf(*mended)


def test_the_slip_is_marked_though_the_parser_fails_on_the_next_line():
    assert only("invalid-yaml", fenced("name:pdf", DESCRIPTION)).underlined == "name:"


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([NAME, "loose words", DESCRIPTION], "this line is not of the form `key: value`"),
        (["- a", "- b"], "the frontmatter is not made of `key: value` lines"),
        (["<<<<<<< HEAD", NAME, "=======", ">>>>>>> main"], "a merge conflict is not resolved"),
    ],
)
def test_yaml_past_mending_gives_one_plain_diagnostic_and_no_missing_fields(lines, cause):
    seen = only("invalid-yaml", fenced(*lines))
    assert seen.message.endswith(cause)
    assert not seen.fixes


def test_broken_yaml_is_an_error_for_a_named_target_that_loses_every_field():
    seen = only(
        "invalid-yaml", pdf("metadata:", "  tags: [a"), path=CLAUDE, settings=targets("claude-code")
    )
    assert (seen.severity, seen.message[:20]) == ("error", "Claude Code loses ev")


def test_a_second_copy_of_a_key_is_an_error():
    off, on = "disable-model-invocation: false", "disable-model-invocation: true # on purpose"
    seen = only("duplicate-key", pdf(off, on))
    assert (seen.severity, seen.message[-24:]) == ("error", "is already set on line 4")
    assert list(seen.fixes.values()) == [pdf(on), pdf(off)]


def test_a_key_may_repeat_in_another_mapping_but_not_in_its_own():
    assert rules_of(pdf("metadata:", "  name: forms")) == []
    assert only("duplicate-key", pdf("metadata:", "  a: b", "  a: c")).underlined == "a"


def test_a_list_left_open_after_a_comma_is_named():
    assert "`[` is never closed" in only("invalid-yaml", pdf("allowed-tools: [Read,")).message
