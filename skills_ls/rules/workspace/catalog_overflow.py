from collections.abc import Iterator

from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.entries import parsed
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.rule import Example, Finding, Rule

_CUTS = {
    "shortened": "shortens this description",
    "omitted": "leaves this skill out, though it can still be activated by name",
}


def check(skill: CheckedSkill) -> Iterator[Finding]:
    saved, frontmatter = skill.lookups.skill_at(skill.identity), parsed(skill)
    if not saved or saved.status != "active" or not frontmatter:
        return
    if (entry := frontmatter.get("description")) and (cut := skill.lookups.catalog_cut(saved.name)):
        budget = skill.lookups.settings(None).catalog_budget
        message = f"To fit its budget of {budget:,} characters, the catalog {_CUTS[cut]}"
        yield Finding(entry.key.span, message)


RULE = Rule(
    id="catalog-overflow",
    severity="info",
    doc="""The catalog is over its budget, and this skill is shortened or left out.

To fit `catalogBudget`, skills-ls shortens descriptions, then lists skills by name alone, and then
leaves them out, the weakest scope first. A model picks best from what it is shown. Name the skill
in `pinned`, shorten descriptions, disable skills that you do not use, or raise the budget.
`check` reports it once, however many skills are cut.""",
    check=check,
    bad=Example(pdf_skill(), settings={"catalogBudget": 200}),
    good=Example(pdf_skill()),
)
