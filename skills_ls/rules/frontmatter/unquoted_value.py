import re
from collections.abc import Iterator
from functools import partial

from skills_ls.assistants import Cause, Reason
from skills_ls.index.checked import CheckedSkill
from skills_ls.index.kinds import PROMPTS
from skills_ls.rules.entries import parsed
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.rules.targets import about, as_validated, by_target, effects, explaining
from skills_ls.syntax.frontmatter import Frontmatter
from skills_ls.syntax.nodes import Mapping, Scalar
from skills_ls.syntax.quoting import requoted
from skills_ls.syntax.repair import Repair, fold
from skills_ls.syntax.shaped import node_at
from skills_ls.text.edits import Edit, Fix, Span


def check(skill: CheckedSkill) -> Iterator[Finding]:
    if not (frontmatter := parsed(skill)):
        return
    text = frontmatter.source
    strict = frontmatter.strict if isinstance(frontmatter.strict, Mapping) else None
    for repair in (*frontmatter.repairs, *_words_read_as_tag_or_anchor(frontmatter)):
        edit = Edit(repair.span, requoted(repair.span.of(text), repair.value))
        fix = Fix("Quote the value", (edit,), safe=True)
        finding = Finding(repair.culprit, _cause(text, repair), (fix,))
        finding = by_target(skill, finding, partial(_is_about, repair))
        finding = explaining(finding, effects(skill, about(repair.key, Cause.WRONG_TYPE)))
        # Where the YAML is valid as written, it makes a mapping of the sentence.
        is_mapping = isinstance(node_at(strict, repair.key), Mapping)
        yield as_validated(skill, finding, repair.key) if is_mapping else finding


def _words_read_as_tag_or_anchor(frontmatter: Frontmatter) -> Iterator[Repair]:
    """`&more text` and `!urgent text` are valid YAML, which takes the first word away."""
    text = frontmatter.source
    for key in ("description", "when_to_use"):
        value = entry.value if (entry := frontmatter.get(key)) else None
        if not isinstance(value, Scalar) or value.style or not (value.tag or value.anchor):
            continue
        written = value.span.of(text)
        is_alias_target = f"*{value.anchor}" in frontmatter.fences.content.of(text)
        if not (is_alias_target or written.startswith(("!!", "*"))):
            sign = Span(value.span.start, value.span.start + 1)
            yield Repair(key, value.span, fold(written), sign)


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
        if re.search(r"\\u[dD][89abAB]", written):
            return "not every YAML parser takes a character escaped as two `\\u` halves"
        return "a backslash starts an escape between double quotes"
    return "the value goes on after its closing quote"


def _is_about(repair: Repair, reason: Reason) -> bool:
    if reason.cause is Cause.QUIRK:
        return reason.span == repair.span
    is_here = reason.span is None or reason.span.touches(repair.span.start)
    return reason.cause is Cause.UNQUOTED_VALUE and is_here


RULE = Rule(
    id="unquoted-value",
    severity="warning",
    doc="""A value is not valid YAML without quotes.

It holds `: `, or starts with a backtick, `@`, `*`, a bracket or a quote that does not enclose it.
Codex 0.177.3, Gemini CLI 0.72.0 and OpenCode 1.19.5 each repair some of these and not others. The
skills installer 1.7.4 and Copilot CLI 1.0.102 repair none, and skip the skill. Claude Code 2.1.358
repairs most, but beside a `>` or `|` block it loses every field, restrictions included.""",
    check=check,
    bad=Example("---\nname: pdf\ndescription: Use when: a PDF has forms.\n---\nFill them in.\n"),
    good=Example('---\nname: pdf\ndescription: "Use when: a PDF has forms."\n---\nFill them in.\n'),
    by_target=True,
    fix="Safe: quotes the value",
    reads=PROMPTS,
)
