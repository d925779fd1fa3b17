from collections.abc import Iterator

from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.description import description_placeholder
from skills_ls.rules.entries import shown, text_field, value_span
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.rule import Example, Finding, Related, Rule


def check(checked: CheckedSkill) -> Iterator[Finding]:
    saved = checked.lookups.skill_at(checked.identity)
    if not saved or saved.status != "active" or not (field := text_field(checked, "description")):
        return
    alike = checked.lookups.described_like(checked.summary)
    others = (skill for skill in alike if skill.identity != saved.identity)
    other = next((skill for skill in others if skill.summary.model_invocable), None)
    if (
        other
        and checked.summary.model_invocable
        and not any(description_placeholder.check(checked))
    ):
        yield Finding(
            value_span(checked.document.text, field[0]),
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
