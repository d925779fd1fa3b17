import re
from collections.abc import Iterator

from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.entries import text_field, value_span
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.spec.names import slug

_TEMPLATE = re.compile(
    r"""
      [\[<(]?(?-i:TODO|TBD|FIXME)(?:[:\])>]|\ [-\u2014]\ )
    | (?-i:TODO)\ (?:say|describe|explain|write|add|fill\ in)\b
    | (?:todo|tbd|fixme|wip|x{3,}+|n/a|none|placeholder|\.{3}|\u2026|설명)\.?$
    | (?:(?:my|your|a|the)\ )?(?:skill\ )?description(?:\ (?:goes\ )?here)?\.?$
    | lorem\ ipsum\ dolor
    | replace\ (?:this\ )?with\ (?:an?\ |the\ |your\ )?(?:\w++\ )?description
    | (?:an?\ )?(?:(?:brief|short|clear)\ )?(?:description\ of|describe)\ what\ (?:this|the|your)
      \ skill\ does
    | what\ (?:this|the)\ skill\ does\ and\ when
    | (?:\{\{[^{}]*+\}\}|<[^<>]*+>)$
    | (?:여기에\ )?(?:스킬\ )?설명을\ (?:입력|작성)(?:하세요|해\ ?주세요)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_FILLER = len("The  skill.")


def check(skill: CheckedSkill) -> Iterator[Finding]:
    if not (field := text_field(skill, "description")):
        return
    entry, description = field
    name = skill.document.field("name") or skill.placement.folder_name
    if _TEMPLATE.match(description):
        fault = "is still template text"
    elif len(description) <= len(name) + _FILLER and _gist(description) == _gist(name):
        fault = "only repeats the name"
    else:
        return
    message = f"The description {fault}, so a model cannot tell when to use the skill"
    yield Finding(value_span(skill.document.text, entry), message)


def _gist(text: str) -> str:
    return slug(text).removeprefix("the-").removesuffix("-skill").removesuffix("-스킬")


RULE = Rule(
    id="description-placeholder",
    severity="warning",
    doc="""The description is template text, or only the name again.

The name and the description are all that a model sees before it picks a skill. The specification
asks for what the skill does and when to use it.""",
    check=check,
    bad=Example(pdf_skill(description="TODO")),
    good=Example(pdf_skill()),
)
