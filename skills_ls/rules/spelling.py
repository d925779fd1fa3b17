"""Finds the keys in frontmatter that were meant for a known field."""

import re
from collections.abc import Collection, Iterator

from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.entries import parsed
from skills_ls.spec.fields import FIELDS, SWITCHES
from skills_ls.syntax.field_names import field_meant
from skills_ls.syntax.nodes import Entry

_RUN_ON = re.compile(r"(?P<field>[\w-]++)(?P<sign>:|\s*+[=\uff1a]\s*+| ++)(?=\S)")


def misspelt_keys(skill: CheckedSkill) -> Iterator[tuple[Entry, str]]:
    """Each top-level entry whose key was meant for a field that is not there, with that field."""
    if not (frontmatter := parsed(skill)):
        return
    taken = None
    for entry in frontmatter.entries:
        if entry.name in skill.fields:
            continue
        # A key that is taken for a switch restricts the skill, whatever `knownFields` says.
        if entry.name in skill.settings.known_fields and field_meant(entry.name) not in SWITCHES:
            continue
        run_on = run_on_field(entry.name, skill.fields)
        if field := run_on["field"] if run_on else field_meant(entry.name, tuple(skill.fields)):
            taken = taken or {other.name for other in frontmatter.entries}
            if field not in taken:
                taken.add(field)
                yield entry, field


def run_on_field(key: str, fields: Collection[str] = FIELDS) -> re.Match[str] | None:
    """The field that `key` starts with: in `description:Use when: x`, YAML's key ends at "when"."""
    found = _RUN_ON.match(key)
    is_field = found and found["field"] in fields
    return found if is_field and not field_meant(key, tuple(fields)) else None


def is_misspelt(skill: CheckedSkill, field: str) -> bool:
    return any(meant == field for _, meant in misspelt_keys(skill))
