"""Which field a key of the frontmatter was meant for."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from skills_ls.spec.fields import FIELDS, SWITCHES
from skills_ls.syntax.frontmatter import Frontmatter
from skills_ls.syntax.nodes import Entry
from skills_ls.text.edits import Span
from skills_ls.text.slips import bare_word, meant_word
from skills_ls.text.words import nearest

# One letter from a field, yet words that people mean.
_OTHER_WORDS = frozenset({"content", "contexts", "versions", "licenses", "licensed", "licensor"})
# `model-invocation` and `enable-model-invocation` look like a switch, and mean the opposite.
_OPPOSITES = ("model", "enable", "allow")
_SWITCH_LINES = {
    "disable-model-invocation": r"disable.?model.?invocation\W*(?:true|yes)",
    "user-invocable": r"user.?invocable\W*(?:false|no)",
}


class StraySwitch(NamedTuple):
    """A line that restricts, but is no entry: it is indented, or its colon lacks the space."""

    field: str
    span: Span


@lru_cache(maxsize=1024)
def field_meant(key: str, fields: tuple[str, ...] = tuple(FIELDS)) -> str | None:
    """The field that `key` is, or is a slip for. None for a key of the author's own."""
    if key in fields:
        return key
    if bare_word(key) == "allowedtools" and "tools" in fields:  # a skill's key, in an agent
        return "tools"
    field = None if key.lower() in _OTHER_WORDS else meant_word(key, fields)
    if field is None:
        return _switch_meant(key, fields)
    # `description_ko` and `x-description` are keys of their own.
    is_compound = field != key.lower() and field in key.lower().replace("_", "-").split("-")
    return None if is_compound else field


def entries_meant_for(frontmatter: Frontmatter | None, field: str) -> list[Entry]:
    """A skill's entries for this field, however they spell it."""
    entries = frontmatter.entries if frontmatter else ()
    return [entry for entry in entries if field_meant(entry.name) == field]


def stray_switches(frontmatter: Frontmatter) -> Iterator[StraySwitch]:
    """For the switches that have no entry."""
    text, content = frontmatter.source, frontmatter.fences.content
    if "invoca" not in content.of(text).lower():
        return
    for field, line in _SWITCH_LINES.items():
        pattern = re.compile(rf"(?i)(?<![^\r\n])[ \t]*+({line})\b")
        if (found := pattern.search(text, *content)) and not entries_meant_for(frontmatter, field):
            yield StraySwitch(field, Span(*found.span(1)))


def _switch_meant(key: str, fields: tuple[str, ...]) -> str | None:
    """A missed restriction costs most, so a looser likeness counts: `disable-invocation`."""
    letters = re.sub("[^a-z]", "", key.lower())
    if letters.startswith(_OPPOSITES):
        return None
    switches = {bare_word(field): field for field in SWITCHES if field in fields}
    near = nearest(letters, switches, limit=1, cutoff=0.85)
    return switches[near[0]] if near else None
