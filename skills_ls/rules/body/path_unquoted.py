import re
from collections.abc import Iterator

from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.body.repeats import also_at
from skills_ls.rules.bundle.commands import argument_at
from skills_ls.rules.examples import as_file, pdf_skill
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.text.edits import Edit, Fix

_FOLDER = re.compile(r"\{baseDir\}|\$\{CLAUDE_SKILL_DIR\}")


def check(skill: CheckedSkill) -> Iterator[Finding]:
    document, text = skill.document, skill.document.text
    if " " not in skill.placement.directory:
        return
    words = []
    for found in _FOLDER.finditer(text, *document.body_span):
        argument = argument_at(document, found.start())
        if argument and argument.command.words[1:] and argument.word.span.start == found.start():
            words.append(argument.word.span)
    if words:
        can_quote = all(re.fullmatch(r"[\w${}./-]+", span.of(text)) for span in words)
        edits = tuple(Edit(span, f'"{span.of(text)}"') for span in words)
        yield Finding(
            words[0],
            "This skill's folder has a space in its path, so without quotes this is two words",
            (Fix("Put the paths in quotes", edits),) if can_quote else (),
            related=also_at(document, words),
        )


def _in_spaced_folder(command: str) -> Example:
    text = pdf_skill().replace("Read the form first.", f"Run `{command}`.")
    return as_file("my skills/pdf/SKILL.md", text, {"my skills/pdf/fill.py": ""})


RULE = Rule(
    id="path-unquoted",
    severity="warning",
    doc="""A command names the skill's folder without quotes, and that folder's path has a space.

The placeholder is replaced as plain text, so the shell splits the path at the space.""",
    check=check,
    bad=_in_spaced_folder("python {baseDir}/fill.py"),
    good=_in_spaced_folder('python "{baseDir}/fill.py"'),
    fix="Puts the paths in quotes",
)
