from collections.abc import Iterator

from skills_ls.assistants import Cause
from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.rules.targets import blaming, by_target
from skills_ls.text.edits import Edit, Fix, Span
from skills_ls.text.lines import BOM


def check(skill: CheckedSkill) -> Iterator[Finding]:
    if skill.document.has_bom:
        text = skill.document.text
        marks = Span(0, len(text) - len(text.lstrip(BOM)))
        fix = Fix("Remove the byte-order mark", (Edit(marks, ""),), safe=True)
        finding = Finding(marks, "the file starts with a byte-order mark", (fix,), "hint")
        yield by_target(skill, finding, blaming(Cause.BYTE_ORDER_MARK))


RULE = Rule(
    id="byte-order-mark",
    severity="hint",
    doc="""The file starts with an invisible byte-order mark.

Some Windows editors add one when they save UTF-8. It hides the opening `---` from Codex 0.177.3,
which drops the skill, and keeps OpenCode 1.19.5 from repairing an unquoted colon.""",
    check=check,
    bad=Example("\ufeff---\nname: pdf\ndescription: Fills in PDF forms.\n---\nRead the form.\n"),
    good=Example("---\nname: pdf\ndescription: Fills in PDF forms.\n---\nRead the form.\n"),
    by_target=True,
    fix="Safe: removes the mark",
)
