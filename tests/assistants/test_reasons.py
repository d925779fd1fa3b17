"""Verdicts, and the causes that they blame."""

import pytest

from skills_ls.assistants import PROFILES, Cause
from skills_ls.assistants.prediction import Predictor
from skills_ls.syntax.document import decode, parse

NAME, DESCRIPTION = "name: mail", "description: Sorts mail."
COLON = "description: Use when: mail piles up."
HINT = "argument-hint: [from] [to]"
MANUAL = "disable-model-invocation: true"
BOM = "\ufeff"
LABELS = {
    Cause.FILE_TOO_LARGE: "file-too-large",
    Cause.NOT_UTF8: "not-utf8",
    Cause.BYTE_ORDER_MARK: "byte-order-mark",
    Cause.FILE_NAME_CASE: "file-name-case",
    Cause.NO_FRONTMATTER: "frontmatter-missing",
    Cause.TEXT_BEFORE_FRONTMATTER: "frontmatter-not-first",
    Cause.UNCLOSED_FRONTMATTER: "frontmatter-unclosed",
    Cause.EARLY_END: "assistant-differs",
    Cause.INVALID_YAML: "invalid-yaml",
    Cause.UNQUOTED_VALUE: "unquoted-value",
    Cause.CUT_BY_COMMENT: "value-cut-by-comment",
    Cause.DUPLICATE_KEY: "duplicate-key",
    Cause.MISSPELT_KEY: "field-misspelt",
    Cause.UNKNOWN_KEY: "field-unknown",
    Cause.IGNORED_KEY: "field-ignored",
    Cause.WRONG_TYPE: "field-type",
    Cause.NO_NAME: "name-missing",
    Cause.INVALID_NAME: "name-invalid",
    Cause.NAME_UNLIKE_FOLDER: "name-mismatch",
    Cause.RESERVED_NAME: "name-reserved",
    Cause.LONG_NAME: "name-too-long",
    Cause.NO_DESCRIPTION: "description-missing",
    Cause.LONG_DESCRIPTION: "description-too-long",
    Cause.LONG_COMPATIBILITY: "compatibility-too-long",
    Cause.NO_BODY: "body-empty",
    Cause.NOT_DISCOVERED: "not-discovered",
    Cause.SHADOWED: "shadowed",
    Cause.QUIRK: "assistant-differs",
    Cause.SWITCHED_OFF: "",
    Cause.HIDDEN_ON_PURPOSE: "",
}
"""Each cause goes by the name of its usual rule."""


def skill(*lines):
    return "---\n" + "\n".join(lines) + "\n---\n\nSort it.\n"


CLEAN = skill(NAME, DESCRIPTION)


def outcome(assistant, text, folder="mail", file_name="SKILL.md"):
    """The verdict, then each cause as `rule@key`, with `?` if it is not certain."""
    document = decode(text if isinstance(text, bytes) else text.encode())
    prediction = Predictor(document, folder, file_name).predict(PROFILES[assistant])
    causes = (
        LABELS[reason.cause] + (f"@{reason.key}" if reason.key else "") + "?" * (not reason.certain)
        for reason in prediction.reasons
    )
    return " ".join([prediction.verdict, *causes])


@pytest.mark.parametrize("assistant", PROFILES)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_clean_skill_loads_as_written(assistant, newline):
    prediction = Predictor(parse(CLEAN.replace("\n", newline)), "mail").predict(PROFILES[assistant])
    assert (prediction.verdict, prediction.reasons) == ("loads", ())
    assert (prediction.name, prediction.description) == ("mail", "Sorts mail.")


