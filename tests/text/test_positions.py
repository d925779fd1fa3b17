import pytest
from hypothesis import given
from hypothesis import strategies as st

from skills_ls.text.lines import LineIndex
from skills_ls.text.paths import path_from_uri, path_to_uri

ENCODINGS = ("utf-8", "utf-16", "utf-32")


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 13), ("utf-16", 5), ("utf-32", 4)])
def test_columns_count_the_encodings_units(encoding, column):
    text = "a\r\n한😀\u2028글x"
    assert LineIndex(text).position(text.index("x"), encoding) == (1, column)
    assert LineIndex(text).offset(1, column, encoding) == text.index("x")


def test_only_lf_crlf_and_cr_end_a_line():
    assert len(LineIndex("a\nb\r\nc\rd\u2028e\x85f\x0cg\x1ch")) == 4


def test_a_position_past_the_end_moves_back():
    lines = LineIndex("ab\r\n😀")
    assert [lines.offset(0, 9), lines.offset(7, 0), lines.offset(1, 1, "utf-16")] == [2, 5, 4]


@given(st.text("a한😀\n\u2028"), st.sampled_from(ENCODINGS))
def test_positions_round_trip(text, encoding):
    lines = LineIndex(text)
    for offset in range(len(text) + 1):
        assert lines.offset(*lines.position(offset, encoding), encoding) == offset


@pytest.mark.parametrize(
    ("uri", "path"),
    [
        ("file:///c%3A/Users/a%20b/SKILL.md", r"C:\Users\a b\SKILL.md"),
        ("file:///C:/Users/a%20b/SKILL.md", r"C:\Users\a b\SKILL.md"),
        ("FILE:/c:/%ED%95%9C", "C:\\한"),
        ("file://localhost/c:/a", r"C:\a"),
        ("file://server/share/a", r"\\server\share\a"),
    ],
)
def test_windows_uris_have_one_path(uri, path):
    assert path_from_uri(uri, windows=True) == path
    assert path_from_uri(path_to_uri(path, windows=True), windows=True) == path


@pytest.mark.parametrize(
    ("uri", "path"),
    [
        ("file://localhost/a/한 글", "/a/한 글"),
        ("file:///a/%23b%3F", "/a/#b?"),
        ("file:///c:/a", "/c:/a"),
        ("git:/a/SKILL.md?ref", None),
        ("untitled:Untitled-1", None),
        ("file:///a%00b", None),
    ],
)
def test_posix_uris(uri, path):
    assert path_from_uri(uri, windows=False) == path
