"""The skills that a user may invoke, as prompts. Hosts show these as slash commands."""

from mcp import types
from mcp.server import ServerRequestContext

from skills_ls.index.snapshot import Skill, Snapshot
from skills_ls.mcp.consent import refusal
from skills_ls.mcp.cursors import require_no_cursor
from skills_ls.mcp.hosts import Habits, habits_of
from skills_ls.mcp.session import Session
from skills_ls.operations import activation
from skills_ls.text.escape import printable
from skills_ls.text.words import collapse

# For a host that gives each argument one word, and drops the words that are left over.
_FURTHER_WORDS = [str(number) for number in range(2, 41)]


def prompts_of(snapshot: Snapshot, habits: Habits | None = None) -> list[types.Prompt]:
    active = (skill for skill in snapshot.skills if skill.status == "active")
    invocable = (skill for skill in active if skill.summary.user_invocable)
    return [
        _prompt(skill, habits or Habits())
        for skill in sorted(invocable, key=lambda skill: skill.name)
    ]


async def list_prompts(
    session: Session, context: ServerRequestContext, params: types.PaginatedRequestParams | None
) -> types.ListPromptsResult:
    require_no_cursor(params)
    habits = habits_of(context)
    listed = await session.run(lambda workspace: prompts_of(workspace.snapshot, habits))
    return types.ListPromptsResult(prompts=listed)


async def get_prompt(
    session: Session, _: object, params: types.GetPromptRequestParams
) -> types.GetPromptResult:
    given = params.arguments or {}
    arguments = " ".join(given[key] for key in ("arguments", *_FURTHER_WORDS) if given.get(key))
    answer = await session.run(activation.Activate(params.name, arguments, invoked_by="user").run)
    if not answer["success"]:
        raise refusal(answer["error"])
    session.note_prompt(answer["commandName"], answer["source"])
    content = types.TextContent(text=answer["content"])
    return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=content)])


def _prompt(skill: Skill, habits: Habits) -> types.Prompt:
    hint = printable(collapse(skill.summary.argument_hint or "The skill's arguments, if any."))
    is_required = habits.fills == "required arguments"  # such a host passes "" for no words
    arguments = [types.PromptArgument(name="arguments", description=hint, required=is_required)]
    if habits.fills == "one word each":
        arguments += [types.PromptArgument(name=name) for name in _FURTHER_WORDS]
    return types.Prompt(
        name=skill.name,
        description=printable(collapse(skill.summary.description or "")),
        arguments=arguments,
    )
