import re
from collections.abc import Iterator

from skills_ls.assistants import Profile
from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.body.repeats import also_at
from skills_ls.rules.body.strings import is_in_string
from skills_ls.rules.examples import with_body
from skills_ls.rules.rule import Finding, Rule
from skills_ls.rules.targets import who
from skills_ls.syntax.body import PROSE_BLOCKS, CodeBlock
from skills_ls.syntax.document import Document
from skills_ls.syntax.tool_lists import list_items
from skills_ls.text.edits import Edit, Fix, Span, insert
from skills_ls.text.words import count

# As wide as OpenCode's: anything may come before the `!`, and the command may span lines.
_DIRECTIVE = re.compile(r"!(?=`([^`]++)`)")
_REACH = 200


def check(skill: CheckedSkill) -> Iterator[Finding]:
    document = skill.document
    if "!" not in document.text or "!`" not in document.text:  # one sign is found quicker
        return
    targets = [target for target in skill.targets if target.runs_shell_directives]
    approved = _approved_programs(document)
    starts = {
        target: {
            span.start for span, _ in target.shell_directives(document.text, document.body_span)
        }
        for target in targets
        if target.shell_directives
    }

    def runners(found: re.Match[str]) -> list[Profile]:
        return [each for each in targets if each not in starts or found.start() in starts[each]]

    accidents = [
        found
        for found in _DIRECTIVE.finditer(document.text, *document.body_span)
        if runners(found) and _is_accident(document, found, approved)
    ]
    if not accidents:
        return
    shown = max(accidents, key=lambda found: len(runners(found)))
    names = [target.in_sentence for target in runners(shown)]
    is_always = any(not target.expands_only_when_typed for target in runners(shown))
    ordered = [shown, *(found for found in accidents if found is not shown)]
    spans = [Span(found.start(), found.start() + 2) for found in ordered]
    when = ", even inside code" if is_always else " when the user types the command"
    message = f"{who(names, 'runs', 'run')} the text after `!` as a shell command{when}"
    spacings = [_spaced(document, found.start()) for found in accidents]
    edits = tuple(edit for spacing in spacings for edit in spacing)
    yield Finding(
        spans[0],
        f"{message} ({count(len(spans), 'place')})" if len(spans) > 1 else message,
        (Fix("Put a space after `!`", edits),) if all(spacings) else (),
        "warning" if is_always or skill.settings.targets else "info",
        also_at(document, spans),
    )


def _is_accident(document: Document, found: re.Match[str], approved: set[str]) -> bool:
    code = document.body.code_at(found.start())
    if not isinstance(code, CodeBlock):
        return code is not None
    # A pre-approved command in a block is there to have its output fenced.
    program = found[1].partition(" ")[0]
    return program not in approved or code.language in ("markdown", "md")


def _approved_programs(document: Document) -> set[str]:
    tools = (item.text for item in list_items(document.frontmatter, "allowed-tools"))
    return {found[1] for tool in tools if (found := re.match(r"Bash\(([^\s:)]+)", tool))}


def _spaced(document: Document, offset: int) -> list[Edit]:
    """Edits that part the `!` from its backtick. Empty where that may change a string in code."""
    text, code = document.text, document.body.code_at(offset)
    space = insert(offset + 1, " ")
    if isinstance(code, Span) and code.end == offset + 2:
        # Markdown drops one space from each end of a code span, so it looks as it did.
        return [space] if text[code.start + 1] == " " else [insert(code.start + 1, " "), space]
    if code is None or (isinstance(code, CodeBlock) and code.language not in PROSE_BLOCKS):
        return []
    start = code.span.start if isinstance(code, CodeBlock) else code.start
    before = text[max(start, offset - _REACH) : offset].lstrip("`")
    is_apart = not before[-1:].strip()
    return [space] if is_apart and not is_in_string(before) else []


RULE = Rule(
    id="accidental-shell",
    severity="warning",
    doc="""\
A `!` before a backtick, inside code, is run as a shell directive.

Code blocks, double backticks and comments do not protect an example. Claude Code 2.1.358 runs it
before the model sees the skill, and a command that fails or is not approved stops the skill from
loading. It spares only a `!` with no blank before it, or one inside single backticks. OpenCode
1.19.5 runs them all when the user types `/name`, and takes a code span that ends in `!` for the
start of one. This is a warning where Claude Code is affected or `targets` names OpenCode, and
otherwise info. A command that `allowed-tools` pre-approves is taken as meant.
""",
    check=check,
    bad=with_body("A template may hold:\n\n```\nDate: !`date`\n```"),
    good=with_body("A template may hold `date` in backticks after an exclamation mark."),
    by_target=True,
    fix="Puts a space after the `!`, unless that may change a string in code",
)
