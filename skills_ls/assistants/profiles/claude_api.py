"""Uploads to the Claude API and claude.ai. To drop a skill is to refuse the upload."""

import re
from collections.abc import Iterator

from skills_ls.assistants import reasons
from skills_ls.assistants.causes import Cause
from skills_ls.assistants.model import Reason
from skills_ls.assistants.parsers.libyaml import pyyaml
from skills_ls.assistants.parsers.schemas import PYYAML
from skills_ls.assistants.profile import Loaded, Profile, Search, Upload
from skills_ls.assistants.skill_file import SkillFile
from skills_ls.spec.fields import FIELDS
from skills_ls.spec.names import PORTABLE_NAME
from skills_ls.text.words import shorten

_OPENING = re.compile(r"---(?:\r\n?|\n)")
_CLOSING = re.compile(r"[\r\n]---")
_TAG = re.compile(r"</?[A-Za-z][^<>]*+>")
_KEYS = frozenset(key for key, field in FIELDS.items() if field.in_spec)


def _load(file: SkillFile) -> Loaded:
    fields = file.fields(pyyaml, file.between(_OPENING, _CLOSING))
    name = (reasons.text_of(fields, "name", PYYAML) or "").strip()
    description = (reasons.text_of(fields, "description", PYYAML) or "").strip()
    reasons.drop_for(
        *(
            reasons.unless_text(fields, key, PYYAML) or reasons.missing(key)
            for key, text in (("name", name), ("description", description))
            if not text
        ),
        *(_name_faults(name) if name else ()),
        _brackets(description),
        reasons.too_long("description", description, 1024),
        reasons.too_long("compatibility", reasons.text_of(fields, "compatibility"), 500),
        *(_extra(key) for key in fields if key not in _KEYS),
    )
    return Loaded(name, description, fields)


def _name_faults(name: str) -> Iterator[Reason | None]:
    yield reasons.too_long("name", name, 64)
    if not PORTABLE_NAME.fullmatch(name):
        yield reasons.bad_name("holds more than a-z, 0-9 and single inner hyphens")
    for word in ("anthropic", "claude"):
        if word in name:
            message = f"`name` holds the reserved word `{word}`"
            yield Reason(
                Cause.RESERVED_NAME, "dropped", message, "Choose a name without it.", "name"
            )


def _brackets(description: str) -> Reason | None:
    if not (bracket := re.search("[<>]", description)):
        return None
    remedy = "Reword it without angle brackets."
    if tag := _TAG.search(description):
        reason = reasons.differs("dropped", "`description` holds an XML tag", remedy, "description")
        return reason._replace(culprit=tag[0])
    message = "`description` holds an angle bracket, which the packaging script refuses"
    reason = reasons.differs("dropped", message, remedy, "description")
    return reason._replace(certain=False, culprit=bracket[0])


def _extra(key: str) -> Reason:
    cause = Cause.QUIRK if key in FIELDS else Cause.UNKNOWN_KEY
    message = f"`{shorten(key, 40)}` is not one of the specification's six fields"
    return Reason(cause, "dropped", message, "Remove it, or move it under `metadata`.", key)


PROFILE = Profile(
    id="claude-api",
    title="Claude API",
    needs_article=True,
    role="upload",
    rank=60,
    version="2026-07-01",
    evidence="documented",
    sources=(
        "https://platform.claude.com/docs/en/build-with-claude/skills-guide",
        "anthropics/skills, `skills/skill-creator/scripts/quick_validate.py` at 9d2f1ae",
    ),
    summary=(
        "Uploads to the API and to claude.ai; `dropped` means refused. Only the specification's "
        "six fields may appear, within its limits. A name holds only a-z, 0-9 and hyphens, and "
        "neither `claude` nor `anthropic`. A description holds no XML tag. The packaging script "
        "reads with PyYAML and repairs nothing. Any folder can be uploaded, so all count as found."
    ),
    load=_load,
    search=Search(
        anywhere=True, linked_folders=True, linked_files=True, inside_skills=True, clash="all"
    ),
    upload=Upload(bytes=30_000_000, stricter_place="claude.ai", files=200),
    fields=_KEYS,
    expands=frozenset(),
)
