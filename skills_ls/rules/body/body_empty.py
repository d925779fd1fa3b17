import re
from collections.abc import Iterator

from skills_ls.index.subject import Subject
from skills_ls.rules.body.example import with_body
from skills_ls.rules.entries import parsed
from skills_ls.rules.rule import Finding, Rule

_INK = re.compile(r"\S")


def check(subject: Subject) -> Iterator[Finding]:
    document, frontmatter = subject.document, parsed(subject)
    if not frontmatter or not (closing := frontmatter.fences.closing):
        return
    # Hooks are work enough for a skill, and text above the frontmatter is a misplaced body.
    if frontmatter.get("hooks") or frontmatter.fences.preamble.of(document.text).strip():
        return
    if not _INK.search(document.text, *document.body_span):
        yield Finding(
            closing, "Nothing follows the frontmatter, so the skill gives no instructions"
        )


RULE = Rule(
    id="body-empty",
    severity="warning",
    doc="""\
The skill has no body.

The description only decides when a skill is picked. The body is what the model gets on activation,
as the [specification](https://agentskills.io/specification) lays out, so this skill activates and
says nothing. A skill that registers `hooks` needs no body.
""",
    check=check,
    bad=with_body(""),
    good=with_body("List the form's fields, then ask for each value."),
)
