import os
import posixpath
from collections.abc import Iterable, Iterator

from skills_ls.assistants import Place, Profile, clash_key, overlooks, winners
from skills_ls.index.checked import CheckedSkill
from skills_ls.index.copies import compare_copies
from skills_ls.index.reach import absence
from skills_ls.index.snapshot import Skill, precedence
from skills_ls.rules.entries import shown, skill_span
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.rule import Example, Finding, Related, Rule
from skills_ls.rules.targets import who
from skills_ls.text.edits import Fix, LinkCopy
from skills_ls.text.escape import printable
from skills_ls.text.paths import is_within, relative
from skills_ls.text.words import first_few

# `winners` answers with indexes, here into this skill's place and the other's.
_OURS, _BOTH = (0,), (0, 1)
_MOST_NAMED = 5


def check(skill: CheckedSkill) -> Iterator[Finding]:
    if not (winner := _winner(skill)):
        return
    location, folder = winner.placement.location, skill.placement.root.folder
    path = winner.placement.path
    where = printable(relative(path, folder) if folder and is_within(path, folder) else path)
    span, related = skill_span(skill), (Related("The skill that wins", path=location),)
    fixes: tuple[Fix, ...] = ()
    if link := link_for(skill):
        title = f"Replace this copy with a link to {posixpath.dirname(where)}, and keep a backup"
        fixes = (Fix(title, files=(link,)),)
    message = f"The {winner.placement.root.scope} skill at {where} has the same name and wins"
    clauses = [message, *_other_choices(skill, winner)]
    if winner.placement.root.kind == "skill":
        comparison = compare_copies(skill.lookups, skill.placement.location, location)
        if not comparison.differs:
            copy = "An identical copy" if comparison.is_complete else "A copy"
            yield Finding(span, f"{copy} at {where} takes precedence", fixes, "hint", related)
            return
        files = first_few([shown(each, 80) for each in comparison.differs], _MOST_NAMED)
        clauses.insert(1, f"the two differ in {files}")
    yield Finding(span, "; ".join(clauses), fixes, related=related)


def link_for(skill: CheckedSkill) -> LinkCopy | None:
    """If it is a project's second copy, and each assistant that finds it would follow a link."""
    if not (winner := _winner(skill)):
        return None
    ours, theirs = skill.placement, winner.placement
    project = ours.root.folder
    if not (ours.root.scope == theirs.root.scope == "project" and theirs.root.kind == "skill"):
        return None
    copy, original = ours.directory, theirs.directory
    is_in_place = copy == os.path.dirname(ours.path) and copy != ours.root.path
    if not (project and is_in_place and is_within(original, project)) or ours.root == theirs.root:
        return None
    # The original may lie in the copy, or be made of links into it.
    bundle = skill.lookups.bundle(theirs.location)
    targets = (skill.lookups.real_path(bundle.absolute(path)) for path in bundle.leaving)
    if any(is_within(path, copy) for path in (original, *targets)):
        return None
    linked = ours._replace(linked_folder=True).place()
    after = [linked, *(placement.place() for placement in winner.placements)]
    if any(_found(each, skill.places) and not _found(each, after) for each in skill.targets):
        return None
    return LinkCopy(copy, original)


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
whichever it reads last. The message names those known to choose otherwise.

The two folders are compared as wholes, and the message names the files that differ. Line ends,
caches and files over 16 MiB do not count. An identical copy is only a hint, and one file reached
through two links is one skill.

For two copies in one project, an editor offers to replace this one with a link to the other, unless
an assistant would then lose the skill. The link is relative; on Windows it is a junction if a link
needs rights. The copy's files are kept under `replaced/` in skills-ls's data folder.""",
    check=check,
    bad=Example(
        pdf_skill(),
        {"../../../.acme/skills/pdf/SKILL.md": pdf_skill(description="Merges PDF files.")},
        {"client": "acme"},
    ),
    good=Example(pdf_skill()),
    fix="Replaces a project's second copy with a link, in an editor",
)
