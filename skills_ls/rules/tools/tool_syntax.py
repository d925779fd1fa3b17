import re
from collections.abc import Iterator

from skills_ls.index.checked import CheckedSkill
from skills_ls.index.kinds import PROMPTS
from skills_ls.rules.entries import parsed, shown
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.spec.tools import TOOLS
from skills_ls.syntax.tool_lists import TOOL_KEYS, Item, list_items
from skills_ls.text.edits import Edit, Fix, Span, insert

_NEXT_WORD = re.compile(r"(?<![\s,])[\s,]++(\w++)")
_COLON_IN_PROGRAM = re.compile(r"Bash\([\w.-]{2,}+:(?!\*\)\Z|[/\\])")
_LIST_SIGNS = "[]\"'"


def check(skill: CheckedSkill) -> Iterator[Finding]:
    text = skill.document.text
    for key in (key for key in TOOL_KEYS if key in skill.fields):
        previous, items = None, list_items(parsed(skill), key)
        if strays := [i for i in items if i.balanced and i.text.strip(_LIST_SIGNS) != i.text]:
            yield _stray_signs(text, strays)
        for item in items:
            if not item.balanced:
                yield _unbalanced(item, is_exact=item.span.of(text) == item.text)
            elif _COLON_IN_PROGRAM.match(item.text):
                yield _colon_in_program(item, is_exact=item.span.of(text) == item.text)
            elif previous and previous.text in TOOLS and not item.tool:
                gap = Span(previous.span.end, item.span.start)
                if gap.of(text).isspace():
                    message = (
                        f"The space parts `{previous.text}` from its pattern, so all of it is meant"
                    )
                    fix = Fix("Remove the space", (Edit(gap, ""),))
                    yield Finding(Span(previous.span.start, item.span.end), message, (fix,))
            previous = item


def _stray_signs(text: str, items: list[Item]) -> Finding:
    """A list that was put in quotes keeps its brackets, and the quotes of its items."""
    edits = tuple(Edit(item.span, item.text.strip(_LIST_SIGNS)) for item in items)
    is_exact = all(item.span.of(text) == item.text for item in items)
    fixes = (Fix("Remove the brackets and quotes", edits),) if is_exact else ()
    message = f"{shown(items[0].text)} is read with its bracket or quote, so it matches no tool"
    return Finding(items[0].span, message, fixes)


def _colon_in_program(item: Item, *, is_exact: bool) -> Finding:
    pattern = item.text.removeprefix("Bash(").removesuffix(")")
    if "," in pattern:
        cause = "each pattern needs a `Bash(…)` of its own"
        mended = ", ".join(f"Bash({each.strip()})" for each in pattern.split(","))
    else:
        cause = "spaces part a command's words, and only a final `:*` is special"
        mended = f"Bash({re.sub(r':(?![*]$)', ' ', pattern)})"
    fixes = (Fix(f"Change to {shown(mended, 80)}", (Edit(item.span, mended),)),) if is_exact else ()
    return Finding(item.span, f"{shown(item.text)} matches no command: {cause}", fixes)


def _unbalanced(item: Item, *, is_exact: bool) -> Finding:
    start, end = item.span
    surplus = item.text.count("(") - item.text.count(")")
    if surplus > 0:
        # An open bracket swallows the tools after it.
        swallowed = (word for word in _NEXT_WORD.finditer(item.text) if word[1] in TOOLS)
        length = next((word.start() for word in swallowed), len(item.text))
        fault, rule = "lacks a `)`", item.text[:length]
        fix = Fix("Add `)`", (insert(start + length, ")"),))
    else:
        fault, rule = "has a `)` too many", item.text
        fix = Fix("Remove the `)`", (Edit(Span(end - 1, end), ""),))
    is_mendable = is_exact and (surplus > 0 or (surplus == -1 and rule.endswith("))")))
    span = Span(start, start + len(rule)) if is_exact else item.span
    return Finding(
        span, f"{shown(rule)} {fault}, so it matches no tool", (fix,) if is_mendable else ()
    )


RULE = Rule(
    id="tool-syntax",
    severity="warning",
    doc="""An entry of `allowed-tools` or `disallowed-tools` is malformed.

By Claude Code's manual, an entry is `Tool` or `Tool(pattern)`. A bracket left open also swallows
the tools after it, and `Bash (git *)` is two entries, of which the first covers every command.
In Claude Code 2.1.358, `Bash(git:add:*)` and `Bash(git:*, npm:*)` allow nothing.""",
    check=check,
    bad=Example(pdf_skill("allowed-tools: Bash(git diff * Read")),
    good=Example(pdf_skill("allowed-tools: Bash(git diff *) Read")),
    fix="Balances the brackets, or removes the space or the stray signs",
    reads=PROMPTS,
)
