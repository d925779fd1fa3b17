"""The Agent Skills specification, by its text. To drop a skill is to find a breach."""

import re
import unicodedata
from collections.abc import Iterator

from skills_ls.assistants import reasons
from skills_ls.assistants.causes import Cause
from skills_ls.assistants.model import Reason
from skills_ls.assistants.parsers.libyaml import valid_yaml
from skills_ls.assistants.parsers.schemas import CORE
from skills_ls.assistants.parsers.tree import Table
from skills_ls.assistants.profile import Loaded, Profile, Search
from skills_ls.assistants.skill_file import SkillFile
from skills_ls.spec import limits
from skills_ls.spec.fields import FIELDS
from skills_ls.text.words import shorten

_OPENING = re.compile(r"\ufeff?---[ \t]*+(?=[\r\n])")
_CLOSING = re.compile(r"[\r\n]---[ \t]*+(?![^\r\n])")
_NAME = re.compile(r"[^\W_]++(?:-[^\W_]++)*+")
_ARGUMENTS = re.compile(r"\([^()]*+\)")
_TEXTS = ("name", "description", "license", "compatibility", "allowed-tools")


def _load(file: SkillFile) -> Loaded:
    fields = file.fields(valid_yaml, file.between(_OPENING, _CLOSING))
    name = (reasons.text_of(fields, "name") or "").strip()
    description = (reasons.text_of(fields, "description") or "").strip()
    mistyped = {key: fault for key in _TEXTS if (fault := reasons.unless_scalar(fields, key))}
    reasons.drop_for(
        *mistyped.values(),
        None if name or "name" in mistyped else reasons.missing("name"),
        None if description or "description" in mistyped else reasons.missing("description"),
        *(_name_breaches(name, file.folder) if name else ()),
        reasons.too_long("description", description, limits.DESCRIPTION_LENGTH),
        *_optional_breaches(fields),
    )
    return Loaded(name, description, fields)


def _name_breaches(name: str, folder: str) -> Iterator[Reason | None]:
    name = unicodedata.normalize("NFKC", name)
    yield reasons.too_long("name", name, limits.NAME_LENGTH)
    if name != name.lower() or not _NAME.fullmatch(name):
        yield reasons.bad_name(
            "holds more than lower-case letters, digits and single inner hyphens"
        )
    if name != unicodedata.normalize("NFKC", folder):
        yield reasons.mismatch(folder, "dropped")


def _optional_breaches(fields: Table) -> Iterator[Reason | None]:
    if "compatibility" in fields and not reasons.unless_scalar(fields, "compatibility"):
        text = (reasons.text_of(fields, "compatibility") or "").strip()
        yield reasons.too_long("compatibility", text, limits.COMPATIBILITY_LENGTH)
        if not text:
            message = "`compatibility` is empty"
            yield reasons.differs("dropped", message, "Remove it.", "compatibility")
    tools = reasons.text_of(fields, "allowed-tools")
    if tools and "," in _ARGUMENTS.sub("", tools):
        message = "`allowed-tools` is separated by commas"
        yield reasons.differs("dropped", message, "Separate tools by spaces.", "allowed-tools")
    metadata = fields.get("metadata")
    if isinstance(metadata, Table):
        for key, value in metadata.items():
            if CORE.kind(value) != "text":
                message = f"`metadata.{shorten(key, 40)}` is not a string"
                remedy = "Write each value under `metadata` as text in quotes."
                yield Reason(Cause.WRONG_TYPE, "dropped", message, remedy, "metadata")
                break
    elif metadata is not None:
        yield reasons.not_a_mapping("metadata")


PROFILE = Profile(
    id="spec",
    title="the specification",
    role="standard",
    rank=2000,
    version="69ef37e",
    evidence="documented",
    sources=("agentskills/agentskills, `docs/specification.mdx` at 69ef37e",),
    summary=(
        "`dropped` means a breach of the text: YAML that is not valid, a name or description "
        "that is missing, malformed or too long, a name unlike the folder's, `metadata` that is "
        "not a map of strings, or `allowed-tools` that is not one string separated by spaces. "
        "The text forbids neither further keys nor lower-case letters beyond a-z, so both pass. "
        "It names no folders, so every place counts as found."
    ),
    load=_load,
    search=Search(
        anywhere=True, linked_folders=True, linked_files=True, inside_skills=True, clash="all"
    ),
    bad_bytes="dropped",
    utf_16="dropped",
    fields=frozenset(key for key, field in FIELDS.items() if field.in_spec),
)
