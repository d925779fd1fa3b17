"""Takes the fields that a target refuses out of a copy of the skill's file."""

import re

from skills_ls.assistants import Profile
from skills_ls.index.checked import CheckedSkill
from skills_ls.index.summary import summarize
from skills_ls.rules.entries import entry_lines, parsed
from skills_ls.syntax.document import parse
from skills_ls.syntax.nodes import Entry
from skills_ls.text.edits import Edit, apply_edits
from skills_ls.text.words import nearest

# A hook may block a tool, and a fork's agent may have fewer tools than the conversation.
_RESTRICTIONS = ("disallowed-tools", "hooks", "agent")


def refused_fields(skill: CheckedSkill, target: Profile) -> list[Entry]:
    """Those that it refuses whatever they hold, and that have lines of their own."""
    frontmatter = parsed(skill)
    if frontmatter is None or frontmatter.is_in_braces:
        return []
    blamed = {each.key for each in skill.prediction(target).reasons if each.effect == "dropped"}
    unknown = blamed.difference(target.fields)
    return [entry for entry in frontmatter.entries if entry.name in unknown]


def is_restriction(skill: CheckedSkill, field: Entry) -> bool:
    """Whether the skill could do more, or be used more widely, without it."""
    if nearest(field.name, _RESTRICTIONS, cutoff=0.85):
        return True
    now, then = skill.summary, summarize(parse(without(skill.document.text, [field])))
    before = now.model_invocable, now.user_invocable, now.paths
    return before != (then.model_invocable, then.user_invocable, then.paths)


def without(text: str, fields: list[Entry], *, keeps_line_numbers: bool = False) -> str:
    edits = []
    for field in fields:
        lines = entry_lines(text, field)
        line_ends = re.sub(r"[^\r\n]", "", lines.of(text))
        edits.append(Edit(lines, line_ends if keeps_line_numbers else ""))
    return apply_edits(text, edits)
