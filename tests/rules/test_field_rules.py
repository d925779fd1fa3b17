import pytest

from tests.support.headers import CLAUDE, fenced, first_fix, only, pdf, targets, within
from tests.support.rules import lint, rules_of

SIDECAR = "agents/openai.yaml"


@pytest.mark.parametrize(
    ("typed", "field", "value"),
    [
        ("user_invocable", "user-invocable", "false"),
        ("user-invokable", "user-invocable", "false"),
        ("allowedTools", "allowed-tools", "Read"),
        ("when-to-use", "when_to_use", "For forms."),
        ("licence", "license", "MIT"),
        ("modle", "model", "opus"),
    ],
)
def test_a_misspelt_key_is_not_ignored(typed, field, value):
    seen = only("field-misspelt", pdf(f"{typed}: {value}"))
    assert (seen.severity, first_fix(seen)) == ("warning", pdf(f"{field}: {value}"))


@pytest.mark.parametrize(
    ("field", "typed"), [("description", "descripton"), ("name", "Name"), ("name", "nmae")]
)
def test_a_misspelt_required_key_is_an_error_and_not_also_missing(field, typed):
    seen = only("field-misspelt", pdf().replace(field, typed))
    assert (seen.severity, first_fix(seen)) == ("error", pdf())


@pytest.mark.parametrize("key", ["content", "agents", "path", "description_ko", "Name", "code"])
def test_a_real_word_near_a_field_is_only_unknown(key):
    assert only("field-unknown", pdf(f"{key}: x")).severity == "hint"


def test_fields_that_a_host_documents_are_not_flagged():
    fields = ("context: fork", "agent: my-agent", "version: 1.0", "mode: true", "displayName: P")
    assert rules_of(pdf(*fields), path=CLAUDE) == []


def test_known_fields_are_quiet_unless_an_upload_would_be_refused():
    text, known = pdf("licence: MIT"), {"knownFields": ["licence"]}
    assert rules_of(text, settings=known) == []
    assert only("field-unknown", text, settings=known | targets("claude-api")).severity == "error"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            ["year: 2026 # ours", "license: MIT"],
            ["license: MIT", "metadata:", '  year: "2026" # ours'],
        ),
        (
            ["metadata:", "    a: b", "note: >", "  c"],
            ["metadata:", "    a: b", "    note: >", "      c"],
        ),
    ],
)
def test_an_unknown_key_moves_into_metadata(before, after):
    assert first_fix(only("field-unknown", pdf(*before))) == pdf(*after)


def test_several_unknown_keys_settle_in_one_metadata():
    assert rules_of(pdf("author: me", "license: MIT", "homepage: here")) == ["field-unknown"] * 2


def test_an_unindented_sentence_that_parses_as_a_key_is_a_warning():
    seen = only("field-unknown", pdf("Use when: a form is attached."))
    assert (seen.severity, first_fix(seen)) == ("warning", pdf("  Use when: a form is attached."))


@pytest.mark.parametrize(
    ("hint", "rule"), [("[file]", "field-type"), ("[a] [b]", "unquoted-value")]
)
def test_a_bracketed_hint_is_quoted_whole(hint, rule):
    assert first_fix(only(rule, pdf(f"argument-hint: {hint}"))) == pdf(f'argument-hint: "{hint}"')


def test_a_numeric_name_is_quoted():
    seen = only("field-type", pdf(name="2048"), path=within("2048"))
    assert (seen.severity, first_fix(seen)) == ("error", pdf(name='"2048"'))


@pytest.mark.parametrize(
    ("written", "severity", "spelling"),
    [('"false"', "error", "false"), ("no", "error", "false"), ("True", "hint", "true")],
)
def test_a_boolean_gets_the_spelling_that_all_read(written, severity, spelling):
    seen = only("field-type", pdf(f"user-invocable: {written}"))
    assert (seen.severity, first_fix(seen)) == (severity, pdf(f"user-invocable: {spelling}"))


def test_nested_metadata_loads_and_breaches_only_the_specification():
    text = pdf("metadata: {host: {tags: [a]}}")
    assert only("field-type", text).severity == "hint"
    assert only("field-type", text, settings=targets("spec")).severity == "error"


def test_metadata_that_is_not_a_mapping_names_who_drops_it():
    assert only("field-type", pdf("metadata: ours")).message.startswith("Codex drops")


