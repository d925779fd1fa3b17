"""One event as it is handled: the state that it changes, and the host's answer if there is one.

An event that needs the host is handled again from its start, with the answer.
"""

from collections.abc import Mapping
from typing import Any

from skills_ls.index.snapshot import Snapshot
from skills_ls.operations.conversation.state import Need, Pending, State
from skills_ls.operations.hosting import Reach
from skills_ls.operations.opening import Opened, open_served
from skills_ls.operations.request import InvalidParams
from skills_ls.operations.results import Needs
from skills_ls.runtime.access import Code, Invoker, Refusal
from skills_ls.workspace.state import Workspace


class HostMustAct(Exception):
    def __init__(self, needs: Needs) -> None:
        self.needs = needs


class Step:
    def __init__(self, workspace: Workspace, state: State, event: str, answer: object) -> None:
        """`event` is a hash of what the event says."""
        self.workspace, self.state, self._event = workspace, state, event
        self.answer: Any = answer
        self.asked = None if answer is None else _question_of(state.pending, event, answer)
        state.pending = None

    @property
    def reach(self) -> Reach:
        return Reach(self.state.options.folder, self.state.roots)

    def served(self) -> Snapshot:
        return self.reach.served(self.workspace)

    def can(self, kind: Need) -> bool:
        return kind in self.state.options.can

    def answers(self, kind: Need) -> bool:
        return self.asked is not None and self.asked.kind == kind

    def ask(self, about: str, needs: Needs) -> Any:
        """The host's answer to this very question. Without one, the event ends with `needs`."""
        question = Pending(needs["kind"], self._event, about)
        if question != self.asked:
            self.state.pending = question
            raise HostMustAct(needs)
        return self.answer

    def require_approval(self, subject: str, version: str, prompt: str) -> None:
        """Raises Refusal unless the user says yes to this version. `subject` is for the model."""
        if self.answers("approval") and not self.answer:
            self.state.turn.declined.append(subject)
        if subject in self.state.turn.declined:
            raise Refusal(Code.DENIED, f"The user declined {subject}. Go on without it.")
        if not self.can("approval"):
            message = f"The user must approve {subject}, and cannot be asked here."
            raise Refusal(Code.DENIED, message)
        self.ask(version, {"kind": "approval", "prompt": prompt})

    def open(self, name: str, invoker: Invoker) -> Opened:
        return open_served(self.workspace, self.reach, name, invoker)

    def open_loaded(self, name: str) -> Opened | None:
        """A loaded skill, if it is still served and is as it was."""
        if not (loaded := self.state.loaded.get(name)):
            return None
        try:
            opened = self.open(name, "user" if loaded.is_users else "model")
        except Refusal:
            return None
        return opened if opened.version == loaded.version else None


def _question_of(pending: Pending | None, event: str, answer: object) -> Pending:
    if pending is None or pending.event != event:
        raise InvalidParams("`answer` needs the same event again, with the `state` that asked")
    if pending.kind == "approval" and not isinstance(answer, bool):
        raise InvalidParams("`answer` must be true or false")
    if pending.kind == "shell" and not _is_outputs(answer):
        raise InvalidParams("`answer` must map each command to its output")
    if pending.kind in ("fork", "script") and not isinstance(answer, str):
        raise InvalidParams("`answer` must be a string")
    return pending


def _is_outputs(answer: object) -> bool:
    if isinstance(answer, Mapping):
        return all(isinstance(output, str) for output in answer.values())
    return answer == []  # Lua sends an empty table as a list
