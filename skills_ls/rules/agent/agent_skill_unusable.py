from collections.abc import Iterator

from skills_ls.index.checked import CheckedSkill
from skills_ls.index.missing_names import MissingNames
from skills_ls.rules.entries import parsed, shown
from skills_ls.rules.examples import as_file, pdf_skill
from skills_ls.rules.missing_names import missing_name
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.syntax.tool_lists import list_items
from skills_ls.text.words import composed


def check(agent: CheckedSkill) -> Iterator[Finding]:
    names = MissingNames(agent)
    for item in list_items(parsed(agent), "skills") if agent.targets else ():
        name = composed(item.text)
        skill = agent.names.skill(name) or next(iter(agent.lookups.in_folder_named(name)), None)
        if skill and not skill.summary.model_invocable:
            message = "has `disable-model-invocation`, so no agent can be given it"
            yield Finding(item.span, f"{shown(skill.name)} {message}")
        elif missing := names.missing(name, ("skill",), may_be_slip=True):
            yield missing_name(agent.document, name, [item.span], missing)


def _clerk(skill: str) -> Example:
    files = {".claude/skills/pdf-forms/SKILL.md": pdf_skill(name="pdf-forms")}
    return as_file(".claude/agents/clerk.md", pdf_skill(f"skills: [{skill}]", name="clerk"), files)


RULE = Rule(
    id="agent-skill-unusable",
    severity="warning",
    doc="""An agent's `skills` names one that it cannot get.

By Claude Code's manual, such a name is skipped with only a line in the debug log. A name may be of
a skill that the user has elsewhere, so it is reported only on the evidence that
`mention-not-found` asks for. So is a skill that the model may not invoke.""",
    check=check,
    bad=_clerk("pdf-froms"),
    good=_clerk("pdf-forms"),
    fix="Corrects the name",
    reads=("agent",),
)
