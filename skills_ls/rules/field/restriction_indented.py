import re
from collections.abc import Iterator

from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.entries import entry_lines, parsed, shown
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.text.edits import Edit, Fix, Span, insert
from skills_ls.text.lines import next_line_start

_INDENTED = re.compile(
    r"(?<=[\r\n])[ \t]++(?P<entry>(?P<key>disable-model-invocation(?=: true)"
    r"|user-invocable(?=: false)): \w++)[ \t]*+(?=[\r\n])"
)


def check(skill: CheckedSkill) -> Iterator[Finding]:
    frontmatter, text = parsed(skill), skill.document.text
    for holder in frontmatter.entries if frontmatter and "invoca" in text else ():
        lines = entry_lines(text, holder)
        for found in _INDENTED.finditer(text, *lines):
            if frontmatter and frontmatter.get(found["key"]):
                continue
            own_line = Span(found.start(), next_line_start(text, found.end()))
            moved = insert(lines.start, found["entry"] + skill.document.newline)
            yield Finding(
                Span(*found.span("entry")),
                f"This is indented, so it is part of {shown(holder.name)} and restricts nothing",
                (Fix("Make it a field of its own", (moved, Edit(own_line, ""))),),
            )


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
