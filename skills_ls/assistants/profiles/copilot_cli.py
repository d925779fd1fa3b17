"""The GitHub Copilot CLI. Its loader is not public, so this follows what it was seen to do."""

import re
from collections.abc import Iterator
from itertools import islice

from skills_ls.assistants import bodies, listings, reasons
from skills_ls.assistants.causes import Cause
from skills_ls.assistants.model import Reason
from skills_ls.assistants.parsers.javascript_values import length, real_boolean, sliced
from skills_ls.assistants.parsers.libyaml import serde_value
from skills_ls.assistants.parsers.schemas import SERDE
from skills_ls.assistants.parsers.tree import Table
from skills_ls.assistants.profile import Loaded, PluginReading, Profile, Search
from skills_ls.assistants.skill_file import SkillFile
from skills_ls.assistants.switches import Level, Switch, Switched, listed

_OPENING = re.compile(r"\ufeff?---[^\S\n]*+(?=\n)")
_CLOSING = re.compile(r"\n---[^\S\n]*+(?=\n|\Z)")
_NAME = re.compile(r"[a-zA-Z0-9][a-zA-Z0-9_.:-]*+")
_PROSE_LINE = re.compile(r"(?m)^[^\S\n]*+[^\s#].*+")
_TEXTS = ("name", "description", "argument-hint")
_SWITCHES = ("disable-model-invocation", "user-invocable")
_DESCRIPTION_UNITS = 1024
_RESPELT = reasons.bad_name("holds spaces, which become hyphens", "altered")


def _load(file: SkillFile) -> Loaded:
    fields = file.fields(serde_value, file.between(_OPENING, _CLOSING))
    written = reasons.text_of(fields, "name", SERDE) if "name" in fields else file.folder
    name = written and "-".join(written.split())
    description = reasons.text_of(fields, "description", SERDE)
    reasons.drop_for(*_faults(fields, name, description))
    if description is None:
        description = _from_body(file)
    is_respelt = "name" in fields and name != (written or "").strip()
    # The last value's line break goes with the closing fence.
    shown = description.rstrip("\n") if list(fields)[-1:] == ["description"] else None
    return Loaded(name, description, fields, (_RESPELT,) if is_respelt else (), shown=shown)


def _faults(fields: Table, name: str | None, description: str | None) -> Iterator[Reason | None]:
    for key in fields:
        if key == "argument-hint" and SERDE.kind(fields[key]) == "null":
            continue
        if key in _TEXTS:
            yield reasons.unless_text(fields, key, SERDE)
        elif key in _SWITCHES:
            yield reasons.unless_boolean(fields, key)
    tools = fields.get("allowed-tools", [])
    if any(SERDE.kind(tool) != "text" for tool in (tools if isinstance(tools, list) else [tools])):
        message, remedy = "`allowed-tools` is not text or a list of it", "Name tools, or remove it."
        yield Reason(Cause.WRONG_TYPE, "dropped", message, remedy, "allowed-tools")
    if name == "":
        yield reasons.missing("name")
    elif name and not _NAME.fullmatch(name):
        yield reasons.bad_name("holds more than a-z, A-Z, 0-9, spaces and `_ : . -`")
    yield reasons.too_long("name", name, 64)
    if description and length(description) > _DESCRIPTION_UNITS:
        yield reasons.too_many_units(description, _DESCRIPTION_UNITS, "dropped")


def _from_body(file: SkillFile) -> str:
    """The first three lines that are neither blank nor headings."""
    closing = _CLOSING.search(file.text)
    lines = _PROSE_LINE.finditer(file.text, closing.end() if closing else 0)
    return sliced(" ".join(line[0].strip() for line in islice(lines, 3)), _DESCRIPTION_UNITS)


def _level(content: object, skill: Switched) -> Level | None:
    """Its manual lets a repository's settings add to the list, which 1.0.102 was not seen to do."""
    return "off" if skill.name in listed(content, "disabledSkills") else None


PROFILE = Profile(
    id="copilot-cli",
    title="Copilot CLI",
    rank=75,
    version="1.0.102",
    evidence="measured",
    sources=(
        "npm `@github/copilot`",
        "https://docs.github.com/en/copilot/reference/copilot-cli-reference",
    ),
    summary=(
        "Reads the frontmatter as strict YAML and repairs nothing. It drops a skill whose `name`, "
        "`description` or `argument-hint` is not a string, as `argument-hint: [file]` is not, or "
        "whose invocation settings are not `true` or `false`. A name holds up to 64 ASCII "
        "letters, digits, spaces and `_ : . -`, and a description up to 1,024 UTF-16 units. Both "
        "are optional: they default to the folder's name and the start of the body."
    ),
    load=_load,
    listing=listings.COPILOT_CLI,
    activation=bodies.copilot_cli,
    boolean=real_boolean,
    switch=Switch(
        user_files=(".copilot/settings.json",),
        project_files=(),
        syntax="JSON with comments and last commas",
        level=_level,
        keys=("disabledSkills",),
    ),
    search=Search(
        project=(".github/skills", ".agents/skills", ".claude/skills"),
        user=(".copilot/skills", ".agents/skills"),
        parents=True,
        root_file=True,
        hidden_folders=False,
        linked_folders=True,
        linked_files=True,
        inside_skills=False,
        nearest_wins=True,
        clash="project",
    ),
    plugins=PluginReading(
        formats=(
            *("portable-plugin", "copilot-plugin", "claude-plugin"),
            *("copilot-marketplace", "claude-marketplace"),
        ),
        own_formats=("portable-plugin", "copilot-plugin", "copilot-marketplace"),
    ),
    bad_bytes="altered",
    utf_16="dropped",
    fields=frozenset({*_TEXTS, *_SWITCHES, "allowed-tools"}),
    expands=frozenset(),
)
