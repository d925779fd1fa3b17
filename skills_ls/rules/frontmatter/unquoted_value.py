from collections.abc import Iterator
from functools import partial

from skills_ls.assistants import Reason
from skills_ls.index.subject import Subject
from skills_ls.rules.entries import parsed
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.rules.targets import by_target
from skills_ls.syntax.quoting import requoted
from skills_ls.syntax.repair import Repair
from skills_ls.text.edits import Edit, Fix


def check(subject: Subject) -> Iterator[Finding]:
    frontmatter, text = parsed(subject), subject.document.text
    for repair in frontmatter.repairs if frontmatter else ():
        edit = Edit(repair.span, requoted(repair.span.of(text), repair.value))
        fix = Fix("Quote the value", (edit,), safe=True)
        finding = Finding(repair.culprit, _cause(text, repair), (fix,))
        yield by_target(subject, finding, partial(_is_about, repair))


def _cause(text: str, repair: Repair) -> str:
    sign, written = repair.culprit.of(text), repair.span.of(text)
    if sign == ":":
        is_inside = text.startswith((": ", ":\t"), repair.culprit.start, repair.span.end)
        return f"an unquoted value cannot {'hold `: `' if is_inside else 'end a line with `:`'}"
    if sign not in "'\"":
        return f"an unquoted value cannot start with {'a backtick' if sign == '`' else f'`{sign}`'}"
    if sign not in written[1:]:
        return "the value's opening quote is never closed"
    if sign == '"' and written.endswith('"') and '"' not in written[1:-1].replace('\\"', ""):
        return "a backslash starts an escape between double quotes"
    return "the value goes on after its closing quote"


def _is_about(repair: Repair, reason: Reason) -> bool:
    is_here = reason.span is None or reason.span.touches(repair.span.start)
    return reason.rule == "unquoted-value" and is_here


RULE = Rule(
    "unquoted-value",
    "warning",
    """A value is not valid YAML without quotes.

It holds `: `, or starts with a backtick, `@`, `*`, a bracket or a quote that does not enclose it.
Codex 0.177.3, Gemini CLI 0.72.0 and OpenCode 1.19.5 each repair some of these and not others. The
skills installer 1.7.4 repairs none, and skips the skill.""",
    check,
    bad=Example("---\nname: pdf\ndescription: Use when: a PDF has forms.\n---\nFill them in.\n"),
    good=Example('---\nname: pdf\ndescription: "Use when: a PDF has forms."\n---\nFill them in.\n'),
    by_target=True,
    fix="Safe: quotes the value",
)
