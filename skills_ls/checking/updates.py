"""What a new copy of a source does to its skills: which it adds, removes, rewrites and breaks."""

import os
from collections.abc import Collection
from typing import TypedDict

from skills_ls.checking.saved import Checker, Checking, Problem
from skills_ls.index.snapshot import Skill, Snapshot
from skills_ls.text.escape import well_formed
from skills_ls.text.paths import is_within, relative


class Broken(TypedDict):
    name: str
    rule: str
    message: str


class Update(TypedDict):
    added: list[str]
    removed: list[str]
    rewritten: list[str]
    broken: list[Broken]
    """The first error of each skill that its older copy had not."""


class Copy:
    """A scanned copy of a source, and the files that were fetched into it."""

    def __init__(self, snapshot: Snapshot, folder: str, files: Collection[str]) -> None:
        self._checker, self.files = Checker(snapshot, Checking()), files
        inside = (skill for skill in snapshot.skills if is_within(skill.identity, folder))
        by_path = {relative(skill.identity, folder): skill for skill in inside}
        self.skills = {path: skill for path, skill in by_path.items() if path in files}

    def errors(self, skill: Skill) -> list[Problem]:
        reports = self._checker.reports(skill.placement.path)
        return [each for report in reports for each in report.problems if each.severity == "error"]


def update_of(new: Copy, old: Copy | None, changed_files: Collection[str]) -> Update:
    update: Update = {"added": [], "removed": [], "rewritten": [], "broken": []}
    for path, skill in sorted(new.skills.items()):
        name, earlier = well_formed(skill.name), old.skills.get(path) if old else None
        own = os.path.dirname(path) if skill.placement.root.kind == "skill" else path
        if not old or path not in old.files:
            update["added"].append(name)
        elif any(not own or f"{file}/".startswith(f"{own}/") for file in changed_files):
            update["rewritten"].append(name)
        # Of every skill, as a commit can break one that it does not touch.
        if errors := new.errors(skill):
            known = {(e.rule, e.mark) for e in old.errors(earlier)} if old and earlier else set()
            if error := next((e for e in errors if (e.rule, e.mark) not in known), None):
                message = well_formed(error.message)
                update["broken"].append({"name": name, "rule": error.rule, "message": message})
    if old:
        gone = (skill for path, skill in sorted(old.skills.items()) if path not in new.files)
        update["removed"] = [well_formed(skill.name) for skill in gone]
    return update
