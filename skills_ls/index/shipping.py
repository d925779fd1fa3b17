"""Which of a skill's files go into its archive."""

import os
import posixpath
import re
from typing import NamedTuple

from skills_ls.index.checked import CheckedSkill
from skills_ls.spec.file_names import is_sample
from skills_ls.spec.limits import NEVER_ENTERED
from skills_ls.syntax.trigger_tests import read_trigger_tests
from skills_ls.text.paths import relative

_SETTINGS = r"(?i)\.env(?:[^a-z].*|rc)?|.*\.env|settings\.local\.json|CLAUDE\.local\.md"
_SAMPLE = r"(?i)(?:.*[._-])?(?:example|sample|template)(?:\.env)?"
_CREDENTIALS = (
    r"(?i)(?:.*/)?(?:[._]netrc|\.git-credentials|\.npmrc|\.pypirc|\.pgpass|\.htpasswd"
    r"|id_(?:rsa|dsa|ecdsa|ed25519)|token\.pickle|[^/]*\.(?:p12|pfx|jks|kdbx)"
    r"|\.(?:ssh|aws|gnupg|kube)/.*|\.docker/config\.json)"
)
# A design system has a `tokens.json` too, so the content decides.
_MAYBE_CREDENTIALS = r"(?i)token|credential|secret|auth|account"
_HOLDS_CREDENTIALS = (
    r'(?i)"(?:(?:access|refresh|id)?_?token|client_?secret|private_?key|api_?key|password)"'
    r'\s*:\s*"[^"]'
)
_LEFTOVER = r".*(?:~|\.(?:tmp|swp|swo|orig|rej|bak))|#.*#"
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


def is_litter(path: str) -> bool:
    """Whether an editor or the system left the file there."""
    return bool(re.fullmatch(f"{_LEFTOVER}|{_LITTER}", posixpath.basename(path)))


def _why_left_out(skill: CheckedSkill, path: str) -> str | None:
    name, directory = posixpath.basename(path), skill.bundle.directory
    if path in skill.bundle.leaving:
        return "a link out of the skill's folder"
    # A link is packed as the file that it leads to.
    real = relative(skill.lookups.real_path(os.path.join(directory, path)), directory)
    for each in (path, real):
        if why := _why_private(skill, each):
            return why
    if re.fullmatch(_LEFTOVER, name):
        return "a backup or a temporary file"
    if re.fullmatch(_LITTER, name) or not NEVER_ENTERED.isdisjoint(real.split("/")):
        return _GENERATED
    if name.endswith(".json"):
        text = skill.lookups.text(skill.bundle.absolute(path))
        return "trigger tests" if read_trigger_tests(path, text or "") else None
    return None


def _why_private(skill: CheckedSkill, path: str) -> str | None:
    name = posixpath.basename(path)
    if re.fullmatch(_SETTINGS, name) and not re.fullmatch(_SAMPLE, name):
        return "local settings, which may hold secrets"
    if re.fullmatch(_CREDENTIALS, path):
        return "credentials"
    is_json = name.lower().endswith(".json")
    if is_json and re.search(_MAYBE_CREDENTIALS, name) and not is_sample(name):
        text = skill.lookups.text(skill.bundle.absolute(path))
        if text is None or re.search(_HOLDS_CREDENTIALS, text):
            return "credentials"
    return None
