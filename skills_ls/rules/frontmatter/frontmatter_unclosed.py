from collections.abc import Iterator

from skills_ls.assistants import Cause
from skills_ls.index.checked import CheckedSkill
from skills_ls.index.kinds import PROMPTS
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.frontmatter.closing import unclosed
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.rules.targets import blaming, unloadable


def check(skill: CheckedSkill) -> Iterator[Finding]:
    frontmatter = skill.document.frontmatter
    if frontmatter and not frontmatter.fences.closing:
        finding = unclosed(frontmatter.source, frontmatter.fences)
        yield unloadable(skill, finding, blaming(Cause.UNCLOSED_FRONTMATTER, Cause.INVALID_YAML))


RULE = Rule(
    id="frontmatter-unclosed",
    severity="error",
    doc="""No `---` line ends the frontmatter.

Only three dashes, alone and unindented, close it everywhere: not `----`, `...` or a long dash.
Without them, Codex 0.177.3, Gemini CLI 0.72.0 and the skills installer 1.7.4 drop the skill.""",
    check=check,
    bad=Example("---\nname: pdf\ndescription: Fills in PDF forms.\n\nRead the form first.\n"),
    good=Example(pdf_skill()),
    by_target=True,
    fix="Adds or corrects the closing line",
    reads=PROMPTS,
)
