"""Carries out a model's request, asking the user through elicitation where it needs approval."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from mcp import MCPError, types
from mcp.server import ServerRequestContext
from mcp.types.version import HANDSHAKE_PROTOCOL_VERSIONS

from skills_ls.mcp.session import Session
from skills_ls.operations.results import CallResult, Error
from skills_ls.operations.tools import Call, error_text

_QUESTION = "approval"
# Codex, when it approves by itself, accepts any question whose form has no field.
_YES_OR_NO = {
    "type": "object",
    "properties": {"approve": {"type": "boolean", "title": "Let the model use this skill"}},
    "required": ["approve"],
}


class NotApproved(Exception):
    """The message is for the model, and quotes nothing of the skill but its name."""

    def __init__(self, name: str, why: str) -> None:
        super().__init__(f'The skill "{name}" needs the user\'s approval, {why}')
        self.name = name


async def with_consent(
    session: Session,
    context: ServerRequestContext,
    params: types.InputResponseRequestParams,
    tool: str,
    given: Mapping[str, object],
) -> CallResult | types.InputRequiredResult:
    """An approval covers the digest that was asked about, so an edit meanwhile asks again."""
    call = Call(tool, given, user_invoked=session.user_invoked())
    answer = await session.run(call.run)
    while (result := answer["result"] or {}).get("status") == "needs-approval":
        reply = await _reply(context, params, result)
        if isinstance(reply, types.InputRequiredResult):
            return reply
        if reply.action != "accept" or (reply.content or {}).get("approve") is not True:
            why = "and they did not give it. Go on without the skill."
            raise NotApproved(result["commandName"], why)
        answer = await session.run(replace(call, approved=result["digest"]).run)
    return answer


def refusal(error: Error) -> MCPError:
    return MCPError(types.INVALID_PARAMS, error_text(error), dict(error))


async def _reply(
    context: ServerRequestContext,
    params: types.InputResponseRequestParams,
    answer: Mapping[str, Any],
) -> types.ElicitResult | types.InputRequiredResult:
    name, prompt, digest = answer["commandName"], answer["prompt"], answer["digest"]
    if not _can_ask(context.session.client_capabilities):
        raise NotApproved(
            name,
            "and this client cannot ask for it, as it lacks MCP elicitation. The user can invoke "
            "the skill as a prompt, or allow it in the `permissions` setting of skills-ls.",
        )
    if context.protocol_version in HANDSHAKE_PROTOCOL_VERSIONS:
        try:
            return await context.session.elicit_form(prompt, _YES_OR_NO, context.request_id)
        except MCPError as error:
            raise NotApproved(name, f"and asking for it failed: {error}") from error
    # Later revisions have no requests from a server: the client asks, then repeats its own.
    reply = (params.input_responses or {}).get(_QUESTION)
    if params.request_state == digest and isinstance(reply, types.ElicitResult):
        return reply
    question = types.ElicitRequestFormParams(message=prompt, requested_schema=_YES_OR_NO)
    return types.InputRequiredResult(
        input_requests={_QUESTION: types.ElicitRequest(params=question)}, request_state=digest
    )


def _can_ask(capabilities: types.ClientCapabilities | None) -> bool:
    """A client that names no mode has forms."""
    modes = capabilities.elicitation if capabilities else None
    return modes is not None and (modes.form is not None or modes.url is None)
