"""When the user must be asked before a skill loads, and what to ask."""

from skills_ls.config.settings import Permission
from skills_ls.index.snapshot import Skill
from skills_ls.runtime.payload import Payload
from skills_ls.text.escape import printable
from skills_ls.text.words import count, first_few, shorten

_SHOWN = 10
_LONGEST_ITEM = 120


def needs_approval(permission: Permission, skill: Skill) -> bool:
    """For the model to load it. A user's own invocation needs none."""
    return skill.summary.has_grants if permission == "auto" else permission != "allow"


def approval_prompt(skill: Skill, payload: Payload) -> str:
    """One line of plain text."""
    question = f'Load the skill "{shorten(skill.name, 100)}" from {skill.placement.location}?'
    return printable(" ".join([question, *(f"It {grant}." for grant in _grants(payload))]))


def _grants(payload: Payload) -> list[str]:
    grants = []
    if payload.allowed_tools:
        grants.append(f"pre-approves {_listed(payload.allowed_tools)}")
    if payload.hooks:
        grants.append(f"registers hooks for {_listed(list(payload.hooks))}")
    if commands := payload.shell_commands:
        quoted = [f"`{command}`" for command in commands]
        grants.append(f"embeds {count(len(commands), 'shell command')} ({_listed(quoted)})")
    return grants


def _listed(items: list[str]) -> str:
    return first_few([shorten(item, _LONGEST_ITEM) for item in items], _SHOWN)
