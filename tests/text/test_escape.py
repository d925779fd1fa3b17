import random

import pyromark
import pytest

from skills_ls.text.escape import markdown_code, markdown_text

PIECES = [*"a한1 _*`[]()<>!#&;|\\~-+.:/", "&amp;", "<b>", "[a](b)", "__", "``"]
PARSER = pyromark.Markdown(
    options=pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH
)


@pytest.mark.parametrize("escape", [markdown_text, markdown_code])
def test_any_text_is_read_back_as_itself_from_a_table_cell(escape):
    chance = random.Random(1)
    for _ in range(2000):
        text = "".join(chance.choices(PIECES, k=6)).strip() or "a"
        events = list(PARSER.events(f"| {escape(text)} |\n|---|\n"))[3:-3]
        assert "".join(event.get("Text") or event["Code"] for event in events) == text


def test_ordinary_text_needs_no_escape_and_an_address_is_no_link():
    plain = "allowed-tools (see my_notes.md): 1.2, C# & more!"
    assert markdown_text(plain) == plain
    assert markdown_text("https://a.b www.a.b a@b.c") == r"https\://a.b www\.a.b a\@b.c"
