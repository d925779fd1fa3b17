import pytest
from hypothesis import given
from hypothesis import strategies as st

from skills_ls.syntax.body import CodeBlock, anchor_of, parse_body
from skills_ls.syntax.document import parse
from skills_ls.syntax.placeholders import find_directives
from skills_ls.syntax.references import find_path_references

SAMPLE = "머리 😀\n\n# 제목 `a`\n\n[글](문서.md) `코드`\n\n```sh 😀\nls\n```\n\n[1]: <b c.md>\n"
PIECES = [*"#`[]()<>!*_-\\ \n\r\t한😀", "```", "](", "]: ", "a.md", "    ", "[^1]", "&amp;", "==="]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_spans_are_code_points_of_the_whole_file(newline):
    text = SAMPLE.replace("\n", newline)
    body = parse_body(text, 3)
    assert [link.target_span.of(text) for link in body.links] == ["문서.md", "b c.md"]
    assert [span.of(text) for span in body.code_spans] == ["`a`", "`코드`"]
    ((span, level, title, anchor),) = body.headings
    assert (span.of(text), level, title, anchor) == ("# 제목 `a`", 1, "제목 a", "제목-a")
    ((span, info, fence, closed),) = body.code_blocks
    assert (span.of(text).split(), info, fence, closed) == (
        ["```sh", "😀", "ls", "```"],
        "sh 😀",
        "```",
        True,
    )


def test_code_is_found_by_offset():
    text = "a `b` c\n\n    d\n"
    body = parse_body(text)
    assert [body.code_at(offset) for offset in (1, 2, 4, 5)] == [None, (2, 5), (2, 5), None]
    assert isinstance(body.code_at(text.index("d")), CodeBlock)


@pytest.mark.parametrize("text", ["```", "```\na", "````\na\n```", "~~~\na\n```"])
def test_a_block_without_its_own_fence_is_open(text):
    assert [block.closed for block in parse_body(text).code_blocks] == [False]


def test_anchors_are_made_as_on_github():
    headings = parse_body("# A *b* [c](d)\n\nA b c\n---\n\n## Q&amp;A: why?").headings
    assert [heading.anchor for heading in headings] == ["a-b-c", "a-b-c-1", "qa-why"]
    assert anchor_of("Cafe\u0301") == "café"


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_gives_spans_within_it(text):
    document = parse(text)
    body = document.body
    parts = *body.links, *body.code_blocks, *body.headings
    parts += (*find_path_references(document), *find_directives(document))
    for start, end in (*body.code_spans, *(part.span for part in parts)):
        assert 0 <= start <= end <= len(text)
