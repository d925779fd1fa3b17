"""The operations that change what an assistant gets: `link`, `disable` and `enable`."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated, ClassVar, TypedDict

from skills_ls.assistants import Profile
from skills_ls.index.snapshot import Snapshot
from skills_ls.managing.attention import linkable
from skills_ls.managing.changes import Action, Change, Outcome, Step, StepJson
from skills_ls.managing.linking import Linker
from skills_ls.managing.overview import known_assistants, overview_of
from skills_ls.managing.switching import Switcher
from skills_ls.operations.request import About, InvalidParams, Request
from skills_ls.operations.status import assistants_named, copies_named
from skills_ls.text.escape import well_formed
from skills_ls.workspace.checked_files import new_lookups
from skills_ls.workspace.state import Workspace


class ReportedChange(TypedDict):
    name: str
    targets: list[str]
    outcome: Outcome
    message: str
    path: str | None


class ChangesResult(TypedDict):
    success: bool
    changes: list[ReportedChange]
    undo: list[str]
    """The command lines that take it all back."""
    undoSteps: list[StepJson]
    """The same, for a program."""


@dataclass(frozen=True)
class _Managing(Request[ChangesResult]):
    names: Annotated[Sequence[str], About("the skills, by name or path", flag="")] = ()
    _: KW_ONLY
    targets: Annotated[Sequence[str], About("only this assistant", "ID", "--target")] = ()
    dry_run: Annotated[bool, About("say what would change, and change nothing")] = False

    needs_library = True
    changes_files = True

    def profiles(self, snapshot: Snapshot) -> list[Profile]:
        """Nothing is written for an assistant that the user has shown no sign of."""
        profiles = assistants_named(self.targets) or known_assistants(new_lookups(snapshot))
        if not profiles:
            raise InvalidParams("name an assistant, as in --target claude-code")
        return profiles

    def result(
        self, workspace: Workspace, made: Iterable[Change], undo: Action, remove: bool = False
    ) -> ChangesResult:
        changes = list(made)
        undone = {} if self.dry_run else _names_by_targets(changes)
        if undone:
            workspace.refresh()
        steps = [Step(undo, names, ids, remove) for ids, names in undone.items()]
        return {
            "success": all(change.outcome != "failed" for change in changes),
            "changes": list(map(_reported, changes)),
            "undo": [step.as_command() for step in steps],
            "undoSteps": [step.as_json() for step in steps],
        }


@dataclass(frozen=True, kw_only=True)
class Link(_Managing):
    """Makes skills reach these assistants, by links in their roots. It replaces nothing."""

    remove: Annotated[bool, About("remove the links instead")] = False
    all: Annotated[bool, About("every skill of yours that they do not find")] = False

    def run(self, workspace: Workspace) -> ChangesResult:
        if self.all and (self.names or self.remove):
            raise InvalidParams("--all goes with neither names nor --remove")
        if not (self.names or self.all):
            raise InvalidParams("name a skill" if self.remove else "name a skill, or give --all")
        snapshot = self.view(workspace.refresh())
        targets, names = self.profiles(snapshot), self.names
        if self.all:
            rows = overview_of(new_lookups(snapshot), targets).rows
            names = [row.skill.name for target in targets for row in linkable(target, rows)]
        linker = Linker(snapshot, workspace.environment, self.dry_run)
        act = linker.unlink if self.remove else linker.link
        changes = (
            change for each in copies_named(snapshot, names) for change in act(each, targets)
        )
        if self.all:
            changes = (change for change in changes if change.outcome != "unchanged")
        if self.remove and not self.targets:
            # An assistant that reads the folder itself was not named, so it is no failure.
            changes = (change for change in changes if change.path or change.outcome != "failed")
        return self.result(workspace, changes, "link", remove=not self.remove)


class _Switching(_Managing):
    is_on: ClassVar[bool]

    def run(self, workspace: Workspace) -> ChangesResult:
        if not self.names:
            raise InvalidParams("name a skill")
        snapshot = self.view(workspace.refresh())
        targets = self.profiles(snapshot)
        skills = copies_named(snapshot, self.names)
        changes: list[Change] = []
        for target in targets:
            switcher = Switcher(snapshot, workspace.environment, target, self.dry_run)
            for copies in skills:
                changes += switcher.set(copies, self.is_on)
        return self.result(workspace, changes, "disable" if self.is_on else "enable")


class Disable(_Switching):
    """Switches skills off in these assistants' own settings, and changes nothing else there."""

    is_on = False


class Enable(_Switching):
    """Takes back what `disable` did."""

    is_on = True


def _names_by_targets(changes: Iterable[Change]) -> dict[tuple[str, ...], list[str]]:
    """What was changed, in groups that one command each can take back."""
    targets: dict[str, list[str]] = {}
    for change in changes:
        if change.outcome == "changed" and change.has_undo:
            targets.setdefault(change.name, []).extend(change.targets)
    groups: dict[tuple[str, ...], list[str]] = {}
    for name, ids in targets.items():
        groups.setdefault(tuple(dict.fromkeys(ids)), []).append(name)
    return groups


def _reported(change: Change) -> ReportedChange:
    return {
        "name": change.name,
        "targets": list(change.targets),
        "outcome": change.outcome,
        "message": well_formed(change.message),
        "path": change.path and well_formed(change.path),
    }
