import re
from collections.abc import Iterator

from skills_ls.assistants import Cause
from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.entries import is_opened_twice, shown
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.file.link_as_text import link_target
from skills_ls.rules.frontmatter.closing import NEAR_FENCE
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.rules.targets import blaming, unloadable
from skills_ls.spec.names import slug
from skills_ls.syntax.document import Document
from skills_ls.syntax.quoting import as_scalar
from skills_ls.text.edits import Edit, Fix, Span, insert

_BLAME = blaming(Cause.NO_FRONTMATTER, Cause.NO_NAME, Cause.NO_DESCRIPTION)
_HEAD_LENGTH = 2000
_KEY = re.compile(r"\s*+[\w-]++:")
_SKILL_KEY = re.compile(r"(?<![^\r\n\ufeff])(?:name|description)[ \t]*+[:=]")
_OTHER_FENCE = re.compile(r"\s*+(?P<fence>(?:```|~~~|\+\+\+)[^\r\n]*+)")


def check(skill: CheckedSkill) -> Iterator[Finding]:
    document, frontmatter = skill.document, skill.document.frontmatter
    if link_target(document.text):
        return
    if frontmatter is None:
        yield unloadable(skill, _misfenced(document) or _absent(skill), _BLAME)
    elif not frontmatter.entries and is_opened_twice(frontmatter):
        _, opening, content, closing = frontmatter.fences
        fix = Fix("Remove one `---`", (Edit(Span(opening.start, content.end), ""),))
        cause = "a second `---` closes the frontmatter before its first key"
        yield unloadable(skill, Finding(closing or opening, cause, (fix,)), _BLAME)


def _misfenced(document: Document) -> Finding | None:
    """Frontmatter that is there, but not behind a `---`."""
    text, start = document.text, document.body_span.start
    if not _SKILL_KEY.search(text, start, _HEAD_LENGTH):
        return None
    if (near := NEAR_FENCE.match(text, start)) and _KEY.match(text, near.end()):
        span = Span(*near.span("fence"))
        cause = f"frontmatter opens with `---` alone on a line, not with {shown(near['fence'])}"
        return Finding(span, cause, (Fix("Change to `---`", (Edit(span, "---"),)),))
    if other := _OTHER_FENCE.match(text, start):
        cause = f"frontmatter is YAML between `---` lines, not behind {shown(other['fence'])}"
        return Finding(Span(*other.span("fence")), cause)
    if _KEY.match(text, start):
        fix = Fix("Open the frontmatter with `---`", (insert(start, f"---{document.newline}"),))
        return Finding(document.lines.span(0), "no `---` line opens the frontmatter", (fix,))
    return None


def _absent(skill: CheckedSkill) -> Finding:
    document, name = skill.document, slug(skill.placement.folder_name)
    lines = ("---", f"name: {as_scalar(name)}", "description:", "---", "", "")
    edit = insert(document.body_span.start, document.newline.join(lines))
    cause = "the file has no frontmatter with `name` and `description`"
    return Finding(document.lines.span(0), cause, (Fix("Add frontmatter to fill in", (edit,)),))


RULE = Rule(
    id="frontmatter-missing",
    severity="error",
    doc="""The file does not start with YAML between two `---` lines.

Codex 0.177.3, Gemini CLI 0.72.0, OpenCode 1.19.5 and the skills installer 1.7.4 drop the skill.
Claude Code loads it, and describes it to the model by the body's first line.""",
    check=check,
    bad=Example("# PDF\n\nRead the form first.\n"),
    good=Example(pdf_skill()),
    by_target=True,
    fix="Corrects the opening line, or adds frontmatter with the description left for you",
)
