"""What a completion is, and the skills' names, which are offered in several places."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from skills_ls.index.checked import CheckedFile, CheckedSkill
from skills_ls.text.edits import Edit, Span
from skills_ls.text.escape import printable
from skills_ls.text.words import shorten


class Completion(NamedTuple):
    label: str
    kind: Literal[
        "key", "value", "tool", "event", "file", "folder", "skill", "variable", "template"
    ]
    span: Span
    """The text that it replaces."""
    text: str
    detail: str = ""
    """Plain text."""
    documentation: str = ""
    """Markdown of our own."""
    snippet: str | None = None
    also: tuple[Edit, ...] = ()
    """Edits elsewhere in the file."""


def skill_items(file: CheckedFile, sign: str, typed: str, span: Span) -> Iterator[Completion]:
    seen = {file.name} if isinstance(file, CheckedSkill) else set()
    for other in file.lookups.unrecorded.skills:
        if other.name not in seen and typed.casefold() in other.name.casefold():
            seen.add(other.name)
            detail = printable(shorten(other.summary.pitch, 100))
            yield Completion(sign + other.name, "skill", span, sign + other.name, detail)
