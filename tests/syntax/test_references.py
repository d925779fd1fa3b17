import pytest

from skills_ls.syntax.document import parse
from skills_ls.syntax.mentions import find_mentions
from skills_ls.syntax.references import find_path_references
from skills_ls.text.edits import Span


@pytest.mark.parametrize(
    ("text", "written", "path", "is_link", "is_prefixed"),
    [
        ("[a](./my%20b.md?raw#c)", "./my%20b.md", "my b.md", True, False),
        ("> - [a]: b.md", "b.md", "b.md", True, False),
        ("[a]({baseDir}/b.md)", "b.md", "b.md", True, True),
        ("`cat ${CLAUDE_SKILL_DIR}/a/b.md`", "a/b.md", "a/b.md", False, True),
        ("```\n./a.tar.gz\n```", "./a.tar.gz", "a.tar.gz", False, False),
        ("Read **a/b.md**.", "a/b.md", "a/b.md", False, False),
        ("먼저 문서/안내.md를 읽는다", "문서/안내.md", "문서/안내.md", False, False),
        ("re\u0301sume\u0301.md", "re\u0301sume\u0301.md", "résumé.md", False, False),
    ],
)
def test_a_path_is_found(text, written, path, is_link, is_prefixed):
    (found,) = find_path_references(parse(text))
    assert (found.span.of(text), found.path) == (written, path)
    assert (found.is_link, found.is_prefixed) == (is_link, is_prefixed)


def test_an_anchor_has_its_own_span():
    text = "[a](#%EC%84%A4%EC%B9%98)"
    (found,) = find_path_references(parse(text))
    assert (found.path, found.anchor, found.anchor_span.of(text)) == ("", "설치", text[5:-1])


@pytest.mark.parametrize(
    "text",
    [
        "[a](https://example.com/a.md) https://example.com/b.md",
        "[a](https://example.com/get?file=a.md) https://example.com/#b.md",
        "/etc/a.conf ~/a.md $DIR/a.md *.md",
        "${baseDir}/a.md",
        "json.load(file), version 1.2",
        "---\nname: a.md\n---\n",
    ],
)
def test_what_is_not_a_relative_path_is_passed_over(text):
    assert find_path_references(parse(text)) == []


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Run /pdf, `$charts` or /kit:draw.", ["pdf", "charts", "kit:draw"]),
        ("/pdf를 실행한다", ["pdf"]),
        ("a/pdf /pdf/b /pdf.md </pdf> [a](/pdf) https://example.com/pdf", []),
    ],
)
def test_mentions_stand_alone(text, names):
    assert [found.name for found in find_mentions(text, Span(0, len(text)))] == names


@pytest.mark.parametrize(
    "text", ["[x](%2F%2Fhost/a.md)", r"[x](%5C%5Chost/a.md)", "{baseDir}///h/a.md"]
)
def test_no_spelling_makes_a_path_absolute(text):
    assert find_path_references(parse(text)) == []


@pytest.mark.parametrize(
    ("start", "origin"),
    [
        ("${CLAUDE_PLUGIN_ROOT}", "plugin"),
        ('"$CLAUDE_PLUGIN_ROOT"', "plugin"),
        ('\\"${CLAUDE_PLUGIN_ROOT}\\"', "plugin"),
        ("${CLAUDE_PLUGIN_ROOT:-.}", "plugin"),
        ("${CURSOR_PLUGIN_ROOT:-${CLAUDE_PLUGIN_ROOT}}", "plugin"),
        ("${extensionPath}", "plugin"),
        ("${CLAUDE_SKILL_DIR:-$HOME/.claude/skills/a}", "skill"),
        ("$CLAUDE_PROJECT_DIR", "project"),
    ],
)
def test_a_folder_variable_says_where_a_path_starts(start, origin):
    text = f"`sh {start}/bin/go.sh`를 실행한다. {start}/bin/go.sh를, {start}/bin/go.sh.${{EXT}}x"
    found = find_path_references(parse(text))[:2]
    assert [(each.span.of(text), each.origin) for each in found] == [("bin/go.sh", origin)] * 2
