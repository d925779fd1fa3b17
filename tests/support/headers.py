"""Shorthand for the tests of file, frontmatter and workspace rules."""

from tests.support.rules import lint
from tests.support.trees import skill

CLAUDE = ".claude/skills/pdf/SKILL.md"
LIBRARY = "skills/pdf/SKILL.md"


def pdf(*fields, name="pdf", description="Fills in PDF forms."):
    return skill(name, description, *fields)


def fenced(*lines):
    return "\n".join(["---", *lines, "---", "Do the thing.\n"])


def within(folder):
    return f".agents/skills/{folder}/SKILL.md"


def only(rule, text, **more):
    """The skill's one diagnostic, which must be of this rule."""
    seen = lint(text, **more)
    assert [found.rule for found in seen] == [rule]
    return seen[0]


def first_fix(seen):
    return next(iter(seen.fixes.values()))


def targets(*ids):
    return {"targets": list(ids)}
