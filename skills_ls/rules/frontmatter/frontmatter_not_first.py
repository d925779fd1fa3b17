from collections.abc import Iterator

from skills_ls.assistants import Cause
from skills_ls.index.checked import CheckedSkill
from skills_ls.index.kinds import PROMPTS
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.rules.targets import blaming, by_target
from skills_ls.text.edits import Edit, Fix, Span, insert


def check(skill: CheckedSkill) -> Iterator[Finding]:
    document = skill.document
    if not document.frontmatter:
        return
    preamble, _, _, closing = document.frontmatter.fences
    if not (above := preamble.of(document.text)):
        return
    removal = Edit(preamble, "")
    if banner := above.strip():
        start = preamble.start + above.index(banner)
        what = "a comment" if banner.startswith("<!--") else "text"
        span = Span(start, start + len(banner))
        moved = insert(document.lines.span_at((closing or span).end).end, document.newline + banner)
        fix = Fix("Move it below the frontmatter", (removal, moved))
    else:
        what = "a blank line" if above.endswith(("\n", "\r")) else "blank space"
        span, fix = preamble, Fix("Remove the blanks above `---`", (removal,), safe=True)
    finding = Finding(span, f"{what} comes before the opening `---`", (fix,))
    yield by_target(skill, finding, blaming(Cause.TEXT_BEFORE_FRONTMATTER))


RULE = Rule(
    id="frontmatter-not-first",
    severity="error",
    doc="""Blank lines, a comment or a title stand above the opening `---`.

Frontmatter counts only on the first line. Codex 0.177.3, Gemini CLI 0.72.0, OpenCode 1.19.5 and the
skills installer 1.7.4 drop the skill. Claude Code loads it without any of its fields.""",
    check=check,
    bad=Example(f"<!-- generated -->\n{pdf_skill()}"),
    good=Example(pdf_skill()),
    by_target=True,
    fix="Safe: removes blank lines. Moves anything else below the frontmatter",
    reads=PROMPTS,
)
