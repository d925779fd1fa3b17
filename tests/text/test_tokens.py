import pytest

from skills_ls.text.tokens import estimate_tokens


@pytest.mark.parametrize(
    ("text", "o200k_base_count"),
    [
        (
            "Read the form first, then ask the user for each value that is still missing. Never "
            "guess a date or an amount, and show the filled form before you save it.",
            35,
        ),
        (
            "양식을 먼저 읽고, 아직 비어 있는 값을 사용자에게 하나씩 묻는다. 날짜나 "
            "금액은 추측하지 않으며, 저장하기 전에 작성한 양식을 보여 준다.",
            41,
        ),
        (
            "## Usage\n\n```sh\npython scripts/fill.py --input form.pdf "
            "--page 2 > out.json\n```\n\n- `name`: the field's label\n",
            34,
        ),
    ],
)
def test_the_estimate_is_near_a_real_count(text, o200k_base_count):
    assert estimate_tokens(text) == pytest.approx(o200k_base_count, rel=0.2)


def test_only_no_text_is_free():
    assert [estimate_tokens(text) for text in ("", "a", "\ud800")] == [0, 1, 1]


def test_line_ends_cost_the_same_on_windows():
    assert estimate_tokens("a\r\n" * 100) == estimate_tokens("a\n" * 100)
