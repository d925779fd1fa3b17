"""The `inspectContext` operation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from skills_ls.index.snapshot import Snapshot
from skills_ls.index.summary import clean_name
from skills_ls.operations.activation import Opened, open_served
from skills_ls.operations.hosting import HostRequest
from skills_ls.operations.request import About
from skills_ls.operations.results import InspectResult
from skills_ls.runtime.access import Refusal, is_withheld
from skills_ls.runtime.approval import needs_approval
from skills_ls.runtime.conversation import is_readable, names_in, readings_of, texts_of
from skills_ls.runtime.wrapper import Copy, defuse, whereabouts, whole_copies
from skills_ls.text.words import collapse
from skills_ls.workspace.state import Workspace

_CARRY_OPENING = "These skills were loaded earlier in this conversation, and still apply."


class _Held(NamedTuple):
    message: int
    copy: Copy


@dataclass(frozen=True)
class InspectContext(HostRequest[InspectResult]):
    """Which messages hold skills, for a host about to compact them."""

    messages: Annotated[Sequence[object], About("the conversation")]

    def run(self, workspace: Workspace) -> InspectResult:
        newest = self._newest_copies(workspace)
        workspace.refresh([s.identity for name in newest for s in workspace.snapshot.named(name)])
        snapshot = self.served(workspace)
        protect, loaded, stale, carried = set(), [], [], []
        for name, (message, copy) in newest.items():
            sources = [s.summary.source for s in snapshot.named(name) if s.status == "active"]
            if not is_withheld(snapshot, name):
                protect.add(message)
            if sources:
                carried.append(copy.text)
            if copy.source not in sources:
                stale.append(name)
            elif copy.digest:
                loaded.append(copy.digest)
        return {
            "protect": sorted(protect),
            "loaded": loaded,
            "stale": stale,
            "carry": "\n\n".join([_CARRY_OPENING, *carried]) if carried else None,
            "warnings": [
                f"Message {index} has no `content`, `parts` or `output`, so its shape is unknown."
                for index, message in enumerate(self.messages)
                if not is_readable(message)
            ],
        }

    def _newest_copies(self, workspace: Workspace) -> dict[str, _Held]:
        snapshot = self.served(workspace)
        newest: dict[str, _Held] = {}
        for index, message in enumerate(self.messages):
            for text in texts_of(message):
                for copy in (*self._read_as_files(workspace, snapshot, text), *whole_copies(text)):
                    earlier = newest.get(copy.name)
                    sources = [skill.summary.source for skill in snapshot.named(copy.name)]
                    if earlier and earlier.copy.source in sources and copy.source not in sources:
                        continue  # text that only poses as the skill must not replace it
                    # Reading the file of an activated skill must not lose its approval.
                    if copy.digest or not (earlier and earlier.copy.source == copy.source):
                        newest[copy.name] = _Held(index, copy)
        return newest

    def _read_as_files(self, workspace: Workspace, snapshot: Snapshot, text: str) -> Iterator[Copy]:
        """The served skills whose whole file is in `text`."""
        for reading in readings_of(text) if "name" in text else ():
            names = {
                skill.name
                for name in map(clean_name, names_in(reading))
                for skill in (*snapshot.named(name), *snapshot.in_folder_named(name))
                if skill.status == "active" and skill.summary.model_invocable
            }
            spelt = collapse(defuse(reading)) if names else ""
            for name in sorted(names):
                try:
                    opened = open_served(workspace, self, name, "model")
                except Refusal:
                    continue
                if collapse(defuse(opened.document.text.lstrip("\ufeff"))) in spelt:
                    yield _file_copy(opened)


def _file_copy(opened: Opened) -> Copy:
    skill, payload = opened.skill, opened.payload()
    # A digest in `loaded` counts as approved, and nobody approves the reading of a file.
    digest = "" if needs_approval(opened.permission, "model", payload) else payload.digest
    text = f"{defuse(opened.document.text).strip()}\n\n{whereabouts(skill.placement.directory)}"
    return Copy(skill.name, skill.summary.source, digest, text)
