"""The skills that a user may invoke, as prompts. Hosts show these as slash commands."""

from mcp import types

from skills_ls.index.snapshot import Skill, Snapshot
from skills_ls.mcp.consent import refusal
from skills_ls.mcp.cursors import require_no_cursor
from skills_ls.mcp.session import Session
from skills_ls.service import activation
from skills_ls.text.escape import printable
from skills_ls.text.words import collapse


def prompts_of(snapshot: Snapshot) -> list[types.Prompt]:
    active = (skill for skill in snapshot.skills if skill.status == "active")
    invocable = (skill for skill in active if skill.summary.user_invocable)
    return [_prompt(skill) for skill in sorted(invocable, key=lambda skill: skill.name)]


async def list_prompts(
    session: Session, _: object, params: types.PaginatedRequestParams | None
) -> types.ListPromptsResult:
    require_no_cursor(params)
    return types.ListPromptsResult(prompts=await session.run(lambda ws: prompts_of(ws.snapshot)))


async def get_prompt(
    session: Session, _: object, params: types.GetPromptRequestParams
) -> types.GetPromptResult:
    arguments = (params.arguments or {}).get("arguments")
    answer = await session.run(activation.Activate(params.name, arguments, invoked_by="user").run)
    if not answer["success"]:
        raise refusal(answer["error"])
    session.note_prompt(answer["commandName"], answer["source"])
    content = types.TextContent(text=answer["content"])
    return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=content)])


def _prompt(skill: Skill) -> types.Prompt:
    hint = printable(collapse(skill.summary.argument_hint or "The skill's arguments, if any."))
    return types.Prompt(
        name=skill.name,
        description=printable(collapse(skill.summary.description or "")),
        arguments=[types.PromptArgument(name="arguments", description=hint, required=False)],
    )
