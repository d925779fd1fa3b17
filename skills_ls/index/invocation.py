"""Who may invoke a skill. A restriction with a slip in it still restricts."""

from typing import NamedTuple

from skills_ls.spec.fields import SWITCHES
from skills_ls.syntax.field_names import entries_meant_for, stray_switches
from skills_ls.syntax.frontmatter import Frontmatter


class Invocation(NamedTuple):
    by_model: bool = True
    by_user: bool = True
    slip: str | None = None
    """A sentence on the field that was taken to restrict because it could not be read."""


def invocation_of(frontmatter: Frontmatter | None) -> Invocation:
    if frontmatter is None:
        return Invocation()
    allowed, slip = [], None
    for field, restricting in SWITCHES.items():
        value = frontmatter.flag(field)
        if value is None and _has_slip(frontmatter, field):
            value = restricting
            slip = f"Its `{field}` has a slip in it, and so is taken as {str(value).lower()}."
        allowed.append(value != restricting)
    return Invocation(by_model=allowed[0], by_user=allowed[1], slip=slip)


def _has_slip(frontmatter: Frontmatter, field: str) -> bool:
    if entries := entries_meant_for(frontmatter, field):
        return any(frontmatter.flag(entry.name) in (SWITCHES[field], None) for entry in entries)
    return any(stray.field == field for stray in stray_switches(frontmatter))
