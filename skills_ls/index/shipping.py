"""Which of a skill's files go into its archive."""

import os
import posixpath
import re
from typing import NamedTuple

from skills_ls.index.checked import CheckedSkill
from skills_ls.spec.limits import NEVER_ENTERED
from skills_ls.syntax.trigger_tests import read_trigger_tests
from skills_ls.text.paths import relative

_SETTINGS = r"\.env(?!\.(?:example|sample|template)$)(?:\..*|rc)?"
_GENERATED = "version control, a cache or dependencies"
_UNENTERED = "a link, a virtual environment or an unreadable folder"
_LITTER = r".*\.py[co]|\.DS_Store|Thumbs\.db|\.git"


class Shipment(NamedTuple):
    files: list[str]
    """From the skill's folder, without the skill file itself."""
    left_out: dict[str, str]
    """Why, by path. A folder's path ends with a slash."""


def shipment_of(skill: CheckedSkill) -> Shipment:
    bundle = skill.bundle
    shipment = Shipment([], {})
    for folder in sorted(bundle.unentered):
        is_known = posixpath.basename(folder) in NEVER_ENTERED
        shipment.left_out[f"{folder}/"] = _GENERATED if is_known else _UNENTERED
    for path in bundle.files:
        if reason := _why_left_out(skill, path):
            shipment.left_out[path] = reason
        else:
            shipment.files.append(path)
    return shipment


def _why_left_out(skill: CheckedSkill, path: str) -> str | None:
    name, directory = posixpath.basename(path), skill.bundle.directory
    if path in skill.bundle.leaving:
        return "a link out of the skill's folder"
    # A link is packed as the file that it leads to.
    real = relative(skill.lookups.real_path(os.path.join(directory, path)), directory)
    for each in {name, os.path.basename(real)}:
        if re.fullmatch(_SETTINGS, each):
            return "local settings, which may hold secrets"
    if re.fullmatch(_LITTER, name) or not NEVER_ENTERED.isdisjoint(real.split("/")):
        return _GENERATED
    if name.endswith(".json"):
        text = skill.lookups.text(skill.bundle.absolute(path))
        return "trigger tests" if read_trigger_tests(path, text or "") else None
    return None
