from collections.abc import Iterator

from skills_ls.index.checked import CheckedSkill
from skills_ls.index.kinds import PROMPTS
from skills_ls.rules.entries import parsed, shown
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.spec.tools import FORMER_TOOLS, TOOLS
from skills_ls.syntax.tool_lists import TOOL_KEYS, list_items, tool_meant
from skills_ls.text.edits import Edit, Fix, Span


def check(skill: CheckedSkill) -> Iterator[Finding]:
    for key in (key for key in TOOL_KEYS if key in skill.fields):
        items = list_items(parsed(skill), key)
        unknown = [i for i in items if i.tool not in TOOLS and i.tool not in FORMER_TOOLS]
        if not unknown:
            continue
        # Other assistants have lower-case tools: the Copilot CLI's `shell` and `write`, for two.
        means_listed_tools = len(unknown) < len(items) or (
            any(profile.has_listed_tools for profile in skill.targets)
            and all(tool_meant(i.tool) or i.tool.startswith("mcp__") for i in unknown)
        )
        for item in unknown:
            if (meant := tool_meant(item.tool)) and (means_listed_tools or not item.tool.islower()):
                is_exact = item.span.of(skill.document.text) == item.text
                span = Span(item.span.start, item.span.start + len(item.tool))
                fixes = (Fix(f"Change to `{meant}`", (Edit(span, meant),)),) if is_exact else ()
                message = f"{shown(item.tool)} is not a known tool; did you mean `{meant}`?"
                yield Finding(span if is_exact else item.span, message, fixes)


RULE = Rule(
    id="tool-misspelt",
    severity="warning",
    doc="""A tool's name is one slip away from a tool of Claude Code.

Names match exactly, letter case included, so the entry has no effect. The list of tools is open: a
name that is near none of them is never reported, nor are other assistants' lower-case tools.""",
    check=check,
    bad=Example(pdf_skill("allowed-tools: Raed Grep")),
    good=Example(pdf_skill("allowed-tools: Read Grep")),
    fix="Corrects the name",
    reads=PROMPTS,
)
