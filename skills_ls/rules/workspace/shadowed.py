from collections.abc import Iterable, Iterator

from skills_ls.assistants import Place, Profile, clash_key, overlooks, winners
from skills_ls.index.checked import CheckedSkill
from skills_ls.index.reach import absence
from skills_ls.index.snapshot import Skill, precedence
from skills_ls.index.summary import fingerprint
from skills_ls.rules.entries import skill_span
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.rule import Example, Finding, Related, Rule
from skills_ls.rules.targets import who
from skills_ls.text.escape import printable
from skills_ls.text.paths import is_within, relative

# `winners` answers with indexes, here into this skill's place and the other's.
_OURS, _BOTH = (0,), (0, 1)


def check(skill: CheckedSkill) -> Iterator[Finding]:
    if not (winner := _winner(skill)):
        return
    location, folder = winner.placement.location, skill.placement.root.folder
    path = winner.placement.path
    where = printable(relative(path, folder) if folder and is_within(path, folder) else path)
    span, related = skill_span(skill), (Related("The skill that wins", path=location),)
    text = skill.document.text
    with_lf = text.replace("\r\n", "\n")
    copies = {text, with_lf, with_lf.replace("\n", "\r\n")}
    if any(fingerprint(copy.encode()) == winner.summary.source for copy in copies):
        message = f"An identical copy at {where} takes precedence"
        yield Finding(span, message, severity="hint", related=related)
    else:
        message = f"The {winner.placement.root.scope} skill at {where} has the same name and wins"
        yield Finding(span, "; ".join([message, *_other_choices(skill, winner)]), related=related)


def _winner(skill: CheckedSkill) -> Skill | None:
    """An untrusted skill shadows no trusted one, but is told how it will fare once trusted."""
    saved = skill.lookups.skill_at(skill.identity)
    if not saved or saved.status not in ("active", "shadowed", "untrusted"):
        return None
    for other in skill.lookups.named(skill.name):
        may_be_served = other.status in ("active", "shadowed", saved.status)
        if may_be_served and other is not saved:
            key = precedence(skill.lookups.roots())
            wins = key(other.placement, other.summary) < key(saved.placement, skill.summary)
            return other if wins else None
    return None


def _other_choices(skill: CheckedSkill, winner: Skill) -> Iterator[str]:
    """What the targets do that choose otherwise."""
    using_this, listing_both = [], []
    for profile in skill.targets:
        if profile.search.anywhere or not (ours := _found(profile, skill.places)):
            continue
        if absence(skill, profile):  # it may use a third copy
            continue
        theirs = _found(profile, (placement.place() for placement in winner.placements))
        kept: tuple[int, ...] | None = _OURS
        if theirs:
            clashes = clash_key(profile, skill.name, ours) == clash_key(profile, skill.name, theirs)
            kept = winners(profile, (ours, theirs)) if clashes else _BOTH
        if kept == _OURS:
            using_this.append(profile.in_sentence)
        elif kept == _BOTH:
            listing_both.append(profile.in_sentence)
    if using_this:
        yield f"{who(using_this, 'uses', 'use')} this one"
    if listing_both:
        yield f"{who(listing_both, 'lists', 'list')} both"


def _found(profile: Profile, places: Iterable[Place]) -> Place | None:
    return next((place for place in places if overlooks(profile, place) is None), None)


RULE = Rule(
    id="shadowed",
    severity="warning",
    doc="""Another skill with the same name is served in place of this one.

skills-ls prefers a project's skill to the user's, and `.agents/skills` to other roots. Assistants
differ: Claude Code prefers the user's, Codex 0.177.3 lists both, and OpenCode 1.19.5 keeps
whichever it reads last. The message names those known to choose otherwise. An identical copy is
only a hint, and one file reached through two links is one skill.""",
    check=check,
    bad=Example(
        pdf_skill(),
        {"../../../.acme/skills/pdf/SKILL.md": pdf_skill(description="Merges PDF files.")},
        {"client": "acme"},
    ),
    good=Example(pdf_skill()),
)
