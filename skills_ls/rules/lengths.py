"""Text fields that are over their limit."""

from skills_ls.assistants import PROFILES
from skills_ls.assistants.causes import TOO_LONG
from skills_ls.config.settings import Severity
from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.entries import text_field, value_span
from skills_ls.rules.rule import Finding
from skills_ls.rules.targets import (
    Effect,
    blaming,
    effects,
    explaining,
    sentence,
    who,
    with_effects,
)
from skills_ls.syntax.nodes import Entry, Scalar
from skills_ls.text.edits import Span


def over_limit(skill: CheckedSkill, key: str, limit: int) -> list[Finding]:
    """Unless `targets` says whom the skill is for, it may be uploaded."""
    field = text_field(skill, key)
    if not field or not (finding := too_long(skill, *field, limit)):
        return []
    found = effects(skill, blaming(TOO_LONG[key]))
    if not skill.settings.targets:
        return [explaining(_refused_upload(skill, finding, found), found)]
    if not found:
        return []
    if all(effect.reason.message != finding.message for effect in found):  # a limit of their own
        finding = Finding(value_span(skill.document.text, field[0]), found[0].reason.message)
    return [with_effects(skill, finding, found)]


def _refused_upload(skill: CheckedSkill, finding: Finding, found: list[Effect]) -> Finding:
    """It names the targets that drop the skill too."""
    uploads = [profile.in_sentence for profile in PROFILES.values() if profile.role == "upload"]
    dropping = [p for p, reason in found if reason.effect == "dropped" and p.role == "assistant"]
    outcome = who(uploads, "refuses", "refuse")
    if dropping:
        outcome = f"{who([p.in_sentence for p in dropping], 'drops', 'drop')} and {outcome}"
    is_mild = skill.is_for_its_plugin_alone and all(map(skill.is_guest, dropping))
    message = f"{outcome} this skill: {finding.message}"
    severity: Severity | None = "info" if is_mild else None
    return finding._replace(message=sentence(message), severity=severity)


def too_long(skill: CheckedSkill, entry: Entry, value: str, limit: int) -> Finding | None:
    """The cause, marking the excess."""
    if len(value) <= limit:
        return None
    cause = f"`{entry.name}` is {len(value):,} characters long, and the limit is {limit:,}"
    return Finding(_excess(skill.document.text, entry, value[limit:]), cause)


def _excess(text: str, entry: Entry, excess: str) -> Span:
    """Counts back from the end, and past blanks, which wrapping and indentation change."""
    first, end = value_span(text, entry)
    if isinstance(entry.value, Scalar):
        end -= len(entry.value.quote)
    start, left = end, len("".join(excess.split()))
    while left and start > first:
        start -= 1
        if not text[start].isspace():
            left -= 1
    return Span(start, end)