def test_a_tool_rule_that_yaml_reads_as_a_mapping_is_quoted():
    seen = only("field-type", pdf("allowed-tools:", "  - Bash(git commit: x)"))
    assert first_fix(seen) == pdf("allowed-tools:", '  - "Bash(git commit: x)"')


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("effort: High", "effort: high"),
        ("context: 'frok'", "context: 'fork'"),
        ("model: sonet", "model: sonnet"),
        ("user-invocable: flase", "user-invocable: false"),
    ],
)
def test_a_near_miss_of_a_value_is_corrected(typed, meant):
    assert first_fix(only("field-value", pdf(typed))) == pdf(meant)


def test_only_closed_sets_of_values_are_enforced():
    assert only("field-value", pdf("shell: zsh")).message.endswith("or `powershell`, not `zsh`")
    assert rules_of(pdf("model: gpt-6", "effort:")) == []


def test_an_ignored_field_is_reported_only_for_a_named_target():
    text = pdf("disable-model-invocation: true")
    assert rules_of(text) == []
    seen = only("field-ignored", text, settings=targets("codex", "gemini-cli", "zed"))
    [file] = first_fix(seen)
    assert seen.message.startswith("Codex and Gemini CLI ignore `disable-model-invocation`")
    assert rules_of(text, files={SIDECAR: file.text}, settings=targets("codex")) == []


def test_an_ignored_default_loses_nothing():
    assert rules_of(pdf("user-invocable: true", "license: MIT"), settings=targets("codex")) == []


@pytest.mark.parametrize(
    "fields",
    [
        ["background: false"],
        ["disable-model-invocation: true", "user-invocable: false"],
        ["allowed-tools: Read Edit", "disallowed-tools: Edit"],
    ],
)
def test_fields_that_undo_each_other(fields):
    only("field-conflict", pdf(*fields))


@pytest.mark.parametrize(
    ("slip", "rule"), [("contxt: fork", "field-misspelt"), ("context: frok", "field-value")]
)
def test_a_slip_in_context_is_not_also_a_conflict(slip, rule):
    only(rule, pdf(slip, "agent: Explore"))


@pytest.mark.parametrize(
    ("hooks", "underlined"),
    [
        ("[a]", "hooks"),
        ("{PreToolUes: []}", "PreToolUes"),
        ("{before: []}", "before"),
        ("{Stop: make}", "make"),
        ("{Stop: [{matcher: Bash}]}", "{"),
        ("{Stop: [{hooks: {type: command}}]}", "{"),
        ("{Stop: [{hooks: [{command: make}]}]}", "{"),
        ("{Stop: [{hooks: [{type: comand, command: make}]}]}", "comand"),
        ("{Stop: [{hooks: [{type: http}]}]}", "{"),
        ("{Stop: [{hooks: [{type: prompt, prompt: Done, timeout: 5s}]}]}", "5s"),
    ],
)
def test_the_shape_of_hooks(hooks, underlined):
    assert only("hooks-invalid", pdf(f"hooks: {hooks}")).underlined == underlined


@pytest.mark.parametrize(
    ("sidecar", "words"),
    [
        ("interface:\n  display_name: a: b\n", "Codex ignores this whole file"),
        ("policy: manual\n", "`policy` must be an object"),
        ("policy:\n  allow_implicit_invocation: no\n", "must be true or false"),
        ("policy:\n  allow-implicit-invocation: false\n", "should be spelt"),
        ("allow_implicit_invocation: false\n", "belongs under `policy`"),
        ("policy:\n  products: [cursor]\n", "takes `codex`"),
        ("interface:\n  brand_color: #aabbcc\n", "needs quotes"),
        ("interface:\n  brand_color: red\n", "Codex ignores this line"),
        ("interface:\n  icon_small: icon.png\n", "under `assets/`"),
        (f"interface:\n  display_name: {'a' * 65}\n", "longer than 64"),
        ("dependencies:\n  tools:\n    - type: mcp\n", "needs `value`"),
    ],
)
def test_the_shape_of_the_codex_sidecar(sidecar, words):
    seen = only("sidecar-invalid", pdf(), files={SIDECAR: sidecar})
    assert words in seen.message
    assert seen.file == SIDECAR and seen.underlined in sidecar.splitlines()[-1]
    assert rules_of(pdf(), files={SIDECAR: sidecar}, settings=targets("opencode")) == []


def test_broken_yaml_silences_the_field_rules():
    assert [seen.rule for seen in lint(fenced("effort: x", "foo: [", "agent: Plan"))] == [
        "invalid-yaml"
    ]


def test_an_indented_restriction_is_moved_out():
    restriction = "disable-model-invocation: true"
    found = lint(pdf("metadata:", "  team: Accounts", f"  {restriction}"))
    assert [seen.rule for seen in found] == ["restriction-indented", "field-type"]
    assert first_fix(found[0]) == pdf(restriction, "metadata:", "  team: Accounts")
