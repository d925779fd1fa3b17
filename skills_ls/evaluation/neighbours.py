"""The catalog that a skill is tested in."""

import os
from dataclasses import replace

from skills_ls.index.placement import Found
from skills_ls.index.snapshot import Skill, Snapshot


def among_neighbours(snapshot: Snapshot, tested: Skill) -> Snapshot:
    """As if the skill, and those that are published beside it, were installed and trusted.

    That needs no trust, since the model is shown only descriptions and can run nothing.
    """
    shelf = os.path.dirname(tested.placement.directory)
    found = []
    for skill in snapshot.skills:
        if skill.name == tested.name and skill.identity != tested.identity:
            continue
        is_beside = os.path.dirname(skill.placement.directory) == shelf
        if is_beside or skill.status in ("active", "untrusted"):
            root = skill.placement.root._replace(trusted=True)
            if is_beside or root.scope == "library":
                root = root._replace(scope="project")
            found.append(
                Found(skill.identity, skill.summary, (skill.placement._replace(root=root),))
            )
    return replace(snapshot, found=tuple(found))
