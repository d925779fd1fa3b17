"""The kinds of file that are checked, and which kind a path is."""

import os
from typing import Literal, NamedTuple

from skills_ls.assistants.sidecar import SIDECAR
from skills_ls.index.lookups import Lookups
from skills_ls.spec.limits import is_skill_file
from skills_ls.text.paths import lineage, relative

FileKind = Literal["skill", "sidecar", "bundled"]


class Classified(NamedTuple):
    kind: FileKind
    owner: str | None = None
    """The file of the skill whose folder holds it."""


def classify(path: str, lookups: Lookups) -> Classified | None:
    """None for a file that has nothing to do with skills. Links above the file are resolved."""
    folder, name = os.path.split(path)
    if is_skill_file(name):
        return Classified("skill")
    for parent in lineage(folder):
        if owner := lookups.skill_in(parent):
            is_sidecar = relative(path, parent) == SIDECAR
            return Classified("sidecar" if is_sidecar else "bundled", owner.location)
    return None
