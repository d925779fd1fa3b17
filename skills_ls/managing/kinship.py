"""Tells what a shadowed skill is to the one that is served: a copy, an old one, or a namesake."""

import os
from contextlib import suppress
from typing import Literal, NamedTuple

from skills_ls.index.copies import compare_copies
from skills_ls.index.lookups import Lookups
from skills_ls.index.snapshot import Skill

Relation = Literal["copy", "old-copy", "edited-copy", "namesake"]

# Public skills of one name share under a fifth if unrelated, and mostly far more if revised.
_SHARED_WORDS = 0.25
# One checkout or installation gives its files times that lie moments apart.
_SAME_TIME_SECONDS = 60


class Kinship(NamedTuple):
    relation: Relation
    served: Skill
    differs: tuple[str, ...] = ()


def kinship_of(skill: Skill, lookups: Lookups) -> Kinship | None:
    named = lookups.named(skill.name) if skill.status == "shadowed" else ()
    if not (served := next((other for other in named if other.status == "active"), None)):
        return None
    if "command" in (skill.placement.root.kind, served.placement.root.kind):
        is_same = skill.summary.source == served.summary.source
        files: tuple[str, ...] = () if is_same else (os.path.basename(skill.identity),)
    else:
        files = compare_copies(lookups, skill.placement.location, served.placement.location).differs
    if not files:
        return Kinship("copy", served)
    if not _are_alike(skill, served, lookups):
        return Kinship("namesake", served, files)
    is_older = _last_saved(skill, files) + _SAME_TIME_SECONDS < _last_saved(served, files)
    return Kinship("old-copy" if is_older else "edited-copy", served, files)


def _are_alike(skill: Skill, other: Skill, lookups: Lookups) -> bool:
    if skill.summary.description == other.summary.description:
        return True
    ours, theirs = (set(lookups.document(s.identity).text.lower().split()) for s in (skill, other))
    return len(ours & theirs) >= _SHARED_WORDS * len(ours | theirs)


def _last_saved(skill: Skill, files: tuple[str, ...]) -> float:
    times = [0.0]
    for path in (skill.identity, *(os.path.join(skill.placement.directory, f) for f in files)):
        with suppress(OSError):  # the other copy alone has it
            times.append(os.path.getmtime(path))
    return max(times)
