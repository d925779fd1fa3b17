"""The text that takes skills through a compaction. No message has a part in it."""

import json
from collections.abc import Collection, Mapping, Sequence
from typing import Literal, NamedTuple

from skills_ls.runtime.payload import Payload
from skills_ls.text.escape import xml_attribute, xml_text

CARRY_BUDGET = 60_000

Fate = Literal["loadable", "changed", "gone"]

_OPENING = (
    "These skills were loaded earlier in this conversation. Their instructions still apply, but "
    "they are no new requests: the summary says what is done and what is left."
)
_NAMED: Mapping[Fate, str] = {
    "loadable": "Not repeated here, so load one with activate_skill before you rely on it",
    "changed": "Changed since, so load one with activate_skill before you rely on it",
    "gone": "No longer available to you, so do not rely on them",
}


class Carried(NamedTuple):
    name: str
    payload: Payload | None = None
    """With its placeholders left in. None for a skill that is only to be named."""
    arguments: str = ""
    fate: Fate = "loadable"


class Carry(NamedTuple):
    text: str | None
    whole: Collection[str]
    """The names of the skills that it holds. It only names the others."""


def build_carry(skills: Sequence[Carried], budget: int) -> Carry:
    """`skills` come newest first. Every one is at least named, however small the budget."""
    whole: list[str] = []
    for name, payload, _, _ in skills:
        if payload and (not budget or len(_text(skills, [*whole, name])) <= budget):
            whole.append(name)
    return Carry(_text(skills, whole) if skills else None, whole)


def as_past(payload: Payload, arguments: str) -> str:
    """The skill, in a form that does not order a finished job again."""
    notes = [payload.wrapper]
    if arguments:
        quoted = xml_text(json.dumps(arguments, ensure_ascii=False))
        notes.append(f"It was invoked in the past with the arguments {quoted}. Do not redo that.")
    if payload.shell_commands:
        notes.append("Its commands, such as !`this`, were not run again.")
    return "\n".join(notes)


def _text(skills: Sequence[Carried], whole: Collection[str]) -> str:
    parts = [_OPENING]
    parts += (as_past(s.payload, s.arguments) for s in skills if s.payload and s.name in whole)
    for fate, words in _NAMED.items():
        names = [skill.name for skill in skills if skill.fate == fate and skill.name not in whole]
        if names:
            parts.append(f"{words}: " + ", ".join(f'"{xml_attribute(n)}"' for n in names) + ".")
    return "\n\n".join(parts)
