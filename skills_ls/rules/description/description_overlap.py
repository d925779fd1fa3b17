from collections.abc import Iterator

from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.description import description_placeholder
from skills_ls.rules.entries import shown, text_field, value_span
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.rule import Example, Finding, Related, Rule


def check(skill: CheckedSkill) -> Iterator[Finding]:
    saved = skill.lookups.skill_at(skill.identity)
    if not saved or saved.status != "active" or not (field := text_field(skill, "description")):
        return
    alike = skill.lookups.described_like(skill.summary)
    others = (each for each in alike if each.identity != saved.identity)
    other = next((each for each in others if each.summary.model_invocable), None)
    if other and skill.summary.model_invocable and not any(description_placeholder.check(skill)):
        yield Finding(
            value_span(skill.document.text, field[0]),
            f"{shown(other.name, 70)} is described in the same words, so a model may pick either",
            related=(Related("The other skill", path=other.placement.location),),
        )


RULE = Rule(
    id="description-overlap",
    severity="info",
    doc="""Another served skill is described in the same words.

A model picks from the catalog by description, so it cannot tell the two apart. This is usually a
copied skill whose description was never changed. Word order, letter case and punctuation are
ignored; one word of difference is enough.""",
    check=check,
    bad=Example(pdf_skill(), {"../forms/SKILL.md": pdf_skill(name="forms")}),
    good=Example(
        pdf_skill(), {"../forms/SKILL.md": pdf_skill(name="forms", description="Builds web forms.")}
    ),
)
