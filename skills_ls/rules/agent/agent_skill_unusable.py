from collections.abc import Iterator

from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.entries import parsed, shown
from skills_ls.rules.examples import as_file, pdf_skill
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.syntax.tool_lists import list_items
from skills_ls.text.edits import Edit, Fix, Span


def check(agent: CheckedSkill) -> Iterator[Finding]:
    for item in list_items(parsed(agent), "skills") if agent.targets else ():
        prefix, _, name = item.text.rpartition(":")
        if prefix and all(plugin.name != prefix for plugin in agent.plugins):
            continue  # another plugin's
        span = Span(item.span.end - len(name), item.span.end)
        is_exact = span.of(agent.document.text) == name
        skills = (*agent.lookups.in_folder_named(name), *agent.lookups.named(name))
        if skills and not any(skill.summary.model_invocable for skill in skills):
            message = f"{shown(name)} has `disable-model-invocation`, so no agent can be given it"
            yield Finding(item.span, message)
        elif not skills and (meant := agent.lookups.name_near(name)):
            fixes = (Fix(f"Change to {shown(meant)}", (Edit(span, meant),)),) if is_exact else ()
            yield Finding(
                item.span, f"There is no skill {shown(name)}; did you mean {shown(meant)}?", fixes
            )


def _clerk(skill: str) -> Example:
    files = {".claude/skills/pdf-forms/SKILL.md": pdf_skill(name="pdf-forms")}
    return as_file(".claude/agents/clerk.md", pdf_skill(f"skills: [{skill}]", name="clerk"), files)


RULE = Rule(
    id="agent-skill-unusable",
    severity="warning",
    doc="""An agent's `skills` names one that it cannot get.

By Claude Code's manual, such a name is skipped with only a line in the debug log. A name may be of
a skill that the user has elsewhere, so only a near miss of a known one is reported, and a skill
that the model may not invoke.""",
    check=check,
    bad=_clerk("pdf-froms"),
    good=_clerk("pdf-forms"),
    fix="Corrects the name",
    reads=("agent",),
)
