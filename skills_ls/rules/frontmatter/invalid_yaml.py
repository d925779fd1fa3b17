from collections.abc import Iterator

from skills_ls.assistants import Cause
from skills_ls.index.checked import CheckedSkill
from skills_ls.index.kinds import PROMPTS
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.frontmatter.yaml_causes import explain
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.rules.targets import blaming, unloadable

# A loader that cannot parse the YAML may report only what it then lacks.
_BLAME = blaming(
    Cause.INVALID_YAML, Cause.UNCLOSED_FRONTMATTER, Cause.NO_NAME, Cause.NO_DESCRIPTION
)


def check(skill: CheckedSkill) -> Iterator[Finding]:
    frontmatter = skill.document.frontmatter
    error = frontmatter.error if frontmatter and frontmatter.fences.closing else None
    if frontmatter and error and not error.past_limit:
        yield unloadable(skill, explain(skill.document, frontmatter, error), _BLAME)


RULE = Rule(
    id="invalid-yaml",
    severity="error",
    doc="""The frontmatter is not YAML, and quotes alone would not mend it.

The usual causes are a tab for indentation, no space after a colon, a wrapped line that is not
indented, and a bracket left open. Codex 0.177.3, OpenCode 1.19.5 and the skills installer 1.7.4
drop the skill. Claude Code 2.1.358 forgives a few, and otherwise loads it without any field,
`disable-model-invocation` included.""",
    check=check,
    bad=Example(pdf_skill(description="Fills in PDF forms,\nand signs them.")),
    good=Example(pdf_skill(description="Fills in PDF forms,\n  and signs them.")),
    by_target=True,
    fix="Corrects the usual causes",
    reads=PROMPTS,
)
