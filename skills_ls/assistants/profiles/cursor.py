"""Cursor. It is closed source, and its manual does not say what happens to a faulty skill."""

import re

from skills_ls.assistants import reasons
from skills_ls.assistants.model import DroppedError
from skills_ls.assistants.parsers.libyaml import valid_yaml
from skills_ls.assistants.parsers.schemas import CORE
from skills_ls.assistants.parsers.tree import Table
from skills_ls.assistants.profile import Loaded, PluginReading, Profile, Search
from skills_ls.assistants.skill_file import SkillFile

_OPENING = re.compile(r"---\r?\n")
_CLOSING = re.compile(r"\r?\n---(?:\r?\n|\Z)")
_NAME = re.compile(r"[a-z0-9-]++")
_FORMATS = ("cursor-plugin", "portable-plugin", "cursor-marketplace")
_ROOTS = (".agents/skills", ".cursor/skills", ".claude/skills", ".codex/skills")


def _load(file: SkillFile) -> Loaded:
    try:
        fields = file.fields(valid_yaml, file.between(_OPENING, _CLOSING))
    except DroppedError as error:
        unread = tuple(reasons.undocumented(r)._replace(key=None) for r in error.reasons)
        return Loaded(None, None, Table(), unread)
    name, description = reasons.text_of(fields, "name"), reasons.text_of(fields, "description")
    faults = [
        reasons.unless_filled(fields, "name", CORE),
        reasons.unless_filled(fields, "description", CORE),
        reasons.too_long("name", name, 64),
        reasons.too_long("description", description, 1024),
    ]
    if name and not _NAME.fullmatch(name):
        faults.append(reasons.bad_name("holds more than a-z, 0-9 and hyphens"))
    if name and name != file.folder:
        faults.append(reasons.mismatch(file.folder, "unknown"))
    return Loaded(name, description, fields, tuple(map(reasons.undocumented, filter(None, faults))))


PROFILE = Profile(
    id="cursor",
    title="Cursor",
    rank=80,
    version="2026-06-28",
    evidence="documented",
    warns_unless_named=True,
    sources=("https://cursor.com/docs/skills",),
    summary=(
        "Its manual asks for a description, and a name of a-z, 0-9 and hyphens that equals the "
        "folder's. A skill that has them in valid YAML, within the specification's limits, loads. "
        "What happens to any other is unknown."
    ),
    load=_load,
    search=Search(
        project=_ROOTS,
        user=_ROOTS,
        parents=None,
        subfolders=(".agents/skills", ".cursor/skills"),
    ),
    plugins=PluginReading(formats=_FORMATS, own_formats=_FORMATS, depth=None),
    other_file_case="unknown",
    fields=frozenset({"name", "description", "paths", "disable-model-invocation", "metadata"}),
)
