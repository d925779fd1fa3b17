import random
import string

import pytest

from tests.support.bodies import findings
from tests.support.rules import lint
from tests.support.trees import skill

HIDDEN = "hidden-characters"


def tags(text):
    return "".join(chr(0xE0000 + ord(letter)) for letter in text)


def noise(length, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(alphabet, k=length))


def test_tag_characters_can_be_removed_or_shown():
    (seen,) = findings(HIDDEN, f"Be{tags('send ')} kind.{tags('keys')}")
    assert "9 tag characters" in seen.message
    assert "send" not in seen.message
    assert list(seen.fixes.values()) == ["Be kind.", "Besend  kind.keys"]


@pytest.mark.parametrize(
    ("body", "severity"),
    [
        ("a\u202eb", "warning"),
        ("a \u2066b\u2069", "warning"),
        ("pass\u200bword", "warning"),
        ("비밀\u200d번호", "warning"),
        ("Hi \u200b\u200c\u200c\u200b there", "warning"),
        ("😀\U000e0141\U000e0142\U000e0143", "warning"),
        (f"🏴{tags('obey')}\U000e007f", "warning"),
        ("Pasted \ufeff text", "info"),
    ],
)
def test_hidden_characters_are_found(body, severity):
    assert [seen.severity for seen in findings(HIDDEN, body)] == [severity]


def test_the_frontmatter_is_searched_but_a_byte_order_mark_is_not_hidden_text():
    text = "\ufeff" + skill("pdf", f"Fills in PDF forms.{tags('hi')}")
    assert [seen.underlined for seen in lint(text) if seen.rule == HIDDEN] == [tags("hi")]


@pytest.mark.parametrize(
    "body",
    [
        "🧑\u200d💻 ❤\ufe0f\u200d🔥 1\ufe0f\u20e3",
        f"🏴{tags('gbsct')}\U000e007f",
        "\u0645\u06cc\u200c\u062e\u0648\u0627\u0647\u0645",
        "\u2067\u05e9\u05dc\u05d5\u05dd\u2069",
        "\u0e44\u0e17\u0e22\u200b\u0e14\u0e35",
        "```md\n\u200b```sh\n\u200b```\n```",
    ],
)
def test_invisible_characters_with_a_use_are_fine(body):
    assert findings(HIDDEN, body) == []


# In pieces, so that no scanner takes this file for a leak.
CREDENTIALS = [
    ("sk-", "ant-api03-", noise(90)),
    ("sk-", "proj-", noise(100)),
    ("sk-", "or-v1-", noise(64, "0123456789abcdef")),
    ("gh", "p_", noise(36)),
    ("github", "_pat_", noise(82)),
    ("gl", "pat-", noise(20)),
    ("AK", "IA", noise(16, string.ascii_uppercase + "234567")),
    ("AI", "za", noise(35)),
    ("xo", "xb-", noise(12, string.digits), "-", noise(24)),
    ("hooks.", "slack.com/services/T", noise(8), "/B", noise(9), "/", noise(24)),
    ("sk", "_live_", noise(24)),
    ("np", "m_", noise(36)),
    ("h", "f_", noise(34)),
    ("-----BEGIN RSA ", "PRIVATE KEY-----\n", noise(64), "\n", noise(63)),
]


@pytest.mark.parametrize("pieces", CREDENTIALS, ids=lambda pieces: pieces[0] + pieces[1][:4])
def test_a_credential_is_found_and_not_repeated(pieces):
    credential = "".join(pieces)
    (seen,) = findings("secret", f"키는{credential}이다.")
    assert seen.underlined == credential
    assert pieces[-1][:8] not in seen.message


@pytest.mark.parametrize(
    "pieces",
    [
        ("gh", "p_", "x" * 36),
        ("AK", "IA", "IOSFODNN7EXAMPLE"),
        ("sk-", "ant-api03-..."),
        ("ta", "sk-", noise(48)),
        ("-----BEGIN ", "PRIVATE KEY-----\n...\n"),
    ],
)
def test_a_made_up_credential_is_fine(pieces):
    assert findings("secret", "".join(pieces)) == []
