from collections.abc import Iterator

from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.entries import entry_lines, parsed, shown
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.spec.fields import SWITCHES
from skills_ls.syntax.document import Document
from skills_ls.syntax.field_names import StraySwitch, stray_switches
from skills_ls.syntax.nodes import Entry
from skills_ls.text.edits import Edit, Fix, Span, insert
from skills_ls.text.lines import next_line_start


def check(skill: CheckedSkill) -> Iterator[Finding]:
    if not (frontmatter := parsed(skill)):
        return
    for stray in stray_switches(frontmatter):
        for holder in frontmatter.entries:
            if holder.key.span.end < stray.span.start < holder.span.end:
                cause = f"This is indented, so it is part of {shown(holder.name)}"
                fixes = _moved_out(skill.document, stray, holder)
                yield Finding(stray.span, f"{cause} and restricts nothing", fixes)


def _moved_out(document: Document, stray: StraySwitch, holder: Entry) -> tuple[Fix, ...]:
    """No fix where the line holds more, such as the rest of a sentence or a closing quote."""
    text, line = document.text, document.lines.span_at(stray.span.start)
    if text[stray.span.end : line.end].strip():
        return ()
    entry = f"{stray.field}: {str(SWITCHES[stray.field]).lower()}{document.newline}"
    moved = insert(entry_lines(text, holder).start, entry)
    removed = Edit(Span(line.start, next_line_start(text, line.end)), "")
    return (Fix("Make it a field of its own", (moved, removed)),)


RULE = Rule(
    id="restriction-indented",
    severity="warning",
    doc="""A line that restricts who may invoke the skill is part of another field.

Indented under `metadata` or a long description, it is valid YAML, and assistants let the model run
the skill. skills-ls itself honours the restriction.""",
    check=check,
    bad=Example(pdf_skill("  user-invocable: false", description=">\n  Fills in PDF forms.")),
    good=Example(pdf_skill("user-invocable: false", description=">\n  Fills in PDF forms.")),
    fix="Moves the line out of that field",
    reads=("skill", "command"),
)
