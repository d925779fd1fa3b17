"""The `inspectContext` operation. Any message can pose as a skill, so none is believed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from skills_ls.index.snapshot import Snapshot
from skills_ls.index.summary import clean_name
from skills_ls.operations.hosting import HostRequest
from skills_ls.operations.opening import Opened, open_served
from skills_ls.operations.request import About
from skills_ls.operations.results import InspectResult
from skills_ls.runtime.access import Invoker, Refusal
from skills_ls.runtime.carry import CARRY_BUDGET, Carried, build_carry
from skills_ls.runtime.messages import is_readable, names_in, readings_of, texts_of
from skills_ls.runtime.wrapper import Copy, defuse, whole_copies
from skills_ls.text.words import collapse
from skills_ls.workspace.state import Workspace


class _Held(NamedTuple):
    message: int
    digest: str
    is_current: bool


@dataclass(frozen=True)
class InspectContext(HostRequest[InspectResult]):
    """Which messages hold skills, for a host about to compact them."""

    messages: Annotated[Sequence[object], About("the conversation")]

    def run(self, workspace: Workspace) -> InspectResult:
        newest = self._newest_copies(workspace)
        current = [held for held in newest.values() if held.is_current]
        served = filter(None, (self._open(workspace, name) for name in reversed(newest)))
        return {
            "protect": sorted({held.message for held in current}),
            "loaded": [held.digest for held in current],
            "stale": [name for name, held in newest.items() if not held.is_current],
            "carry": build_carry(list(map(_carried, served)), CARRY_BUDGET).text,
            "warnings": [
                f"Message {index} has no `content`, `parts` or `output`, so its shape is unknown."
                for index, message in enumerate(self.messages)
                if not is_readable(message)
            ],
        }

    def _newest_copies(self, workspace: Workspace) -> dict[str, _Held]:
        """By name, the oldest first."""
        newest: dict[str, _Held] = {}
        for index, message in enumerate(self.messages):
            for text in texts_of(message):
                for name, held in self._copies_in(workspace, index, text):
                    if held.is_current or not (name in newest and newest[name].is_current):
                        newest.pop(name, None)
                        newest[name] = held
        return newest

    def _copies_in(
        self, workspace: Workspace, index: int, text: str
    ) -> Iterator[tuple[str, _Held]]:
        for opened in self._read_as_files(workspace, text):
            yield opened.skill.name, _Held(index, opened.payload(None).digest, True)
        for copy in whole_copies(text):
            served = self._open(workspace, copy.name)
            yield copy.name, _Held(index, copy.digest, bool(served and _is_copy_of(served, copy)))

    def _read_as_files(self, workspace: Workspace, text: str) -> Iterator[Opened]:
        """The served skills whose whole file is in `text`."""
        for reading in readings_of(text) if "name" in text else ():
            names = _skills_named(self.reach.served(workspace), reading)
            spelt = collapse(defuse(reading)) if names else ""
            for opened in filter(None, (self._open(workspace, name) for name in sorted(names))):
                if collapse(defuse(opened.document.text.lstrip("\ufeff"))) in spelt:
                    yield opened

    def _open(self, workspace: Workspace, name: str) -> Opened | None:
        """A served skill, whoever may invoke it."""
        named = self.reach.served(workspace).named(name)
        if not (skill := next((each for each in named if each.status == "active"), None)):
            return None
        invoker: Invoker = "model" if skill.summary.model_invocable else "user"
        try:
            return open_served(workspace, self.reach, name, invoker)
        except Refusal:
            return None


def _skills_named(snapshot: Snapshot, text: str) -> set[str]:
    return {
        skill.name
        for name in map(clean_name, names_in(text))
        for skill in (*snapshot.named(name), *snapshot.in_folder_named(name))
        if skill.summary.model_invocable
    }


def _is_copy_of(opened: Opened, copy: Copy) -> bool:
    """Whether it has each line of the body that no argument or command's output changes."""
    if copy.source != opened.skill.summary.source:
        return False
    without_commands = dict.fromkeys(opened.payload().shell_commands, "$")
    lines = defuse(opened.payload(None, without_commands).body).splitlines()
    return {line for line in lines if "$" not in line} <= set(copy.text.splitlines())


def _carried(opened: Opened) -> Carried:
    """Only an approval or the user lets some skills in, and no message proves either."""
    if not opened.skill.summary.model_invocable:
        return Carried(opened.skill.name, fate="gone")
    return Carried(opened.skill.name, None if opened.needs_approval else opened.payload(None))