CAUSES = [
    # A cause is named, not its symptom.
    ("codex", BOM + CLEAN, "dropped byte-order-mark"),
    ("gemini-cli", "# Mail\n" + CLEAN, "dropped frontmatter-not-first"),
    ("opencode", skill("Name: mail", DESCRIPTION), "dropped field-misspelt@Name"),
    ("codex", skill(NAME, "description: #1 tool"), "dropped value-cut-by-comment@description"),
    ("codex", skill("name:mail", "description:Sorts."), "dropped invalid-yaml"),
    ("codex", "---\n---\nSort it.\n", "dropped description-missing@description"),
    ("skills-cli", CLEAN.replace("---", "--- ", 1), "dropped assistant-differs"),
    ("codex", skill(NAME, "description: [", "  a, b]"), "dropped field-type@description"),
    # Only the slips that matter to this assistant.
    ("opencode", skill(NAME, COLON, HINT), "dropped unquoted-value@argument-hint"),
    ("skills-cli", BOM + skill(NAME, COLON), "dropped unquoted-value@description"),
    ("codex", BOM + skill(NAME, COLON), "dropped byte-order-mark"),
    ("codex", skill(NAME, DESCRIPTION, "x: 1", "x: 2"), "loads"),
    ("opencode", skill(NAME, DESCRIPTION, "x: 1", "x: 2"), "dropped duplicate-key@x"),
    ("spec", skill(NAME, DESCRIPTION, "metadata:", "\ta: b"), "dropped invalid-yaml"),
    # Every cause that would drop it alone, even behind another.
    (
        "skills-cli",
        skill(NAME, COLON, HINT),
        "dropped unquoted-value@description unquoted-value@argument-hint",
    ),
    (
        "codex",
        BOM + skill("name: " + "m" * 65),
        "dropped byte-order-mark name-too-long@name description-missing@description",
    ),
    (
        "opencode",
        skill(DESCRIPTION, "loose words", "x: 1"),
        "dropped invalid-yaml name-missing@name",
    ),
    # Slips that only drop it together.
    ("opencode", BOM + CLEAN, "loads"),
    ("opencode", BOM + skill(NAME, COLON), "dropped byte-order-mark unquoted-value@description"),
    # Loaded, but not as written.
    ("codex", skill(NAME, "description: Fixes #12."), "altered value-cut-by-comment@description"),
    ("codex", skill(NAME, DESCRIPTION + " # a note"), "loads"),
    ("codex", skill(NAME, "description: &more mail"), "altered assistant-differs@description"),
    (
        "codex",
        skill(NAME, "description: |", "  a", "  ---", "  b"),
        "altered assistant-differs@description",
    ),
    ("codex", skill(NAME, "x: |", "  ---", DESCRIPTION), "dropped assistant-differs"),
    (
        "gemini-cli",
        skill(NAME, COLON, "metadata:", "  name: x"),
        "altered unquoted-value@description",
    ),
    ("gemini-cli", skill("name: team:mail", DESCRIPTION), "altered name-invalid@name"),
    (
        "gemini-cli",
        skill(NAME, DESCRIPTION, MANUAL),
        "altered field-ignored@disable-model-invocation",
    ),
    ("gemini-cli", skill(NAME, DESCRIPTION, "disable-model-invocation: false"), "loads"),
    ("skills-cli", skill(NAME, DESCRIPTION, MANUAL), "loads"),
    ("opencode", skill(NAME), "altered description-missing@description"),
    # Valid to libyaml, so no rule about YAML would explain it.
    (
        "skills-cli",
        skill(NAME, 'description: "Sorts', 'mail."'),
        "dropped assistant-differs@description",
    ),
    # The documented assistants.
    ("claude-code", "Sort it.\n", "loads"),
    ("claude-code", skill(NAME, COLON, HINT, MANUAL), "loads"),
    ("claude-code", "\n" + CLEAN, "altered frontmatter-not-first"),
    ("claude-code", skill(NAME, DESCRIPTION, "loose words"), "altered invalid-yaml"),
    ("claude-code", skill(NAME, "description: `a` b"), "loads"),
    (
        "claude-code",
        skill(NAME, "description: >\n  Sorts mail.", HINT, MANUAL),
        "altered unquoted-value@argument-hint",
    ),
    (
        "copilot-cli",
        skill(NAME, DESCRIPTION, "argument-hint: [a]"),
        "dropped field-type@argument-hint",
    ),
    ("copilot-cli", skill("name: my mail", DESCRIPTION), "altered name-invalid@name"),
    ("qwen-code", skill(NAME, DESCRIPTION, "paths: src/**"), "dropped field-type@paths"),
    (
        "qwen-code",
        skill(NAME, "description: >\n  Sorts mail.", HINT),
        "altered unquoted-value@argument-hint",
    ),
    ("pi", "\ufeff" + CLEAN, "dropped byte-order-mark"),
    ("cline", "\n" + CLEAN, "altered frontmatter-not-first"),
    ("openclaw", skill(NAME, COLON), "loads"),
    ("claude-code", skill("name: <mail>", DESCRIPTION), "altered name-invalid@name"),
    (
        "claude-code",
        skill(NAME, DESCRIPTION, MANUAL.replace("-", "_")),
        "altered field-misspelt@disable_model_invocation",
    ),
    (
        "claude-code",
        skill(NAME, "description: " + "a" * 1537),
        "altered description-too-long@description",
    ),
    ("claude-api", skill("name: claude-mail", DESCRIPTION), "dropped name-reserved@name"),
    ("claude-api", skill(NAME, DESCRIPTION, "x: 1"), "dropped field-unknown@x"),
    ("claude-api", skill(NAME, "description: yes"), "dropped field-type@description"),
    ("claude-api", skill(NAME, "description: a <b> c"), "dropped assistant-differs@description"),
    ("claude-api", skill(NAME, "description: a > b"), "dropped assistant-differs@description?"),
    ("copilot", skill("name: post", DESCRIPTION), "altered name-mismatch@name"),
    ("copilot", skill(NAME, DESCRIPTION, HINT), "loads"),
    ("copilot", skill(NAME, HINT, DESCRIPTION), "altered unquoted-value@argument-hint"),
    (
        "copilot",
        skill(NAME, DESCRIPTION, "user-invocable: no"),
        "altered assistant-differs@user-invocable",
    ),
    ("copilot", BOM + CLEAN, "unknown byte-order-mark?"),
    ("cursor", skill(NAME, COLON), "unknown unquoted-value@description?"),
    ("cursor", skill("name: post", DESCRIPTION), "unknown name-mismatch@name?"),
    ("zed", "\n" + CLEAN, "loads"),
    ("zed", BOM + CLEAN, "dropped byte-order-mark?"),
    ("zed", skill("name: Mail", DESCRIPTION), "dropped name-invalid@name"),
    ("zed", skill(NAME, "description: " + "가" * 342), "unknown assistant-differs@description?"),
    ("zed", CLEAN + "a" * 102_400, "dropped assistant-differs"),
    ("goose", skill(NAME), "loads"),
    ("goose", skill("name: a/b", DESCRIPTION), "dropped name-invalid@name"),
    ("goose", skill(NAME, "description: a --- b"), "altered assistant-differs@description"),
    ("spec", skill(NAME, DESCRIPTION, "allowed-tools: Bash(a, b) Read", "x: [1]"), "loads"),
    ("spec", skill("name: a--b", DESCRIPTION), "dropped name-invalid@name name-mismatch@name"),
    ("spec", skill(NAME, DESCRIPTION, "allowed-tools: [Read]"), "dropped field-type@allowed-tools"),
    ("spec", skill(NAME, DESCRIPTION, "metadata:", "  v: 1.0"), "dropped field-type@metadata"),
    ("spec", skill(NAME, "description: " + "가" * 1024), "loads"),
    (
        "spec",
        skill(NAME, "description: " + "가" * 1025),
        "dropped description-too-long@description",
    ),
    # Bytes and limits.
    ("codex", CLEAN.encode() + b"\xe9", "dropped not-utf8"),
    ("opencode", CLEAN.encode() + b"\xe9", "loads"),
    ("opencode", skill(NAME, "description: Café").encode("latin-1"), "altered not-utf8"),
    ("gemini-cli", CLEAN.encode("utf-16"), "unknown not-utf8?"),
    ("codex", CLEAN + "a" * (4 << 20), "unknown file-too-large?"),
    ("codex", skill(NAME, "description: " + "a" * 70_000), "unknown invalid-yaml?"),
    ("opencode", skill(NAME, DESCRIPTION, "x: " + "[" * 100 + "]" * 100), "unknown invalid-yaml?"),
]


