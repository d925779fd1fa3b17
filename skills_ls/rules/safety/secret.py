from collections.abc import Iterator

from skills_ls.index.checked import CheckedFile
from skills_ls.index.kinds import ALL_KINDS
from skills_ls.rules.rule import Finding, Rule


def check(file: CheckedFile) -> Iterator[Finding]:
    if file.is_sample:
        return
    for secret in file.document.secrets:
        message = f"This looks like {secret.kind}; anyone who gets the skill can use it"
        yield Finding(secret.span, message)


RULE = Rule(
    id="secret",
    severity="warning",
    doc="""\
The file holds a credential of a well-known shape.

A skill is copied, committed and sent to a model's provider, so revoke the credential and have the
skill read it from the environment. Known are private keys, and the keys and tokens of Anthropic,
OpenAI, OpenRouter, GitHub, GitLab, AWS, Google, Slack, Stripe, npm and Hugging Face. Plainly
made-up values are left alone, and so are bundled examples and tests. No report repeats the value.
""",
    check=check,
    bad=None,
    good=None,
    reads=(*ALL_KINDS, "script"),
)
