"""Goose."""

from skills_ls.assistants import reasons
from skills_ls.assistants.model import DroppedError
from skills_ls.assistants.parsers.libyaml import serde_yaml
from skills_ls.assistants.parsers.serde import struct_faults
from skills_ls.assistants.parsers.tree import NOTHING, Table
from skills_ls.assistants.profile import Loaded, Profile, Search
from skills_ls.assistants.skill_file import SkillFile


def _load(file: SkillFile) -> Loaded:
    start = file.text.find("---") + len("---")
    end = file.text.find("---", start)
    if end < 0:
        raise DroppedError(reasons.UNCLOSED if "---" in file.text else reasons.NO_FRONTMATTER)
    if file.text[end - 1] in "\r\n":
        return _skill(file.agreed or file.fields(serde_yaml, file.text[start:end].strip()))
    try:
        fields = file.fields(serde_yaml, file.text[start:end].strip())
        return _skill(fields)._replace(quirk=reasons.early_end(end))
    except DroppedError as error:
        raise DroppedError(
            reasons.early_end(end)._replace(effect="dropped", certain=False)
        ) from error


def _skill(fields: Table) -> Loaded:
    name = reasons.text_of(fields, "name")
    metadata = fields.get("metadata", NOTHING)
    is_mapping = isinstance(metadata, Table) or metadata == NOTHING
    reasons.drop_for(
        *struct_faults(fields, ("name", "description"), ("metadata",)),
        None if name or reasons.unless_scalar(fields, "name") else reasons.missing("name"),
        reasons.bad_name("holds `/`") if name and "/" in name else None,
        None if is_mapping else reasons.not_a_mapping("metadata")._replace(certain=False),
    )
    return Loaded(name, reasons.text_of(fields, "description") or "", fields)


PROFILE = Profile(
    id="goose",
    title="Goose",
    rank=100,
    version="02dcf06",
    evidence="documented",
    warns_unless_named=True,
    sources=(
        "aaif-goose/goose, `crates/goose/src/skills/mod.rs` at 02dcf06",
        "aaif-goose/goose, `crates/goose/src/sources.rs` at 143cfbd",
    ),
    summary=(
        "Takes the text between the first two `---` anywhere in the file, reads it with "
        "serde_yaml and repairs nothing. It needs a name without `/`; the description is optional."
    ),
    load=_load,
    search=Search(
        project=(".agents/skills", ".goose/skills", ".claude/skills"),
        user=(".agents/skills", ".config/goose/skills", ".claude/skills", ".config/agents/skills"),
        root_file=True,
        hidden_folders=True,
        linked_folders=True,
        linked_files=True,
        inside_skills=True,
        clash="project",
    ),
    bad_bytes="dropped",
    utf_16="dropped",
    fields=frozenset({"name", "description", "metadata"}),
    ignores_others=True,
)
