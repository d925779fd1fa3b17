"""Finds the keys in frontmatter that were meant for a known field."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache

from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.entries import parsed
from skills_ls.spec.fields import FIELDS
from skills_ls.syntax.nodes import Entry
from skills_ls.text.slips import bare_word, meant_word

# One letter from a field, yet words that people mean.
_OTHER_WORDS = frozenset({"content", "contexts", "versions", "licenses", "licensed", "licensor"})
_RUN_ON = re.compile(r"(?P<field>[\w-]++)(?P<sign>:|\s*+[=\uff1a]\s*+| ++)(?=\S)")


def misspelt_keys(skill: CheckedSkill) -> Iterator[tuple[Entry, str]]:
    """Each top-level entry whose key was meant for a field that is not there, with that field."""
    if not (frontmatter := parsed(skill)):
        return
    taken = None
    for entry in frontmatter.entries:
        if entry.name in skill.fields or entry.name in skill.settings.known_fields:
            continue
        run_on = run_on_field(entry.name, skill.fields)
        if field := run_on["field"] if run_on else _field_meant(entry.name, tuple(skill.fields)):
            taken = taken or {other.name for other in frontmatter.entries}
            if field not in taken:
                taken.add(field)
                yield entry, field


def run_on_field(key: str, fields: Collection[str] = FIELDS) -> re.Match[str] | None:
    """The field that `key` starts with: in `description:Use when: x`, YAML's key ends at "when"."""
    found = _RUN_ON.match(key)
    is_field = found and found["field"] in fields
    return found if is_field and not _field_meant(key, tuple(fields)) else None


def is_misspelt(skill: CheckedSkill, field: str) -> bool:
    return any(meant == field for _, meant in misspelt_keys(skill))


@lru_cache(maxsize=1024)
def _field_meant(key: str, fields: tuple[str, ...]) -> str | None:
    if bare_word(key) == "allowedtools" and "tools" in fields:  # a skill's key, in an agent
        return "tools"
    field = None if key.lower() in _OTHER_WORDS else meant_word(key, fields)
    # `description_ko` and `x-description` are keys of their own.
    is_compound = (
        field and field != key.lower() and field in key.lower().replace("_", "-").split("-")
    )
    return None if is_compound else field