@pytest.mark.parametrize(
    ("assistant", "text", "expected"), CAUSES, ids=[f"{row[0]} {row[2]}" for row in CAUSES]
)
def test_causes(assistant, text, expected):
    assert outcome(assistant, text) == expected


def test_the_file_and_folder_names_count():
    assert outcome("codex", CLEAN, file_name="skill.md") == "dropped file-name-case"
    assert outcome("claude-code", CLEAN, file_name="skill.md") == "dropped file-name-case"
    assert outcome("claude-code", CLEAN, folder="Synced") == "dropped name-reserved@name"


def test_a_korean_name_matches_its_decomposed_folder():
    text, folder = skill("name: 메일", DESCRIPTION), "\u1106\u1166\u110b\u1175\u11af"
    assert outcome("spec", text, folder) == outcome("copilot", text, folder) == "loads"


def test_one_document_is_judged_anew_for_another_folder():
    document = parse(skill(DESCRIPTION))
    assert [Predictor(document, folder).predict(PROFILES["codex"]).name for folder in "ab"] == [
        "a",
        "b",
    ]


def test_a_reason_points_at_the_authors_text():
    text = BOM + skill("name: 메일 🚀", DESCRIPTION, HINT)
    (reason,) = Predictor(parse(text), "mail").predict(PROFILES["skills-cli"]).reasons
    assert reason.span.of(text) == "[from] [to]"


def test_the_name_and_description_are_the_loaders_own():
    document = parse(skill("name: post", "description: Sorts <b>new</b> mail."))
    prediction = Predictor(document, "mail").predict(PROFILES["copilot"])
    assert (prediction.name, prediction.description) == ("mail", "Sorts new mail.")
    assert (
        Predictor(parse("\nSort it.\nNow.\n"), "mail").predict(PROFILES["claude-code"]).description
        == "Sort it."
    )


def test_openclaws_requirements_leave_it_open_whether_the_model_is_offered_a_skill():
    def is_offered(*lines):
        document = parse(skill(NAME, DESCRIPTION, *lines))
        return Predictor(document, "mail").predict(PROFILES["openclaw"]).model_invocable

    gated = "metadata: {openclaw: {os: [darwin]}}"
    assert (is_offered(), is_offered(gated), is_offered(gated, MANUAL)) == (True, None, False)


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("1e999", "Infinity"),
        ("-1e999", "-Infinity"),
        ("0x" + "a" * 300, "Infinity"),
        (".NaN", "NaN"),
    ],
    ids=["large", "negative", "hexadecimal", "nan"],
)
def test_a_number_that_is_not_finite_is_spelt_as_in_javascript(written, read):
    document = parse(skill(NAME, f"description: {written}"))
    assert Predictor(document, "mail").predict(PROFILES["claude-code"]).description == read
