"""Reads an assistant's own settings, to tell whether they switch a skill off."""

import json
import os
from functools import lru_cache

from skills_ls.assistants import Cause, Profile, Reason
from skills_ls.assistants.switches import Switched
from skills_ls.index.checked import CheckedSkill
from skills_ls.spec.limits import SKILL_FILE


def switched_off(
    checked: CheckedSkill, profile: Profile, renamed: str | None = None
) -> Reason | None:
    """With `renamed`, as if the skill and its folder had that name."""
    if (switch := profile.switch) is None:
        return None
    lookups, placement = checked.lookups, checked.placement
    project = lookups.workspace_folder(placement.directory) or lookups.workspace_folder(None)
    files = {f"~/{label}": lookups.user_path(label) for label in switch.user_files}
    for label in switch.project_files if project else ():
        files[label] = os.path.join(project or "", os.path.normpath(label))
    skill = Switched(checked.name, placement.folder_name, checked.identity)
    if renamed:
        moved = os.path.join(os.path.dirname(placement.directory), renamed, SKILL_FILE)
        skill = Switched(renamed, renamed, moved)
    for label, path in reversed(files.items()):
        text = lookups.text(path) if path and lookups.exists(path) else None
        is_off = switch.is_off(_content(text, label.endswith(".toml")), skill) if text else None
        if is_off is not None:
            remedy = f"Switch it on in `{label}`."
            return (
                Reason(Cause.SWITCHED_OFF, "dropped", f"`{label}` switches it off", remedy)
                if is_off
                else None
            )
    return None


@lru_cache(maxsize=16)
def _content(text: str, is_toml: bool) -> object:
    """Cached, as each skill asks. A file that cannot be parsed says nothing."""
    import tomllib  # slow to import

    try:
        return tomllib.loads(text) if is_toml else json.loads(text)
    except (ValueError, RecursionError):
        return None
