from collections.abc import Iterator

from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.body.opening import opening_line
from skills_ls.rules.rule import Finding, Rule

_LINES = 500
_WORDS = 5_000
_TOKENS = 5_000


def check(skill: CheckedSkill) -> Iterator[Finding]:
    document = skill.document
    body = document.body_span.of(document.text).strip()
    if (tokens := skill.summary.body_tokens) > _TOKENS:
        size, limit = f"about {max(round(tokens, -2), _TOKENS + 100):,} tokens", _TOKENS
    elif (lines := (body.count("\n") or body.count("\r")) + 1) > _LINES:
        size, limit = f"{lines:,} lines", _LINES
    elif body.count(" ") + lines > _WORDS and (words := len(body.split())) > _WORDS:
        size, limit = f"{words:,} words", _WORDS
    else:
        return
    if span := opening_line(document):
        yield Finding(span, f"The body is {size} long; at most {limit:,} are advised")


RULE = Rule(
    id="body-too-long",
    severity="info",
    doc="""\
The body is over 500 lines, 5,000 words or about 5,000 tokens.

All of it enters the context on each activation. The
[specification](https://agentskills.io/specification) advises under 500 lines and about 5,000
tokens, and after compaction Claude Code keeps only a skill's first 5,000 tokens, says its
[manual](https://code.claude.com/docs/en/skills). Move what is seldom needed to files that the body
links to. Tokens are estimated, with Korean weighed at its own rate.
""",
    check=check,
    bad=None,
    good=None,
    fix="Moves a section to `references/`, in an editor",
)
