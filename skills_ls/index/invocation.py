"""Who may invoke a skill. A restriction with a slip in it still restricts."""

import re
from functools import lru_cache
from typing import NamedTuple

from skills_ls.syntax.frontmatter import Frontmatter
from skills_ls.text.words import nearest

# For each field: the value that restricts, and a line that says so without being an entry, as
# when it is indented or its colon lacks the space.
_RESTRICTING = {
    "disable-model-invocation": (True, r"(?im)^[ \t]*+disable.?model.?invocation\W*(true|yes)\b"),
    "user-invocable": (False, r"(?im)^[ \t]*+user.?invocable\W*(false|no)\b"),
}


class Invocation(NamedTuple):
    by_model: bool = True
    by_user: bool = True
    slip: str | None = None
    """A sentence on the field that was taken to restrict because it could not be read."""


def invocation_of(frontmatter: Frontmatter | None) -> Invocation:
    if frontmatter is None:
        return Invocation()
    allowed, slip = [], None
    for field, (restricting, _) in _RESTRICTING.items():
        value = frontmatter.flag(field)
        if value is None and _has_slip(frontmatter, field):
            value = restricting
            slip = f"Its `{field}` has a slip in it, and so is taken as {str(value).lower()}."
        allowed.append(value != restricting)
    return Invocation(by_model=allowed[0], by_user=allowed[1], slip=slip)


def _has_slip(frontmatter: Frontmatter, field: str) -> bool:
    restricting, loose_line = _RESTRICTING[field]
    for entry in frontmatter.entries:
        if _field_meant(entry.name) == field:
            return frontmatter.flag(entry.name) in (restricting, None)
    content = frontmatter.fences.content.of(frontmatter.source)
    return "invoca" in content.lower() and bool(re.search(loose_line, content))


@lru_cache(maxsize=1024)
def _field_meant(key: str) -> str | None:
    bare = re.sub("[^a-z]", "", key.lower())
    # `model-invocation` and `enable-model-invocation` look alike, and mean the opposite.
    if bare.startswith(("model", "enable", "allow")):
        return None
    fields = {field.replace("-", ""): field for field in _RESTRICTING}
    near = nearest(bare, fields, limit=1, cutoff=0.85)
    return fields[near[0]] if near else None
