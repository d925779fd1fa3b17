"""Zed."""

import re
from collections.abc import Iterator

from skills_ls.assistants import reasons
from skills_ls.assistants.model import DroppedError, Reason
from skills_ls.assistants.parsers.libyaml import serde_yaml
from skills_ls.assistants.parsers.serde import struct_faults
from skills_ls.assistants.parsers.tree import Scalar, Table
from skills_ls.assistants.profile import Loaded, Profile, Search
from skills_ls.assistants.skill_file import SkillFile

_OPENING = re.compile(r"\s*+---(?=\s)")
_CLOSING = re.compile(r"\n(?:---|\.\.\.)(?=\s|\Z)")
_EXACT_CLOSING = re.compile(r"\n---(?:\r?\n|\Z)")
_NAME = re.compile(r"[a-z0-9-]++")
_SWITCH = "disable-model-invocation"
_FILE_BYTES = 100 << 10
_DESCRIPTION_BYTES = 1024


def _load(file: SkillFile) -> Loaded:
    if file.text.startswith("\ufeff"):
        raise DroppedError(reasons.NO_FRONTMATTER._replace(certain=False))
    # It wants an exact fence somewhere, yet reads only the first YAML document above that.
    file.between(_OPENING, _EXACT_CLOSING)
    fields = file.fields(serde_yaml, file.between(_OPENING, _CLOSING))
    name, description = (
        value.text if isinstance(value := fields.get(key), Scalar) else ""
        for key in ("name", "description")
    )
    reasons.drop_for(
        reasons.too_large(file.text, _FILE_BYTES, "100 KiB"),
        *struct_faults(fields, ("name", "description"), (_SWITCH,)),
        *_faults(fields, name, description),
    )
    if len(description.encode()) <= _DESCRIPTION_BYTES:
        return Loaded(name, description, fields)
    message = "`description` is over 1,024 bytes, for which some releases drop a skill"
    in_bytes = reasons.differs("unknown", message, "Shorten it to 1,024 bytes.", "description")
    too_long = reasons.too_long("description", description, _DESCRIPTION_BYTES) or in_bytes
    return Loaded(name, description, fields, (reasons.undocumented(too_long),))


def _faults(fields: Table, name: str, description: str) -> Iterator[Reason | None]:
    for key, text in ("name", name), ("description", description):
        if not text and not reasons.unless_scalar(fields, key):
            yield reasons.missing(key)
    yield reasons.too_long("name", name, 64)
    if name and not _NAME.fullmatch(name):
        yield reasons.bad_name("holds more than a-z, 0-9 and hyphens")
    if fault := reasons.unless_boolean(fields, _SWITCH):
        yield fault._replace(certain=False)


PROFILE = Profile(
    id="zed",
    title="Zed",
    rank=90,
    version="007ed5c",
    evidence="documented",
    warns_unless_named=True,
    sources=("zed-industries/zed, `crates/agent_skills/agent_skills.rs` at 007ed5c",),
    summary=(
        "Reads the frontmatter with serde_yaml_ng and repairs nothing; blank lines may come "
        "first. It needs a description, and a name of at most 64 of a-z, 0-9 and hyphens. It "
        "drops a file of over 100 KiB. Its releases differ on a description of over 1,024 bytes, "
        "which 342 Korean syllables exceed. Project skills need a trusted worktree."
    ),
    load=_load,
    search=Search(
        project=(".agents/skills",),
        user=(".agents/skills",),
        depth=1,
        root_file=False,
        clash="project",
    ),
    bad_bytes="dropped",
    utf_16="dropped",
    fields=frozenset({"name", "description", _SWITCH}),
    ignores_others=True,
)
