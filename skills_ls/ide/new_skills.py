"""What stands in the way of a new skill, so that an editor can say so while its name is typed."""

from skills_ls.index.snapshot import Snapshot
from skills_ls.spec.limits import DESCRIPTION_LENGTH, NEVER_ENTERED
from skills_ls.spec.names import NAME_RULE, is_valid_name, slug


def refusal(name: str, description: str) -> str | None:
    if not name:
        return f"a skill needs a name: {NAME_RULE}"
    if not is_valid_name(name):
        example = f", as in `{slug(name)}`" if is_valid_name(slug(name)) else ""
        return f"`{name}` cannot be a skill's name: {NAME_RULE}{example}"
    if name in NEVER_ENTERED:
        return f"`{name}` cannot be a skill's name: such folders hold dependencies"
    if len(description) > DESCRIPTION_LENGTH:
        return f"the description is longer than {DESCRIPTION_LENGTH:,} characters"
    return None


def clash(snapshot: Snapshot, name: str, folder: str | None) -> str | None:
    """With a skill of that workspace folder or, without one, of the user's home."""
    for skill in (*snapshot.named(name), *snapshot.in_folder_named(name)):
        for root in (placement.root for placement in skill.placements):
            is_own = root.scope in ("project", "user") and root.kind == "skill"
            if is_own and root.folder == folder and not root.level:
                return f"`{name}` already exists in {root.label}"
    return None
