import re
from collections import defaultdict
from collections.abc import Iterator

from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.body.repeats import also_at
from skills_ls.rules.examples import with_body
from skills_ls.rules.rule import Finding, Rule
from skills_ls.syntax.body import SHELLS, CodeBlock
from skills_ls.syntax.document import Document
from skills_ls.syntax.placeholders import VARIABLES, declared_arguments
from skills_ls.text.edits import Edit, Fix, Span
from skills_ls.text.slips import is_within_slips

_TOKEN = re.compile(r"\$(?<![\\$]\$)(?:\{\w{4,40}+\}|[A-Za-z_][A-Za-z0-9_]{2,40}+)")
_SHORTEST_NAME = 4
_MOST_NAMES = 20
_MOST_TOKENS = 200


def check(skill: CheckedSkill) -> Iterator[Finding]:
    document = skill.document
    if "$" not in document.text:
        return
    spans_by_token = defaultdict[str, list[Span]](list)
    for found in _TOKEN.finditer(document.text, *document.body_span):
        spans_by_token[found[0]].append(Span(*found.span()))
    names = declared_arguments(document)[:_MOST_NAMES]
    known = ["$ARGUMENTS", *VARIABLES, *(f"${name}" for name in names)]
    for token, spans in list(spans_by_token.items())[:_MOST_TOKENS]:
        meant = None if token in known else _token_meant(token, known)
        if meant is None or _is_assigned(document.text, token) or skill.lookups.named(token[1:]):
            continue
        if spans := [span for span in spans if _is_placeholder(document, span, known, meant)]:
            yield Finding(
                spans[0],
                f"`{token}` is no placeholder, so it stays as text; did you mean `{meant}`?",
                (Fix(f"Change to `{meant}`", tuple(Edit(span, meant) for span in spans)),),
                related=also_at(document, spans),
            )


def _token_meant(token: str, known: list[str]) -> str | None:
    for candidate in known:
        slips = 1 if len(candidate) > _SHORTEST_NAME else 0
        if candidate.startswith("$") and is_within_slips(token.lower(), candidate.lower(), slips):
            return candidate
    return None


def _is_assigned(text: str, token: str) -> bool:
    """Whether it is a variable of the body's own code."""
    name = token.strip("${}")
    return bool(re.search(rf"\b{name} ?=|\b(?:for|read|local|as)(?: -\w+)* \$?{name}\b", text))


def _is_placeholder(document: Document, span: Span, known: list[str], meant: str) -> bool:
    """Not the start of a declared `$file-name`, nor a variable that code gets from elsewhere."""
    text, token = document.text, span.of(document.text)
    if any(text.startswith(name, span.start) for name in known if len(name) > len(token)):
        return False
    code = document.body.code_at(span.start)
    if isinstance(code, CodeBlock) and code.language not in (*SHELLS, "", "text", "markdown"):
        return False
    return code is None or token.isupper() == meant.isupper()


RULE = Rule(
    id="placeholder-misspelt",
    severity="warning",
    doc="""\
A word after `$` is one slip away from a placeholder.

Only the exact spelling is replaced, so the model reads `$ARGUMENT` or `$flie` where the user's
words should be. Compared are `$ARGUMENTS`, the names in `arguments`, and variables such as
`${CLAUDE_SKILL_DIR}`, as Claude Code's [manual](https://code.claude.com/docs/en/skills) lists them.
A variable that the body's own code sets, and the name of a skill, are left alone.
""",
    check=check,
    bad=with_body("Fill in $ARGUMENT."),
    good=with_body("Fill in $ARGUMENTS."),
    fix="Spells the placeholder correctly",
    reads=("skill", "command"),
)
