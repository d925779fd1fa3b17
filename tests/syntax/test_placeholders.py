from skills_ls.syntax.document import parse
from skills_ls.syntax.placeholders import find_directives, find_placeholders
from skills_ls.text.edits import Span


def placeholders(text, names=()):
    return list(find_placeholders(text, Span(0, len(text)), names))


def test_each_kind_is_told_apart():
    text = "{baseDir} $ARGUMENTS를 $ARGUMENTS[2] $1 $file-name $HOME $2x"
    found = placeholders(text, ["mode", "file"])
    assert [(each.span.of(text), each.kind, each.position) for each in found] == [
        ("{baseDir}", "variable", 0),
        ("$ARGUMENTS", "all", 0),
        ("$ARGUMENTS[2]", "indexed", 2),
        ("$1", "position", 1),
        ("$file", "name", 1),
    ]


def test_prices_awk_fields_and_escapes_are_marked():
    found = placeholders("$1.50 awk -F, '{print $2}' $3. \\$4")
    assert [bool(each.look_alike) for each in found] == [True, True, False, False]
    assert [each.escaped for each in found] == [False, False, False, True]


def test_a_variable_of_the_skills_own_code_is_not_the_folder():
    assert placeholders("const file = `${baseDir}/a.json`") == []


def test_directives_are_live_or_quoted():
    text = "Now: !`date` and `vec!` or `x`\n\n```\n!`ls`\n```\n\n```!\r\na\r\nb\r\n```\n"
    found = [(each.command, each.quoted) for each in find_directives(parse(text))]
    assert found == [("date", False), ("ls", True), ("a\nb", False)]
