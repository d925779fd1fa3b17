"""A conversation's state, held for a Python host, whose callbacks answer what it needs."""

import asyncio
import inspect
import threading
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, Self, TypedDict, TypeVar, cast

from skills_ls.operations.conversation.request import Converse
from skills_ls.operations.request import Path
from skills_ls.operations.results import AuthorizeResult, ConversationResult, Needs, Reply
from skills_ls.runtime.catalog import Format
from skills_ls.runtime.tool import CatalogIn, Provider

Run = Callable[[Converse], ConversationResult]
Chat = TypeVar("Chat")

_CALLBACKS = {
    "approval": "confirm",
    "shell": "run_shell",
    "fork": "run_fork",
    "script": "run_script",
}


@dataclass(frozen=True)
class Fork(Generic[Chat]):
    """A skill to run in a subagent: a new list of messages that starts with `prompt`."""

    prompt: str
    agent: str
    model: str | None
    effort: str | None
    chat: Chat
    """The subagent's own conversation, with the same callbacks."""


@dataclass(frozen=True)
class Script:
    """A skill's script that may run. Give `command` to `subprocess.run`, and never to a shell."""

    command: list[str]
    path: str
    arguments: list[str]
    cwd: str


class Options(TypedDict, total=False):
    provider: Provider
    confirm: Callable[[str], Any] | None
    """Shows the user a question, and returns whether they said yes."""
    run_shell: Callable[[str], Any] | None
    """Runs one of a skill's directives, and returns its output."""
    run_fork: Callable[[Fork[Any]], Any] | None
    """Returns the subagent's final text."""
    run_script: Callable[[Script], Any] | None
    """Returns the script's output."""
    state: Mapping[str, object] | None
    files: Sequence[Path] | None
    tool_names: Mapping[str, str]
    budget: int
    catalog_in: CatalogIn
    format: Format
    folder: Path


class _Holder:
    """What the two kinds share: all but the waiting."""

    def __init__(self, run: Run, options: Options) -> None:
        given: dict[str, Any] = dict(options)
        self._callbacks = {name: given.pop(name, None) for name in _CALLBACKS.values()}
        self._run = run
        self.state: dict[str, object] = {}
        """Save it with the messages, and never show it to the model."""
        self.tools: list[dict[str, Any]] = []
        """They stay the same until `compacted` or `renew_tools`."""
        self.system: str | None = None
        """The catalog, with `catalog_in="system"`."""
        self.tools_changed = False
        """Whether `renew_tools` would give others, as of the last `user_turn`."""
        self.model: str | None = None
        """What a skill of this turn asks for, as is `effort`."""
        self.effort: str | None = None
        can = [kind for kind, name in _CALLBACKS.items() if self._callbacks[name]]
        start = Converse("start", can=can, **given)
        self._handled = self._keep(start, run(start))["handles"]

    def handles(self, tool: str) -> bool:
        """Whether a call of this tool goes to `call`. Any other goes to `authorize`."""
        return tool in self._handled

    def _send(self, event: Converse) -> ConversationResult:
        return self._keep(event, self._run(replace(event, state=self.state)))

    def _keep(self, event: Converse, result: ConversationResult) -> ConversationResult:
        self.state = result["state"]
        if "tools" in result:
            self.tools, self.system = result["tools"], result.get("system")
        if "tools" in result or event.event == "user":
            self.tools_changed = result.get("toolsChanged", False)
        if event.event == "user":
            self.model = self.effort = None
        self.model, self.effort = result.get("model", self.model), result.get("effort", self.effort)
        return result

    def _ruling(self, tool: str, given: object) -> AuthorizeResult:
        """It changes no state, so a callback may ask for one."""
        result = self._run(Converse("authorize", state=self.state, tool=tool, input=given))
        return {"decision": result["decision"], "rule": result["rule"]}

    def _fork(self, needs: Needs) -> Fork[Self]:
        options = cast("Options", {**self._callbacks, "state": needs["state"]})
        chat = type(self)(self._run, options)
        return Fork(needs["prompt"], needs["agent"], needs["model"], needs["effort"], chat)


