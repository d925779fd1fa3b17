"""The operations that change what an assistant gets: `link`, `disable` and `enable`."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated, ClassVar, TypedDict

from skills_ls.assistants import Profile
from skills_ls.managing.attention import linkable
from skills_ls.managing.changes import Change, Outcome, command_line
from skills_ls.managing.linking import Linker
from skills_ls.managing.overview import overview_of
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


@dataclass(frozen=True)
class _Managing(Request[ChangesResult]):
    names: Annotated[Sequence[str], About("the skills, by name or path", flag="")] = ()
    _: KW_ONLY
    targets: Annotated[Sequence[str], About("an assistant", "ID", "--target")] = ()
    dry_run: Annotated[bool, About("say what would change, and change nothing")] = False

    needs_library = True
    changes_files = True

    def profiles(self, needs_names: bool = True) -> list[Profile]:
        if needs_names and not self.names:
            raise InvalidParams("`names` must hold a skill")
        if not self.targets:
            raise InvalidParams("`targets` must hold an assistant, as in --target claude-code")
        return assistants_named(self.targets)

    def result(
        self, workspace: Workspace, made: Iterable[Change], undo: str, *flags: str
    ) -> ChangesResult:
        changes = list(made)
        undone: dict[tuple[str, ...], list[str]] = {}
        for change in changes:
            if change.outcome == "changed" and not self.dry_run:
                undone.setdefault(change.targets, []).append(change.name)
        if undone:
            workspace.refresh()
        return {
            "success": all(change.outcome != "failed" for change in changes),
            "changes": list(map(_reported, changes)),
            "undo": [command_line(undo, names, ids, *flags) for ids, names in undone.items()],
        }


@dataclass(frozen=True, kw_only=True)
class Link(_Managing):
    """Makes skills reach these assistants, by links in their roots. It replaces nothing."""

    remove: Annotated[bool, About("remove the links instead")] = False
    all: Annotated[bool, About("every skill of yours that they do not find")] = False

    def run(self, workspace: Workspace) -> ChangesResult:
        if self.all and (self.names or self.remove):
            raise InvalidParams("`all` goes with neither `names` nor `remove`")
        targets, names = self.profiles(needs_names=not self.all), self.names
        snapshot = self.view(workspace.refresh())
        if self.all:
            rows = overview_of(new_lookups(snapshot), targets).rows
            names = [row.skill.name for target in targets for row in linkable(target, rows)]
        linker = Linker(snapshot, workspace.environment, self.dry_run)
        act = linker.unlink if self.remove else linker.link
        changes = (
            change for each in copies_named(snapshot, names) for change in act(each, targets)
        )
        return self.result(workspace, changes, "link", *([] if self.remove else ["--remove"]))


class _Switching(_Managing):
    is_on: ClassVar[bool]

    def run(self, workspace: Workspace) -> ChangesResult:
        targets, snapshot = self.profiles(), self.view(workspace.refresh())
        skills = copies_named(snapshot, self.names)
        switchers = (Switcher(snapshot, workspace.environment, t, self.dry_run) for t in targets)
        changes = (
            c for each in switchers for copies in skills for c in each.set(copies, self.is_on)
        )
        return self.result(workspace, changes, "disable" if self.is_on else "enable")


class Disable(_Switching):
    """Switches skills off in these assistants' own settings, and changes nothing else there."""

    is_on = False


class Enable(_Switching):
    """Takes back what `disable` did."""

    is_on = True


def _reported(change: Change) -> ReportedChange:
    return {
        "name": change.name,
        "targets": list(change.targets),
        "outcome": change.outcome,
        "message": well_formed(change.message),
        "path": change.path and well_formed(change.path),
    }
