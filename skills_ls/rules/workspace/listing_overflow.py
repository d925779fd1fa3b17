from collections.abc import Iterator

from skills_ls.assistants import PROFILES
from skills_ls.index.checked import CheckedSkill
from skills_ls.index.listings import Excess
from skills_ls.index.switches import remaining_excesses
from skills_ls.rules.entries import parsed
from skills_ls.rules.rule import Finding, Related, Rule
from skills_ls.text.words import count, series


def check(skill: CheckedSkill) -> Iterator[Finding]:
    overflow = skill.lookups.listing_overflow(skill.identity)
    frontmatter = overflow and parsed(skill)
    if not overflow or not frontmatter or not (entry := frontmatter.get("description")):
        return
    if not (excesses := remaining_excesses(overflow, skill)):
        return
    cause = (
        f"The plugin `{overflow.plugin}` alone overflows" if overflow.plugin else "Skills overflow"
    )
    longest = series([f"`{name}` ({length:,})" for name, length, _ in overflow.longest])
    message = (
        f"{cause} the listing: {'; '.join(map(_worded, excesses))}. "
        f"Shorten the longest descriptions, {longest}, or make some skills manual-only"
    )
    others = (Related("Another long description", path=path) for *_, path in overflow.longest[1:])
    yield Finding(entry.key.span, message, related=tuple(others))


def _worded(excess: Excess) -> str:
    cuts = []
    if excess.name_only:
        cuts.append(f"shows {count(excess.name_only, 'skill')} by name only")
    if excess.omitted:
        cuts.append(f"leaves out {count(excess.omitted, 'skill')}")
    return (
        f"{PROFILES[excess.assistant].title} {series(cuts)}, as it needs "
        f"{excess.size:,} {excess.unit}s and its budget is {excess.budget:,}"
    )


RULE = Rule(
    id="listing-overflow",
    severity="warning",
    doc="""There are more descriptions than a target has room to show its model.

The skills past its budget are shown by name only or not at all, so they may never trigger. This is
reported once for the workspace, and once for each plugin that overflows by itself, on the skill
with the longest description. `skills-ls preview` shows which skills are cut. The budgets are those
that each assistant's measured release was seen to keep.""",
    check=check,
    bad=None,
    good=None,
    roams=True,
)
