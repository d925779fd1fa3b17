"""Asks a model once, through its provider's own SDK, and reads which skill it calls."""

import json
import os
from collections.abc import Awaitable, Callable
from importlib import import_module
from typing import Any, Literal, NamedTuple

Provider = Literal["anthropic", "openai"]

_SYSTEM = "You are an assistant that helps the user with their work."
_RETRIES = 4
_SECONDS = 300
_REPLY_TOKENS = 1024


class ModelError(Exception):
    """The request got no answer."""

    def __init__(self, message: str, concerns_all: bool = False) -> None:
        super().__init__(message)
        self.concerns_all = concerns_all
        """No other request would fare better, as with a wrong key or address."""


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


def connect(provider: Provider, name: str, base_url: str | None) -> Model:
    """Raises ImportError without the SDK, and ModelError without a key."""
    sdk: Any = import_module(provider)
    options: dict[str, Any] = {"max_retries": _RETRIES, "timeout": _SECONDS}
    if base_url:
        options["base_url"] = base_url
    variable = f"{provider.upper()}_API_KEY"
    if not (os.environ.get(variable) or os.environ.get(f"{provider.upper()}_AUTH_TOKEN")):
        if not (base_url or os.environ.get(f"{provider.upper()}_BASE_URL")):
            raise ModelError(f"set {variable}, or give --base-url for a local server")
        options["api_key"] = "none"  # a local server needs none, but the SDKs do
    client = (sdk.AsyncAnthropic if provider == "anthropic" else sdk.AsyncOpenAI)(**options)
    send = _ask_anthropic if provider == "anthropic" else _ask_openai

    async def ask(query: str, tool: dict[str, Any]) -> Reply:
        try:
            calls, was_cut = await send(client, name, query, tool)
        except sdk.APIStatusError as error:
            raise ModelError(error.message, error.status_code in (401, 403, 404)) from error
        except sdk.APIConnectionError as error:
            raise ModelError(error.message, not isinstance(error, sdk.APITimeoutError)) from error
        except (sdk.APIError, AttributeError, LookupError, TypeError, ValueError) as error:
            raise ModelError("The reply is not that of a model; is the address right?") from error
        reply = _reply(calls)
        if was_cut and not reply.skills:
            raise ModelError("The reply was cut off before it said anything whole.")
        return reply

    return Model(ask, client.close, str(client.base_url.copy_with(username=None, password=None)))


_Calls = list[tuple[str, object]]
"""Each tool's name, and its input."""


async def _ask_anthropic(
    client: Any, name: str, query: str, tool: dict[str, Any]
) -> tuple[_Calls, bool]:
    message = await client.messages.create(
        model=name,
        max_tokens=_REPLY_TOKENS,
        system=_SYSTEM,
        tools=[{**tool, "cache_control": {"type": "ephemeral"}}],
        messages=[{"role": "user", "content": query}],
    )
    calls = [(block.name, block.input) for block in message.content if block.type == "tool_use"]
    has_text = any(block.type == "text" for block in message.content)
    return calls, message.stop_reason == "max_tokens" and (bool(calls) or not has_text)


async def _ask_openai(
    client: Any, name: str, query: str, tool: dict[str, Any]
) -> tuple[_Calls, bool]:
    completion = await client.chat.completions.create(
        model=name,
        max_completion_tokens=4 * _REPLY_TOKENS,  # reasoning counts against it
        tools=[tool],
        messages=[{"role": "system", "content": _SYSTEM}, {"role": "user", "content": query}],
    )
    choice = completion.choices[0]
    functions = (call.function for call in choice.message.tool_calls or ())
    calls = [(function.name, _decoded(function.arguments)) for function in functions]
    return calls, choice.finish_reason == "length" and (bool(calls) or not choice.message.content)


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
