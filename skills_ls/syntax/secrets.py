"""Credentials of a well-known shape: finding them, and keeping them out of messages."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from skills_ls.text.edits import Span

# One pass for five prefixes, which starts at their rarest character.
_PREFIX = r"_(?:(?<=gh[pousr]_)|(?<=_pat_)|(?<=k_live_)|(?<=npm_)|(?<=hf_))"
# A sign that the credential must hold, which is far cheaper to look for; its shape; what it is.
_SHAPES = (
    ("sk-", r"sk-ant-[a-z]+\d\d-[\w-]{40,}+", "an Anthropic API key"),
    ("sk-", r"sk-(?:(?:proj|svcacct|admin)-[\w-]{40,}+|[A-Za-z0-9]{48}\b)", "an OpenAI API key"),
    ("sk-", r"sk-or-v1-[0-9a-f]{64}", "an OpenRouter API key"),
    (_PREFIX, r"gh[pousr]_[A-Za-z0-9]{36,}+", "a GitHub token"),
    (_PREFIX, r"github_pat_\w{60,}+", "a GitHub token"),
    ("glpat-", r"glpat-[\w-]{20,}+", "a GitLab token"),
    ("AKIA", r"AKIA[A-Z0-9]{16}\b", "an AWS access key"),
    ("AIza", r"AIza[\w-]{35}", "a Google API key"),
    ("xox", r"xox[abpr]-\d{6,}+-[A-Za-z0-9-]{20,}+", "a Slack token"),
    (r"\.slack\.", r"hooks\.slack\.com/services/T\w++/B\w++/\w{24}", "a Slack webhook"),
    (_PREFIX, r"[sr]k_live_[A-Za-z0-9]{24,}+", "a Stripe key"),
    (_PREFIX, r"npm_[A-Za-z0-9]{36}\b", "an npm token"),
    (_PREFIX, r"hf_[A-Za-z0-9]{34}\b", "a Hugging Face token"),
    (
        " PRIVATE KEY",
        r"-----BEGIN [A-Z ]{0,12}PRIVATE KEY-----(?:(?:\s|\\n)++[A-Za-z0-9+/=]{40,}+)++",
        "a private key",
    ),
)
_SIGNS = {sign: re.compile(sign) for sign, _, _ in _SHAPES}
_MADE_UP = r"(?i)example|your|xxxx|placeholder|redacted|dummy|sample|1234567|abcdefg|a1b2c3|0000000"
_FEWEST_CHARACTERS = 12
_TELLING_RUN = r"[A-Za-z0-9]{8,}"


class Secret(NamedTuple):
    span: Span
    kind: str
    """Such as "a GitHub token"."""
    value: str


def find_secrets(text: str) -> list[Secret]:
    secrets = []
    signs = [sign for sign, pattern in _SIGNS.items() if pattern.search(text)]
    for sign, shape, kind in _SHAPES:
        if sign not in signs:
            continue
        for found in re.finditer(shape, text, re.ASCII):
            before = text[found.start() - 1 : found.start()]
            is_inside_word = before.isascii() and before.isalnum()
            if not is_inside_word and not _is_made_up(found[0]):
                secrets.append(Secret(Span(*found.span()), kind, found[0]))
    return secrets


def redacted(message: str, secrets: Sequence[Secret]) -> str:
    """Without any piece of a secret, even one that is cut short or put in lower case."""
    values = " ".join(secret.value for secret in secrets).lower()
    return re.sub(_TELLING_RUN, lambda run: "***" if run[0].lower() in values else run[0], message)


def _is_made_up(credential: str) -> bool:
    # A long key holds a short word now and then by chance.
    return len(set(credential)) < _FEWEST_CHARACTERS or bool(re.search(_MADE_UP, credential[:120]))
