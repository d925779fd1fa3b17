"""The request, and what each of its events does."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields, replace
from typing import Annotated, Any, Literal, TypeVar, cast, get_args

from skills_ls.operations.activation import error_of
from skills_ls.operations.conversation import offering
from skills_ls.operations.conversation.calls import answer_call
from skills_ls.operations.conversation.compaction import carry_over
from skills_ls.operations.conversation.loading import fork_reply, load_for_user
from skills_ls.operations.conversation.rulings import rule_on
from skills_ls.operations.conversation.scripts import SCRIPT_TOOL
from skills_ls.operations.conversation.state import (
    Need,
    Options,
    State,
    Turn,
    dump,
    load,
    short_hash,
)
from skills_ls.operations.conversation.step import HostMustAct, Step
from skills_ls.operations.hosting import HostRequest, Reach
from skills_ls.operations.opening import split_invocation
from skills_ls.operations.request import About, InvalidParams
from skills_ls.operations.results import ConversationResult
from skills_ls.operations.tools import MODEL_TOOLS, as_object
from skills_ls.runtime.access import Code, Refusal
from skills_ls.runtime.carry import CARRY_BUDGET
from skills_ls.runtime.catalog import Format
from skills_ls.runtime.tool import CatalogIn, Provider
from skills_ls.text.words import series
from skills_ls.workspace.state import Workspace

T = TypeVar("T")
Event = Literal["start", "user", "call", "authorize", "compacted"]

# `/usr/bin is full` and `/clear` are no invocations that failed.
_NO_INVOCATION = (Code.EMPTY_NAME, Code.UNKNOWN, Code.HOST_COMMAND)


@dataclass(frozen=True)
class Converse(HostRequest[ConversationResult]):
    """One event of a conversation. Keep the result's `state`, and pass it with the next."""

    event: Annotated[Event, About("what has happened")]
    _: KW_ONLY
    state: Annotated[Mapping[str, object] | None, About("that of the last result")] = None
    answer: Annotated[object, About("what the last result's `needs` asked for")] = None
    fork_state: Annotated[
        Mapping[str, object] | None, About("with a fork's answer: the subagent's last state")
    ] = None
    text: Annotated[str | None, About("user: what the user typed", "TEXT")] = None
    same_turn: Annotated[bool, About("user: it adds to the turn, as a second `/name` does")] = False
    tool: Annotated[str | None, About("call, authorize: the tool's name", "NAME")] = None
    input: Annotated[object, About("call, authorize: what the model passed")] = None
    budget: Annotated[int | None, About("most characters of the catalog, or of `carry`")] = None
    provider: Annotated[Provider | None, About("start: whose shape the tools have")] = None
    catalog_in: Annotated[CatalogIn | None, About("start: where the catalog goes")] = None
    format: Annotated[Format | None, About("start: how to write the catalog's entries")] = None
    can: Annotated[Sequence[str] | None, About("start: a kind of `needs` it meets", "KIND")] = None
    tool_names: Annotated[
        Mapping[str, str] | None, About("start: the rules' name for each of the host's tools")
    ] = None

    @property
    def needs_every_skill(self) -> bool:
        return self.event not in ("call", "authorize")

    def run(self, workspace: Workspace) -> ConversationResult:
        if self.state is None and self.event != "start":
            raise InvalidParams("`state` is required, except for `start`")
        state = State() if self.state is None else load(self.state)
        if self.event == "start":
            self._set_options(state.options)
        said = json.dumps(
            [self.event, self.text, self.tool, self.input], sort_keys=True, default=str
        )
        step = Step(workspace, state, short_hash(said), self.answer)
        step.reach.view(workspace.snapshot)  # a bad `folder` is the host's mistake
        try:
            result = self._handle(step)
        except HostMustAct as wait:
            result = {"needs": wait.needs}
        if self.fork_state is not None:
            # The fork ran within this turn, so what the user declined there is not asked again.
            declined = [*state.turn.declined, *load(self.fork_state).turn.declined]
            state.turn.declined = list(dict.fromkeys(declined))
        # An `authorize` may come while another event waits for its answer, so it changes nothing.
        next_state = self.state if self.event == "authorize" else dump(state)
        return cast("ConversationResult", {**result, "state": next_state})

    def _handle(self, step: Step) -> Mapping[str, object]:
        if self.files is not None and self.event in ("start", "user"):
            offering.note_files(step, Reach(step.state.options.folder, self.files))
        match self.event:
            case "start":
                names = [*MODEL_TOOLS, *([SCRIPT_TOOL.name] if step.can("script") else [])]
                return {**offering.renew_tools(step), "handles": names}
            case "user":
                return _user_turn(step, _required("text", self.text), self.same_turn)
            case "call":
                return answer_call(step, _required("tool", self.tool), self.input)
            case "authorize":
                ruling = rule_on(step, _required("tool", self.tool), _input_or_nothing(self.input))
                return {"decision": ruling.decision, "rule": ruling.rule}
            case "compacted":
                carry = carry_over(step, CARRY_BUDGET if self.budget is None else self.budget)
                return {"carry": carry, **offering.renew_tools(step)}

    def _set_options(self, options: Options) -> None:
        """What is not given stays as the state has it."""
        if not set(self.can or ()) <= set(get_args(Need)):
            raise InvalidParams(f"`can` must list only {series(get_args(Need))}")
        for option in fields(options):
            if (value := getattr(self, option.name)) is not None:
                setattr(options, option.name, value)


def _user_turn(step: Step, text: str, is_same_turn: bool) -> dict[str, Any]:
    result: dict[str, Any] = {"texts": [text]}
    # A host may send a fork's prompt as it sends any first message. That ends no turn.
    is_forks_task, step.state.task = step.state.task == short_hash(text), ""
    if not (is_forks_task or is_same_turn):
        # A subagent cannot shake off its parent's restrictions, nor the user's refusals.
        step.state.turn = replace(step.state.turn, granted={}) if step.state.depth else Turn()
    if not is_forks_task:
        result |= _invocation(step, text)
    if news := offering.announcement(step):
        result["texts"].append(news)
    return {**result, "toolsChanged": offering.have_tools_changed(step)}


def _invocation(step: Step, text: str) -> dict[str, Any]:
    """What a leading `/name` or `$name` adds to the turn. A subagent has no user to type one."""
    if not re.match(r"\s*[/$]\S", text) or step.state.depth:
        return {}
    try:
        reply = (
            fork_reply(step)
            if step.answers("fork")
            else load_for_user(step, *split_invocation(text))
        )
    except Refusal as refusal:
        if refusal.code in _NO_INVOCATION:
            return {}
        error = error_of(refusal)
        return {"texts": [text, f"No skill was loaded. {error['message']}"], "error": error}
    kept = {key: value for key, value in reply.items() if key not in ("text", "isError")}
    return {"texts": [text, reply["text"]], **kept}


def _required(key: str, value: T | None) -> T:
    if value is None:
        raise InvalidParams(f"`{key}` is required for this event")
    return value


def _input_or_nothing(given: object) -> Mapping[str, object]:
    """No pattern allows a call whose input cannot be read."""
    try:
        return as_object(given)
    except InvalidParams:
        return {}