class Conversation(_Holder):
    """What a callback raises passes through, and the skill that it was for is not loaded."""

    def __init__(self, run: Run, options: Options) -> None:
        super().__init__(run, options)
        self._one_at_a_time = threading.RLock()

    def user_turn(self, text: str, files: Sequence[Path] | None = None) -> list[str]:
        """The texts to send as the user's message. It ends the grants of the turn before."""
        return self._handle(Converse("user", text=text, files=files))["texts"]

    def call(self, tool: str, input: object = None) -> Reply:
        return _as_reply(self._handle(Converse("call", tool=tool, input=input)))

    def authorize(self, tool: str, input: object = None) -> AuthorizeResult:
        return self._ruling(tool, input)

    def compacted(self, budget: int | None = None) -> str | None:
        """The text to put after the summary. It renews the tools too."""
        return self._handle(Converse("compacted", budget=budget))["carry"]

    def renew_tools(self) -> None:
        self._handle(Converse("start"))

    def _handle(self, event: Converse) -> ConversationResult:
        with self._one_at_a_time:
            result = self._send(event)
            while needs := result.get("needs"):
                result = self._send(self._answered(event, needs))
            return result

    def _answered(self, event: Converse, needs: Needs) -> Converse:
        def ask(about: object, kind: type) -> object:
            return _checked(self._callbacks[_CALLBACKS[needs["kind"]]](about), kind)

        match needs["kind"]:
            case "approval":
                return replace(event, answer=ask(needs["prompt"], bool))
            case "shell":
                return replace(event, answer={each: ask(each, str) for each in needs["commands"]})
            case "fork":
                fork = self._fork(needs)
                answer = ask(fork, str)
                return replace(event, answer=answer, fork_state=fork.chat.state)
            case "script":
                return replace(event, answer=ask(_script(needs), str))


class AsyncConversation(_Holder):
    """As `Conversation`. It reads the disk in a thread, and a callback need not be a coroutine."""

    def __init__(self, run: Run, options: Options) -> None:
        super().__init__(run, options)
        self._one_at_a_time = asyncio.Lock()

    def __await__(self) -> Generator[Any, None, Self]:
        """`await skills.async_conversation(…)` works too, as with other asynchronous clients."""

        async def itself() -> Self:
            return self

        return itself().__await__()

    async def user_turn(self, text: str, files: Sequence[Path] | None = None) -> list[str]:
        return (await self._handle(Converse("user", text=text, files=files)))["texts"]

    async def call(self, tool: str, input: object = None) -> Reply:
        return _as_reply(await self._handle(Converse("call", tool=tool, input=input)))

    async def authorize(self, tool: str, input: object = None) -> AuthorizeResult:
        return await asyncio.to_thread(self._ruling, tool, input)

    async def compacted(self, budget: int | None = None) -> str | None:
        return (await self._handle(Converse("compacted", budget=budget)))["carry"]

    async def renew_tools(self) -> None:
        await self._handle(Converse("start"))

    async def _handle(self, event: Converse) -> ConversationResult:
        async with self._one_at_a_time:
            result = await self._send_in_thread(event)
            while needs := result.get("needs"):
                result = await self._send_in_thread(await self._answered(event, needs))
            return result

    async def _send_in_thread(self, event: Converse) -> ConversationResult:
        """Only the loop keeps a result, so an event that is cancelled grants nothing later."""
        result = await asyncio.to_thread(self._run, replace(event, state=self.state))
        return self._keep(event, result)

    async def _answered(self, event: Converse, needs: Needs) -> Converse:
        async def ask(about: object, kind: type) -> object:
            answer = self._callbacks[_CALLBACKS[needs["kind"]]](about)
            return _checked(await answer if inspect.isawaitable(answer) else answer, kind)

        match needs["kind"]:
            case "approval":
                return replace(event, answer=await ask(needs["prompt"], bool))
            case "shell":
                outputs = {command: await ask(command, str) for command in needs["commands"]}
                return replace(event, answer=outputs)
            case "fork":
                fork = await asyncio.to_thread(self._fork, needs)
                answer = await ask(fork, str)
                return replace(event, answer=answer, fork_state=fork.chat.state)
            case "script":
                return replace(event, answer=await ask(_script(needs), str))


def _checked(answer: object, kind: type) -> object:
    """A forgotten `await`, or the word "no", must not count as a yes."""
    if not isinstance(answer, kind):
        raise TypeError(f"the callback must return a {kind.__name__}, not {type(answer).__name__}")
    return answer


def _script(needs: Needs) -> Script:
    return Script(needs["command"], needs["path"], needs["arguments"], needs["cwd"])


def _as_reply(result: ConversationResult) -> Reply:
    return cast("Reply", {key: value for key, value in result.items() if key != "state"})
