"""Asks a model once, through its provider's own SDK, and reads which skill it calls."""

import asyncio
import json
import os
from collections.abc import Awaitable, Callable
from importlib import import_module
from typing import Any, Literal, NamedTuple

Api = Literal["anthropic", "openai", "openai-responses"]
"""`openai` is Chat Completions, which other servers offer too."""

_SYSTEM = "You are an assistant that helps the user with their work."
_RETRIES = 4
# Thinking counts against the room. More is given only where that ran out, as a reply in words
# would fill it too, at the user's cost.
_REPLY_TOKENS, _TIMES_THE_ROOM = 2048, (1, 8)


class ModelError(Exception):
    """The request got no answer."""

    def __init__(self, message: str, concerns_all: bool = False) -> None:
        super().__init__(message)
        self.concerns_all = concerns_all
        """No other request would fare better, as with a wrong key or address."""


class ReplyError(ModelError):
    """The server is well, but this reply says nothing of the skill."""


class Reply(NamedTuple):
    skills: tuple[str, ...]
    """Those that it called, in order."""
    is_malformed: bool
    """It called a tool, but named no skill."""


class Model(NamedTuple):
    ask: Callable[[str, dict[str, Any]], Awaitable[Reply]]
    """Takes the user's request and the activation tool. Raises ModelError."""
    close: Callable[[], Awaitable[None]]
    address: str


_Calls = list[tuple[str, object]]
"""Each tool's name, and its input."""


class _Turn(NamedTuple):
    calls: _Calls
    has_text: bool
    was_cut: bool
    was_refused: bool


def connect(api: Api, name: str, base_url: str | None, seconds: float) -> Model:
    """A request may take `seconds`, with its retries.

    Raises ImportError without the SDK, and ModelError without a key.
    """
    provider = api.partition("-")[0]
    sdk: Any = import_module(provider)
    # The SDK's own timeout would start again with each retry.
    options: dict[str, Any] = {"max_retries": _RETRIES, "timeout": None}
    if base_url:
        options["base_url"] = base_url
    variable = f"{provider.upper()}_API_KEY"
    if not (os.environ.get(variable) or os.environ.get(f"{provider.upper()}_AUTH_TOKEN")):
        if not (base_url or os.environ.get(f"{provider.upper()}_BASE_URL")):
            raise ModelError(f"set {variable}, or give --base-url for a local server")
        options["api_key"] = "none"  # a local server needs none, but the SDKs do
    client = (sdk.AsyncAnthropic if provider == "anthropic" else sdk.AsyncOpenAI)(**options)
    has_answered = False

    async def send(query: str, tool: dict[str, Any], times: int) -> _Turn:
        nonlocal has_answered
        try:
            async with asyncio.timeout(seconds * times):
                turn = await _SENDERS[api](client, name, query, tool, _REPLY_TOKENS * times)
        except TimeoutError as error:
            message = f"No reply came within {seconds * times:g} s; --timeout allows longer."
            raise ModelError(message, concerns_all=not has_answered) from error
        except sdk.APIStatusError as error:
            raise ModelError(error.message, error.status_code in (401, 403, 404)) from error
        except sdk.APIConnectionError as error:
            raise ModelError(error.message, concerns_all=True) from error
        except (sdk.APIError, AttributeError, LookupError, TypeError, ValueError) as error:
            raise ModelError("The reply is not that of a model; is the address right?") from error
        has_answered = True
        return turn

    async def ask(query: str, tool: dict[str, Any]) -> Reply:
        for times in _TIMES_THE_ROOM:
            turn = await send(query, tool, times)
            reply = _reply(turn.calls)
            if turn.was_refused and not reply.skills:
                raise ReplyError("The model refused the request, or its reply was filtered.")
            if reply.skills or not turn.was_cut or (turn.has_text and not turn.calls):
                return reply
        raise ReplyError("The reply was cut off before it said anything whole.")

    return Model(ask, client.close, str(client.base_url.copy_with(username=None, password=None)))


async def _ask_anthropic(
    client: Any, name: str, query: str, tool: dict[str, Any], tokens: int
) -> _Turn:
    message = await client.messages.create(
        model=name,
        max_tokens=tokens,
        system=_SYSTEM,
        tools=[{**tool, "cache_control": {"type": "ephemeral"}}],
        messages=[{"role": "user", "content": query}],
    )
    return _Turn(
        calls=[(block.name, block.input) for block in message.content if block.type == "tool_use"],
        has_text=any(block.type == "text" for block in message.content),
        was_cut=message.stop_reason == "max_tokens",
        was_refused=message.stop_reason == "refusal",
    )


async def _ask_chat_completions(
    client: Any, name: str, query: str, tool: dict[str, Any], tokens: int
) -> _Turn:
    completion = await client.chat.completions.create(
        model=name,
        max_completion_tokens=tokens,
        tools=[tool],
        messages=[{"role": "system", "content": _SYSTEM}, {"role": "user", "content": query}],
    )
    choice = completion.choices[0]
    functions = (call.function for call in choice.message.tool_calls or ())
    return _Turn(
        calls=[(function.name, _decoded(function.arguments)) for function in functions],
        has_text=bool(choice.message.content),
        was_cut=choice.finish_reason == "length",
        was_refused=choice.finish_reason == "content_filter" or bool(choice.message.refusal),
    )


async def _ask_responses(
    client: Any, name: str, query: str, tool: dict[str, Any], tokens: int
) -> _Turn:
    response = await client.responses.create(
        model=name,
        max_output_tokens=tokens,
        instructions=_SYSTEM,
        tools=[tool],
        input=query,
        store=False,
    )
    if response.error:
        raise ModelError(response.error.message)
    functions = (item for item in response.output if item.type == "function_call")
    messages = (item for item in response.output if item.type == "message")
    parts = {part.type for message in messages for part in message.content}
    why_incomplete = response.incomplete_details and response.incomplete_details.reason
    return _Turn(
        calls=[(function.name, _decoded(function.arguments)) for function in functions],
        has_text="output_text" in parts,
        was_cut=response.status == "incomplete",
        was_refused=why_incomplete == "content_filter" or "refusal" in parts,
    )


_SENDERS = {
    "anthropic": _ask_anthropic,
    "openai": _ask_chat_completions,
    "openai-responses": _ask_responses,
}


def _decoded(arguments: object) -> object:
    try:
        return json.loads(arguments) if isinstance(arguments, str) else arguments
    except ValueError:
        return None


def _reply(calls: _Calls) -> Reply:
    skills = []
    for call in calls:
        match call:
            case "activate_skill", {"name": str(name)}:
                skills.append(name.strip().removeprefix("/"))
    return Reply(tuple(skills), is_malformed=bool(calls) and not skills)
