import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

from skills_ls.index.subject import Subject
from skills_ls.rules.body.example import with_body
from skills_ls.rules.body.repeats import also_at
from skills_ls.rules.bundle.context import SHELLS, language_of
from skills_ls.rules.rule import Finding, Rule
from skills_ls.rules.targets import title, who
from skills_ls.syntax.body import CodeBlock
from skills_ls.syntax.document import Document
from skills_ls.syntax.placeholders import Placeholder, find_placeholders
from skills_ls.text.edits import Edit, Fix, insert
from skills_ls.text.words import count

Meaning = Literal["a price", "an awk field", "a shell parameter", "part of the code"]

_ANY = re.compile(r"\$[0-9]")
_AMOUNT_TAIL = r"\+|[-\u2013~](?:\$\d)?\d| per\b"
_SQL = r"\b(?:SELECT|INSERT|UPDATE|DELETE|WHERE|VALUES)\b"
_SCRIPT = r"#!/|\w\(\) ?\{"
_PROSE_BLOCKS = ("", "text", "txt", "markdown", "md", "yaml")
_REACH = 200


def check(subject: Subject) -> Iterator[Finding]:
    document = subject.document
    if not _ANY.search(document.text, *document.body_span):
        return
    if not (targets := [target for target in subject.targets if target.substitutes_arguments]):
        return
    for meaning, accidents in _accidents(document).items():
        # Claude Code leaves `$49` alone unless it is given fifty arguments.
        shown = min(accidents, key=lambda found: found.position > 9)
        hit = [t for t in targets if t.id != "claude-code" or shown.position <= 9]
        if not hit:
            continue
        is_claude = any(target.id == "claude-code" for target in hit)
        spans = [shown.span, *(found.span for found in accidents if found is not shown)]
        message = (
            f"{who(list(map(title, hit)), 'takes', 'take')} `{shown.text}` for an argument"
            f"{'' if is_claude else ' when the user types the command'}, but it is {meaning}"
        )
        yield Finding(
            shown.span,
            f"{message} ({count(len(spans), 'place')})" if spans[1:] else message,
            _fixes(meaning, accidents, {target.id for target in subject.targets}),
            "warning" if is_claude or subject.settings.targets else "info",
            also_at(spans),
        )


def _accidents(document: Document) -> dict[Meaning, list[Placeholder]]:
    text = document.text
    takes_arguments = bool(
        "$ARGUMENTS" in text
        or document.field("argument-hint")
        or (document.frontmatter and document.frontmatter.get("arguments"))
    )
    accidents = defaultdict[Meaning, list[Placeholder]](list)
    doubtful = []
    for found in find_placeholders(text, document.body_span):
        if found.kind != "position" or found.escaped:
            continue
        if meaning := _meaning(document, found, takes_arguments):
            accidents[meaning].append(found)
        elif not takes_arguments and document.body.code_at(found.span.start) is None:
            doubtful.append(found)
    # Among prices, a bare `$2` is one too.
    if "a price" in accidents:
        accidents["a price"] = sorted(accidents["a price"] + doubtful)
    return accidents


def _meaning(document: Document, found: Placeholder, takes_arguments: bool) -> Meaning | None:
    text, (start, end) = document.text, found.span
    if found.look_alike:
        return found.look_alike
    is_amount = not takes_arguments and re.match(_AMOUNT_TAIL, text[end : end + 10])
    if (is_amount or found.position > 9) and not text[start - 1].isupper():
        return "a price"
    if takes_arguments:
        return None
    code = document.body.code_at(start)
    is_block = isinstance(code, CodeBlock)
    language = language_of(code) if isinstance(code, CodeBlock) else ""
    floor = code.span.start if isinstance(code, CodeBlock) else code.start if code else start
    before = text[max(start - _REACH, floor) : start]
    if re.search(_SQL, before) or language not in (*SHELLS, *_PROSE_BLOCKS):
        return "part of the code"
    if is_block and (re.search(_SCRIPT, before) or text.find("#!/", floor, floor + 20) >= 0):
        return "a shell parameter"
    return None


def _fixes(meaning: Meaning, accidents: list[Placeholder], targets: set[str]) -> tuple[Fix, ...]:
    def respelt(form: str) -> tuple[Edit, ...]:
        return tuple(Edit(found.span, form.format(found.text[1:])) for found in accidents)

    backslashes = tuple(insert(found.span.start, "\\") for found in accidents)
    escape = Fix("Escape as `\\$`, which Claude Code honours", backslashes)
    if meaning == "an awk field":
        return Fix("Write as `$(N)`, which awk reads alike", respelt("$({})")), escape
    if meaning == "a shell parameter":
        return Fix("Write as `${N}`, which the shell reads alike", respelt("${{{}}}")), escape
    if meaning == "a price":
        space = Fix("Put a space after `$`", respelt("$ {}"))
        return (escape, space) if "claude-code" in targets else (space, escape)
    return (escape,) if targets == {"claude-code"} else ()


RULE = Rule(
    id="accidental-placeholder",
    severity="warning",
    doc="""\
A price, an awk field or a parameter in code reads as an argument placeholder.

Claude Code puts an argument in place of `$1` whenever it is given that many, in code too
([report](https://github.com/anthropics/claude-code/issues/84212)), so `$1.50` becomes `x.50`.
OpenCode 1.19.5 does so when the user types `/name`, even for `$49` and with no arguments, and has
no escape. This is a warning where Claude Code is affected or `targets` names OpenCode, and
otherwise info. Other assistants keep the backslash of `\\$`, which breaks code.
""",
    check=check,
    bad=with_body("A page costs $1.50."),
    good=with_body("A page costs 1.50 dollars."),
    by_target=True,
    fix="Escapes the `$`, or writes it in a form that no assistant replaces",
)
