"""The `skills` installer, which copies skills from a repository into each assistant's root."""

import re

from skills_ls.assistants import reasons
from skills_ls.assistants.causes import Cause
from skills_ls.assistants.model import Reason
from skills_ls.assistants.parsers.javascript import YAML_PACKAGE
from skills_ls.assistants.parsers.javascript_values import trimmed
from skills_ls.assistants.parsers.tree import Scalar, Table
from skills_ls.assistants.profile import Loaded, PluginReading, Profile, Search
from skills_ls.assistants.skill_file import SkillFile

_OPENING = re.compile(r"\ufeff?---\r?\n")
_CLOSING = re.compile(r"\r?\n---")
_TERMINAL_CODES = re.compile(
    r"\x1b(?:\][^\x07\x1b]*+(?:\x07|\x1b\\)|[P^_][^\x1b]*+\x1b\\|\[[0-?]*+[ -/]*+[@-~]|[ -~])"
    r"|[\x00-\x08\x0b-\x1a\x1c-\x1f\x7f-\x9f]"
)
_TRUE = [Scalar(text, plain=True) for text in ("true", "True", "TRUE")]
_INTERNAL = Reason(
    Cause.HIDDEN_ON_PURPOSE,
    "dropped",
    "`metadata.internal: true` hides the skill unless it is asked for by name",
    "Remove `internal` if the skill is for everyone.",
    "metadata",
)


def _load(file: SkillFile) -> Loaded:
    fields = file.fields(YAML_PACKAGE, file.between(_OPENING, _CLOSING))
    name, description = reasons.text_of(fields, "name"), reasons.text_of(fields, "description")
    metadata = fields.get("metadata")
    reasons.drop_for(
        reasons.unless_filled(fields, "name", YAML_PACKAGE.schema),
        reasons.unless_filled(fields, "description", YAML_PACKAGE.schema),
        _INTERNAL if isinstance(metadata, Table) and metadata.get("internal") in _TRUE else None,
    )
    return Loaded(_cleaned(name) or file.folder, _cleaned(description), fields)


def _cleaned(text: str | None) -> str:
    text = text or ""
    if not text.isprintable():
        text = re.sub(r"\n++", " ", _TERMINAL_CODES.sub("", text))
    return trimmed(text)


PROFILE = Profile(
    id="skills-cli",
    title="skills installer",
    needs_article=True,
    rank=40,
    is_library_target=True,
    version="1.7.4",
    evidence="measured",
    sources=("npm `skills`, with `yaml` 2.9.1",),
    summary=(
        "Reads the frontmatter with the `yaml` package and repairs nothing. The opening `---` "
        "must be exact, wrapped values indented, and `name` and `description` strings that are not "
        "empty. `metadata.internal: true` hides a skill. It is pointed at a repository or folder, "
        "so a skill counts as found anywhere but inside another skill or behind a linked folder."
    ),
    load=_load,
    search=Search(anywhere=True, linked_folders=False, linked_files=True, inside_skills=False),
    plugins=PluginReading(formats=("claude-plugin", "claude-marketplace"), skills_key_adds=True),
    bad_bytes="altered",
    utf_16="dropped",
    fields=frozenset({"name", "description", "metadata"}),
)
