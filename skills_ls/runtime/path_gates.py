"""A skill with `paths:` is offered only while a matching file is being worked on."""

import re
from collections.abc import Sequence
from itertools import islice, product

from skills_ls.config.settings import PathGlobs
from skills_ls.index.snapshot import Skill, Snapshot
from skills_ls.text.paths import is_within

_MOST_VARIANTS = 256


def gated_out(snapshot: Snapshot, files: Sequence[str]) -> frozenset[str]:
    """The names of the skills that none of these absolute paths calls for."""
    gated = (skill for skill in snapshot.skills if skill.summary.paths and skill.status == "active")
    return frozenset(skill.name for skill in gated if not _is_called_for(snapshot, skill, files))


def _is_called_for(snapshot: Snapshot, skill: Skill, files: Sequence[str]) -> bool:
    patterns = tuple(each for glob in skill.summary.paths for each in _without_braces(glob))
    bases = list(snapshot.plan.folders)
    if (root := skill.placement.root).scope == "project":
        bases.append(root.base)
    try:
        return any(
            PathGlobs(base, patterns).match(file)
            for base, file in product(bases, files)
            if is_within(file, base)
        )
    except (ValueError, re.error):  # a pattern that cannot be read matches nothing
        return False


def _without_braces(glob: str) -> list[str]:
    """`*.{ts,tsx}` is `*.ts` and `*.tsx`."""
    pieces = re.split(r"\{([^{}]*)\}", re.sub(r"^\./", "/", glob))
    choices = [piece.split(",") if odd % 2 else [piece] for odd, piece in enumerate(pieces)]
    return ["".join(parts) for parts in islice(product(*choices), _MOST_VARIANTS)]
