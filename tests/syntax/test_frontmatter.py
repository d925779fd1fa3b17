import pytest

from skills_ls.index.summary import summarize
from skills_ls.syntax.document import decode, parse
from skills_ls.syntax.tool_lists import list_items
from tests.support.trees import skill

CLEAN = skill("pdf", "Fills forms.")


def header(data):
    summary = summarize(decode(data if isinstance(data, bytes) else data.encode()))
    return summary.problem or (summary.name, summary.description)


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\n\n" + CLEAN,
        "\ufeff\r\n" + CLEAN,
        "# Title\n\n" + CLEAN,
        "<!-- generated -->\n" + CLEAN,
        CLEAN.replace("---\n", "--- \t\n"),
        CLEAN.replace("name", "Name").replace("description", "DESCRIPTION"),
        "---\nname: pdf\ndescription: Fills forms.\n---",
    ],
)
def test_a_file_as_people_save_it_reads_as_a_clean_one(saved):
    assert header(saved) == ("pdf", "Fills forms.")


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Split on --- lines", "Split on --- lines"),
        ("|\n  a\n  ---\n  b", "a\n---\nb"),
        (">-\n  Sorts mail.", "Sorts mail."),
        ("\n  Sorts mail\n  by date.", "Sorts mail by date."),
        ("Post to #ops daily", "Post to"),
        ("Writes C# code", "Writes C# code"),
        ("no", "no"),
        ("1.10", "1.10"),
        ("2024-13-45", "2024-13-45"),
        ("한\u2028글\x85😀", "한\u2028글\x85😀"),
    ],
)
def test_valid_yaml_is_read_as_text_without_repair(written, meant):
    document = parse(skill("pdf", written))
    assert (document.field("description"), document.frontmatter.repairs) == (meant, ())


@pytest.mark.parametrize(
    ("written", "meant", "culprit"),
    [
        ("Use when: tests fail", "Use when: tests fail", ":"),
        ("한글 😀 때: 사용", "한글 😀 때: 사용", ":"),
        ("First.\n  Use when: second.", "First. Use when: second.", ":"),
        ("\n  Use when: asked.", "Use when: asked.", ":"),
        ("Use when: fixing #12", "Use when: fixing #12", ":"),
        ("`foo` runs", "`foo` runs", "`"),
        ("@foo runs", "@foo runs", "@"),
        ("**Bold** start", "**Bold** start", "*"),
        ("[beta] Runs", "[beta] Runs", "["),
        ('"Foo" and "bar"', '"Foo" and "bar"', '"'),
        ('"Use for "foo" things"', 'Use for "foo" things', '"'),
        (r'"\ud55c\uae00 \ud83d\ude00"', "한글 😀", '"'),
        (r'"Say \"hi\".\nUse C:\new or \d+ \ud83d"', 'Say "hi".\nUse C:\\new or \\d+ \\ud83d', '"'),
        ("'The user's files'", "The user's files", "'"),
    ],
)
def test_a_value_that_wants_quotes_is_repaired_and_recorded(written, meant, culprit):
    text = skill("pdf", written, "license: MIT")
    document = parse(text)
    [repair] = document.frontmatter.repairs
    assert (document.field("description"), document.field("license")) == (meant, "MIT")
    assert (repair.span.of(text), repair.culprit.of(text)) == (written.strip(), culprit)
    assert document.frontmatter.get("license").value.span.of(text) == "MIT"


@pytest.mark.parametrize("hint", ["[file]", "[a] [b]", "<a> [b]"])
def test_a_bracketed_hint_is_its_source_text(hint):
    assert parse(skill("pdf", None, f"argument-hint: {hint}")).field("argument-hint") == hint


def test_a_numeric_name_is_text():
    assert header(skill("2048", "Plays.")) == ("2048", "Plays.")


def test_nested_metadata_and_a_long_description_load():
    assert header(skill("pdf", "a" * 1025, "metadata: {host: {tags: [a]}}")) == ("pdf", "a" * 1025)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "no frontmatter"),
        ("---\nname: pdf\n---\n", "no description"),
        (skill("pdf", "\n  - a"), "is a list"),
        ("---\nname: pdf\ndescription: a\n", "no closing"),
        (skill("pdf", "a", "metadata:", "\tkey: x"), "not valid YAML near line 5"),
        ("---\nname: pdf\n  description: a\n---\n", "not valid YAML"),
        (CLEAN.encode("utf-16"), "UTF-16"),
        (skill("pdf", "한글").encode("cp949"), "line 3 holds the byte 0xC7"),
        (CLEAN + "a" * (4 << 20), "4 MiB"),
        (skill("pdf", "가" * 22_000), "64 KiB"),
        (skill("pdf", "a", "x: " + "[" * 30_000), "64 levels"),
        (skill("pdf", "a", "x: [" + "a," * 10_000 + "]"), "10,000 nodes"),
        (
            skill(
                "pdf", "a", "a0: &a0 x", *(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]" for n in range(40))
            ),
            "10,000 nodes",
        ),
        (
            skill("pdf", "a", "a0: &a0 x", *(f"a{n + 1}: &a{n + 1} [*a{n}]" for n in range(70))),
            "64 levels",
        ),
        (skill("pdf", "a", "x: &x", "  - *x"), "not valid YAML"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_cannot_load_names_its_cause(data, cause):
    assert cause in header(data)


def test_one_broken_line_leaves_the_other_keys_readable():
    document = parse("---\nname: pdf\nmod\ndescription: Fills forms.\n---\n")
    assert document.frontmatter.error
    assert (document.field("name"), document.field("description")) == ("pdf", "Fills forms.")


@pytest.mark.parametrize(
    "written",
    [
        "Bash(git diff *, a) Read, Grep",
        "'Bash(git diff *, a),Read,Grep'",
        "[Bash(git diff *, a), Read, Grep]",
        "\n  - Bash(git diff *, a)\n  - Read\n  - 'Grep'",
    ],
)
def test_tool_lists_split_alike_in_every_spelling(written):
    text = skill("pdf", None, f"allowed-tools: {written}")
    items = list_items(parse(text).frontmatter, "allowed-tools")
    assert [item.text for item in items] == ["Bash(git diff *, a)", "Read", "Grep"]
    assert [item.span.of(text) for item in items] == [item.text for item in items]
