"""An entry goes into another program's settings, and out again, with nothing else changed."""

import tomllib

import pytest

from skills_ls.syntax.json_edits import WrongShape, with_entry, without_entry
from skills_ls.syntax.toml_edits import with_table, without_table

KEYS = ("a", "b")
BLOCK = "[[a.b]]\nx = 1"
newlines = pytest.mark.parametrize("newline", ["\n", "\r\n"])


@newlines
@pytest.mark.parametrize(
    ("before", "after", "index"),
    [
        ("{}\n", '{\n  "a": {\n    "b": [\n      9\n    ]\n  }\n}\n', 0),
        ("\ufeff{}\n", '\ufeff{\n  "a": {\n    "b": [\n      9\n    ]\n  }\n}\n', 0),
        (
            '{\n\t"k": 1\n}',
            '{\n\t"k": 1,\n\t"a": {\n\t\t"b": [\n\t\t\t9\n\t\t]\n\t}\n}',
            0,
        ),
        ('{"k": 1}', '{"k": 1, "a": { "b": [ 9 ] }}', 0),
        ('{"a": {}}', '{"a": {"b": [ 9 ]}}', 0),
        ("// c\n{}", '// c\n{"a": { "b": [ 9 ] }}', 0),
        ('{"a": {"b": []}}', '{"a": {"b": [9]}}', 0),
        ('{"a": {"b": [1, 2, 3]}}', '{"a": {"b": [1, 2, 3, 9]}}', 3),
        ('{"a": {"b": [1,]}}', '{"a": {"b": [1, 9,]}}', 1),
        ('{"a": {"b": [\n 1 // c\n]}}', '{"a": {"b": [\n 1, // c\n 9\n]}}', 1),
        ('{"a": {"b": [\n 1, // c\n]}}', '{"a": {"b": [\n 1, // c\n 9,\n]}}', 1),
    ],
)
def test_json_gets_an_entry_in_its_own_style_and_loses_it_again(before, after, index, newline):
    before, after = (text.replace("\n", newline) for text in (before, after))
    assert with_entry(before, KEYS, "9", "[]") == after
    assert without_entry(after, KEYS, index) == before


@pytest.mark.parametrize(
    ("before", "index", "after"),
    [
        ("[1, 2, 3]", 1, "[1, 3]"),
        ("[1,2]", 1, "[1]"),
        ("[1, /* c */ 2\n]", 1, "[1 /* c */\n]"),
        ("[1, // c\n 2]", 1, "[1 // c\n ]"),
        ("[1, // c\n 2, 3]", 1, "[1, // c\n  3]"),
    ],
)
def test_a_removal_keeps_neighbours_and_comments(before, index, after):
    assert without_entry(before, (), index) == after


@pytest.mark.parametrize(
    ("text", "brackets", "words"),
    [('{"a": {"b": {}}}', "[]", "a list"), ('{"a": {"b": []}}', "{}", "an object")],
)
def test_json_of_another_shape_is_refused(text, brackets, words):
    with pytest.raises(WrongShape, match=rf"^`a\.b` is not {words}$"):
        with_entry(text, KEYS, "9", brackets)


@newlines
@pytest.mark.parametrize(
    ("before", "after", "index"),
    [
        ("k = 1\n", f"k = 1\n\n{BLOCK}\n", 0),
        ("# c\nk = 1", f"# c\nk = 1\n\n{BLOCK}", 0),
        (f"{BLOCK}\n# c\n", f"{BLOCK}\n# c\n\n{BLOCK}\n", 1),
    ],
)
def test_toml_gets_a_table_and_loses_it_again(before, after, index, newline):
    before, after = (text.replace("\n", newline) for text in (before, after))
    assert with_table(before, KEYS, {"x": 1}) == after
    assert without_table(after, KEYS, index) == before


def test_an_empty_toml_file_gets_only_the_table():
    assert with_table("", KEYS, {"x": 1}) == f"{BLOCK}\n"


def test_the_comment_on_the_next_table_stays():
    assert without_table("[[ a . b ]]\nx = 1\n# On c\n[c]\n", KEYS, 0) == "# On c\n[c]\n"


def test_an_inline_list_is_edited_in_place():
    added = with_table("[a]\nb = [{x = 0}] # c\n", KEYS, {"x": 1})
    assert tomllib.loads(added) == {"a": {"b": [{"x": 0}, {"x": 1}]}} and "# c" in added
    assert tomllib.loads(without_table(added, KEYS, 0)) == {"a": {"b": [{"x": 1}]}}


@pytest.mark.parametrize(
    ("text", "words"), [("a = 1", "`a` is not a table"), ("a.b = 1", r"`a\.b` is not a list")]
)
def test_toml_of_another_shape_is_refused(text, words):
    with pytest.raises(WrongShape, match=words):
        with_table(text, KEYS, {"x": 1})


def test_every_comment_in_a_removed_table_stays():
    assert without_table("[[a.b]]\n# One\nx = 1\n# Two\ny = 2\n", KEYS, 0) == "# One\n# Two\n"


def test_a_table_may_lie_at_any_depth():
    assert with_table("", ("a", "b", "c"), {"x": 1}) == "[[a.b.c]]\nx = 1\n"


def test_an_emptied_inline_list_goes_at_any_depth():
    text = "[a.b]\nc = [{x = 1}]\nd = []\n"
    assert without_table(text, ("a", "b", "c"), 0) == "[a.b]\nd = []\n"
